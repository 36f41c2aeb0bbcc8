"""What is known about one recipient, and where each value came from."""

from datetime import date
from typing import Any, Literal

from data.catalog.product import Feel, Kind, Situation
from data.frozen import Frozen
from data.money import DEFAULT_CURRENCY, Money
from data.phrases import phrase
from data.text import stems, word_list
from data.vocabulary import role_in, term_in

Origin = Literal["said", "edited", "remembered", "derived", "assumed"]
Topic = Literal["recipient", "age", "budget", "interests"]
UNSPOKEN = {"origins", "rejected", "given", "person", "list_id"}  # of no use to a model
BUDGET = ("budget_min", "budget_max")


class Brief(Frozen):
    relationship: str | None = None
    name: str | None = None
    age: int | None = None
    gender: str | None = None
    profession: str | None = None
    occasion: str | None = None
    closeness: str | None = None
    budget_min: Money | None = None
    budget_max: Money | None = None
    no_limit: bool = False
    interests: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()
    situation: Situation | None = None
    kind: Kind | None = None
    feel: tuple[Feel, ...] = ()
    count: int | None = None
    country: str | None = None
    needed_by: date | None = None
    rejected: tuple[str, ...] = ()  # product ids that must not come back
    given: tuple[str, ...] = ()  # drafted for them in earlier conversations
    given_titles: tuple[str, ...] = ()  # of every past gift, wherever it was bought
    remembered: bool = False  # with the shopper's consent
    person: str | None = None  # their id in the book
    list_id: str | None = None  # the id of the list that this gift is for
    called: str | None = None  # where their name is someone else's too: "Tom (brother)"
    notes: str = ""  # sizes and notes, from the book
    origins: dict[str, Origin] = {}  # by field, or by "field:entry" for the lists

    @property
    def who(self) -> str:
        """What tells this person from the others."""
        return self.called or self.name or self.relationship or ""

    @property
    def currency(self) -> str | None:
        budget = self.budget_max or self.budget_min
        return budget.currency if budget else None

    @property
    def may_be_a_child(self) -> bool:
        own = role_in(self.relationship)
        return bool(stems(own) & stems(word_list("topics")["children"])) and "in-law" not in own

    @property
    def is_thanked(self) -> bool:
        return role_in(self.relationship) in word_list("kinds")["thanked"]

    def is_assumed(self, field: str, entry: str | None = None) -> bool:
        return self.origins.get(f"{field}:{entry}" if entry else field) == "assumed"

    def edited(self, **values: Any) -> "Brief":
        """With the shopper's own edits. An assumption that they left in is one no longer."""
        changed = [name for name, value in values.items() if value != getattr(self, name)]
        confirmed = [
            name
            for name, origin in self.origins.items()
            if origin == "assumed" and name.partition(":")[0] in values
        ]
        origins = self.origins | dict.fromkeys(changed + confirmed, "edited")
        return Brief.model_validate(dict(self) | values | {"origins": origins})

    def unknown(self) -> list[Topic]:
        """What would change the answer and has not been given, in the order to ask it."""
        known: dict[Topic, object] = {
            "recipient": self.name or (self.relationship and not self.is_assumed("relationship")),
            "age": self.age is not None or not self.may_be_a_child,
            "budget": self.currency or self.no_limit,
            "interests": any(not self.is_assumed("interests", entry) for entry in self.interests)
            or (self.age is not None and self.age < 2)
            or self.situation
            or self.kind,
        }
        return [topic for topic, value in known.items() if not value]

    def describe(self) -> dict[str, Any]:
        """The values that are set, as plain JSON, with amounts in major units."""
        values = self.model_dump(mode="json", exclude_defaults=True, exclude=UNSPOKEN)
        for name, budget in (("budget_min", self.budget_min), ("budget_max", self.budget_max)):
            if budget:
                values |= {name: str(budget.amount), "currency": budget.currency}
        return values

    @classmethod
    def described(cls, values: dict[str, Any]) -> "Brief":
        """The reverse of `describe`."""
        budgets = {name: Money.of(values[name], values["currency"]) for name in BUDGET if name in values}
        return cls.model_validate(values | budgets)

    def limits(self) -> dict[str, object]:
        """What may be tightened freely, and loosened only on the shopper's word."""
        values: dict[str, object] = {
            "budget_max": self.budget_max,
            "age": self.age,
            "needed_by": self.needed_by,
        }
        values |= {f"avoid:{entry}": True for entry in self.avoid}
        return {name: value for name, value in values.items() if value is not None}

    def budget_in_words(self, language: str = "en") -> str | None:
        low, high = self.budget_min, self.budget_max
        if not (outer := high or low):
            return str(phrase("budget_none", language)) if self.no_limit else None
        key = "budget_range" if low and high else "budget_up_to" if high else "budget_from"
        return str(phrase(key, language, low=low, amount=outer.beside(DEFAULT_CURRENCY, language)))

    def written(self, field: str, language: str) -> str | None:
        """A field's value as the shopper reads it."""
        value = getattr(self, field)
        if field == "budget_max":
            return self.budget_in_words(language)
        if value in (None, ()):
            return None
        entries = value if isinstance(value, tuple) else (value,)
        if field in ("situation", "kind", "feel"):
            return ", ".join(phrase(f"{field}_{entry}", language) for entry in entries)
        return ", ".join(
            str(entry) if field == "name" else term_in(language, str(entry)) for entry in entries
        )

    def in_words(self, language: str = "en") -> str:
        def said(field: str) -> str | None:
            return self.written(field, language)

        parts = [
            *map(said, ("name", "relationship")),
            self.age is not None and phrase("brief_age", language, age=self.age),
            *map(said, ("occasion", "situation", "budget_max")),
            self.interests and phrase("brief_likes", language, likes=said("interests")),
            ", ".join(phrase("brief_avoid", language, it=term_in(language, entry)) for entry in self.avoid),
            *map(said, ("kind", "feel")),
        ]
        return "; ".join(part for part in parts if part) or str(phrase("brief_empty", language))
