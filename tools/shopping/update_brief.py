"""update_brief: write down what the shopper said. What they did not say is refused or marked assumed."""

from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from data.money import DEFAULT_CURRENCY, Money, has_rate
from data.text import stems
from tools.contract import Arguments, Context, ListOf, Refusal, Result, Tool, as_json
from tools.reader import Reading, numbers, read
from tools.shopping.brief import Brief, Origin
from tools.shopping.effects import BriefUpdated
from tools.shopping.grounding import age_was_said, budgets_said, was_mentioned
from tools.shopping.people import LASTING, People
from tools.shopping.state import Shopping

MAX_INTERESTS = 12
DETAILS = ("gender", "profession", "occasion", "closeness", "country", "needed_by")


def _first_number(value: object) -> object:
    found = numbers(value) if isinstance(value, str) else []
    return found[0].value if len(found) == 1 else value


Amount = Annotated[float, BeforeValidator(_first_number), Field(lt=1e15)]
Phrase = Annotated[str, Field(max_length=80)]


class BriefChanges(Arguments):
    relationship: Phrase | None = Field(None, description="Who the gift is for, such as mother")
    age: Annotated[int, BeforeValidator(_first_number)] | None = None
    budget_min: Amount | None = None
    budget_max: Amount | None = None
    currency: Phrase | None = None
    interests: ListOf[Phrase] = Field([], description="What they like, in English")
    avoid: ListOf[Phrase] = Field([], description="What they dislike, cannot have or already own")
    occasion: Phrase | None = None
    gender: Phrase | None = None
    profession: Phrase | None = None
    closeness: Phrase | None = None
    count: int | None = Field(None, description="How many ideas were asked for")
    country: Phrase | None = None
    needed_by: Phrase | None = None
    rejected: ListOf[str] = Field([], description="Ids of gifts the shopper turned down")
    forget: ListOf[Phrase] = Field([], description="Interests or exclusions the shopper took back")


class _Update:
    """A brief being rewritten. The reader's view of the new messages fills what the model leaves out."""

    def __init__(self, changes: BriefChanges, context: Context) -> None:
        shopping = context.shopping
        self.changes, self.shopping, self.catalog = changes, shopping, context.catalog
        self.heard = _merged([said.reading for said in shopping.unrecorded])
        self.refused: list[str] = []
        self.values: dict[str, Any] = dict(shopping.brief) | {"origins": dict(shopping.brief.origins)}

    def put(self, name: str, value: object, origin: Origin = "said") -> None:
        if self.values[name] != value:
            self.values[name] = value
            self.values["origins"][name] = origin

    def recipient(self, people: People | None) -> None:
        brief, given = self.shopping.brief, self.changes.relationship
        name = given and (read(given, "recipient").relationship or given.lower())
        is_new = not brief.relationship or brief.is_assumed("relationship")
        newly_said = any(stems(given or "") & stems(said.text) for said in self.shopping.unrecorded)
        if self.heard.relationship and (is_new or name == self.heard.relationship):
            name = self.heard.relationship
        elif not (newly_said or name in self.shopping.briefs):
            if name and is_new:
                self.put("relationship", name, "assumed")
            return
        if not is_new and name != brief.relationship:  # another person: their own brief
            other = self.shopping.briefs.get(name or "", Brief())
            self.values = dict(other) | {"origins": dict(other.origins)}
        if name and name not in self.shopping.briefs and people:
            self._recall(people.recall(name, " ".join(said.text for said in self.shopping.unrecorded)))
        self.put("relationship", name)
        self.values["origins"]["relationship"] = "said"

    def _recall(self, remembered: Brief | None) -> None:
        for name in (*LASTING, "given", "remembered") if remembered else ():
            if value := getattr(remembered, name):
                now = self.values[name]
                self.put(
                    name,
                    tuple(dict.fromkeys(value + now)) if isinstance(now, tuple) else now or value,
                    "remembered",
                )

    def age(self) -> None:
        age = self.changes.age
        if age is not None and age != self.values["age"] and not age_was_said(age, self.shopping):
            self.refused.append(f"The shopper never gave the age {age}.")
            age = None
        if age is None or age == self.values["age"]:
            age = self.heard.age if self.heard.age is not None else age
        if age is not None:
            self.put("age", age)

    def budget(self) -> None:
        heard, said = self.heard, budgets_said(self.shopping)
        low, high = self._amount("budget_min", said), self._amount("budget_max", said)
        if heard.budget_min or heard.budget_max:
            # Where the model and the reader disagree, the lower ceiling is the safe one.
            agrees = high and heard.budget_max and high < heard.budget_max and high != heard.budget_min
            newly = {n.value for message in self.shopping.unrecorded for n in message.numbers if n.currency}
            low, high = heard.budget_min, high if agrees and high in newly else heard.budget_max
        elif heard.no_limit:
            self.values |= {"budget_min": None, "budget_max": None}
            return self.put("no_limit", True)
        if not (low or high):
            return
        earlier = self.values["budget_max"] or self.values["budget_min"]
        currency = heard.currency or said.get(high or low or Decimal()) or (earlier and earlier.currency)
        currency = currency or DEFAULT_CURRENCY
        if not has_rate(currency) and currency not in self.catalog.index().currencies:
            return self.refused.append(
                f"There is no exchange rate for {currency}. Ask for the budget in USD."
            )
        if not high and not heard.budget_min:  # only a floor was added
            high = self.values["budget_max"] and self.values["budget_max"].to(currency).amount
        self.put("budget_min", Money.of(low, currency) if low and (not high or low < high) else None)
        self.put("budget_max", Money.of(high, currency) if high else None)
        self.values["no_limit"] = False

    def _amount(self, name: str, said: dict[Decimal, str | None]) -> Decimal | None:
        """The model's new value for one end of the budget, if the shopper gave it."""
        amount, current = Decimal(str(getattr(self.changes, name) or 0)), self.values[name]
        if amount <= 0 or (current and amount == current.amount):  # weak models write -1 for "none"
            return None
        just_said = any(n.value == amount for message in self.shopping.unrecorded for n in message.numbers)
        if amount in said and (just_said or not current):
            return amount
        given = ", ".join(f"{value} {currency or ''}".strip() for value, currency in list(said.items())[-3:])
        self.refused.append(
            f"The shopper did not ask for a budget of {amount:g}. They said: {given or 'no amount'}."
        )
        return None

    def tastes(self) -> None:
        heard, changes = self.heard, self.changes
        disliked = [entry for entry in changes.avoid if not _among(entry, heard.interests)]
        liked = [
            entry for entry in changes.interests if not _among(entry, (*heard.avoid, *self.values["avoid"]))
        ]
        if not any(
            was_mentioned(entry, self.shopping) and not _among(entry, self.values["interests"])
            for entry in liked
        ):
            liked = [*heard.interests, *liked]
        new_words = stems(" ".join(said.text for said in self.shopping.unrecorded))
        dropped = [entry for entry in changes.forget if stems(entry) & new_words]
        self._extend("avoid", [*heard.avoid, *disliked], without=[*dropped, *heard.interests])
        self._extend("interests", liked, without=[*changes.forget, *self.values["avoid"]])
        self.values["interests"] = self.values["interests"][-MAX_INTERESTS:]

    def _extend(self, name: str, entries: list[str], without: list[str]) -> None:
        kept = [entry for entry in self.values[name] if not _among(entry, without)]
        for entry in map(str.lower, entries):
            if stems(entry) and not _among(entry, kept) and (name == "avoid" or not _among(entry, without)):
                kept.append(entry)
                origin = "said" if was_mentioned(entry, self.shopping) else "assumed"
                self.values["origins"][f"{name}:{entry}"] = origin
        self.values[name] = tuple(kept)

    def details(self, today: date) -> None:
        for name in DETAILS:
            given = getattr(self.changes, name)
            if value := getattr(self.heard, name):
                self.put(name, value)
            elif name == "needed_by":
                with suppress(ValueError):  # a deadline filters hard, so it needs the shopper's number
                    day = date.fromisoformat(given or "")
                    if day >= today and was_mentioned(str(day.day), self.shopping):
                        self.put(name, day)
            elif given and name != "country" and not self.values[name]:
                self.put(name, given.lower(), "said" if was_mentioned(given, self.shopping) else "assumed")
        if self.heard.count:
            self.put("count", self.heard.count)


def update_brief(changes: BriefChanges, context: Context) -> Result:
    update = _Update(changes, context)
    update.recipient(context.people)
    update.age()
    update.budget()
    update.tastes()
    update.details(context.today)
    for product_id in changes.rejected:
        with suppress(Refusal):  # nothing to turn down
            update.values["rejected"] = (*update.values["rejected"], context.product(product_id).id)
    brief = Brief(**update.values)
    effect = BriefUpdated(brief=brief)
    missing = context.shopping.after(effect).missing
    advice = (
        f"Now call ask_user with one short question about the {missing[0]}."
        if missing
        else "Now call search_gifts."
    )
    refused = "".join(f"Refused: {why} " for why in update.refused)
    return Result(
        text=f"{refused}Brief: {as_json(brief.describe())} {advice}",
        note=refused + brief.in_words(),
        effect=effect,
        refused_by="said" if refused else None,
    )


def brief_is_behind(shopping: Shopping) -> bool:
    """Whether the shopper has set a limit that the brief does not hold yet."""
    heard = _merged([said.reading for said in shopping.unrecorded])
    brief = shopping.brief
    budget = brief.budget_max and brief.budget_max.amount
    return bool(
        heard.budget_max not in (None, budget)
        or heard.age not in (None, brief.age)
        or any(not _among(entry, brief.avoid) for entry in heard.avoid)
        or (not brief.relationship and heard.relationship)
        or (not brief.interests and heard.interests)
    )


def _merged(readings: list[Reading]) -> Reading:
    """Several messages as one: lists add up, and otherwise the later message wins."""
    values: dict[str, Any] = {}
    for reading in readings:
        if reading.budget_min or reading.budget_max:
            values |= {"budget_min": None, "budget_max": None}
        for name, value in vars(reading).items():
            if isinstance(value, tuple):
                values[name] = values.get(name, ()) + value
            elif value is not None:
                values[name] = value
    return Reading(**values)


def _among(entry: str, others: tuple[str, ...] | list[str]) -> bool:
    return stems(entry) in map(stems, others)


UPDATE_BRIEF = Tool(
    name="update_brief",
    description="Record what the shopper said about the recipient. Leave out anything they did not say.",
    arguments=BriefChanges,
    run=update_brief,
    doing="Noting what you said",
    checks=("said",),
    useful=lambda shopping: bool(shopping.unrecorded),
)
