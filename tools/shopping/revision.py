"""Rewrites one person's brief. Each field is applied or refused; limits loosen only on evidence."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Any

from babel import Locale
from pydantic import BeforeValidator, Field

from data.money import Money
from data.numerals import numbers
from data.text import stems
from tools.contract import Arguments, ListOf
from tools.shopping.brief import BUDGET, Brief, Origin
from tools.shopping.changes import loosens
from tools.shopping.evidence import Evidence

MAX_INTERESTS = 30
TEXTS = ("gender", "profession", "occasion", "closeness", "country", "needed_by")
FORMS = {"country": "a two-letter code", "needed_by": "a date from today on, as YYYY-MM-DD"}
FIELDS = (
    *TEXTS,
    *BUDGET,
    "age",
    "name",
    "count",
    "interests",
    "avoid",
    "rejected",
    "situation",
    "kind",
    "feel",
)
CLEARABLE: dict[str, tuple[str, ...]] = {"budget": BUDGET, "deadline": ("needed_by",)}
CLEARABLE |= {name: (name,) for name in FIELDS}


def _first_number(value: object) -> object:
    found = numbers(value) if isinstance(value, str) else []
    return found[0].value if len(found) == 1 else value


Amount = Annotated[float, BeforeValidator(_first_number), Field(lt=1e15)]
Phrase = Annotated[str, Field(max_length=80)]
Phrases = Annotated[ListOf[Phrase], Field(max_length=100)]
Quote = Annotated[str | None, Field(description="The shopper's exact words behind this")]


class Details(Arguments):
    """What can be said of anyone, alone or in a plan."""

    age: Annotated[int, BeforeValidator(_first_number), Field(le=150)] | None = None
    interests: Phrases = Field([], description="What they like, in English")
    avoid: Phrases = Field([], description="What they dislike, cannot have or already own")
    occasion: Phrase | None = None
    gender: Phrase | None = Field(None, json_schema_extra={"enum": ["female", "male", "other"]})
    profession: Phrase | None = None
    closeness: Phrase | None = Field(None, json_schema_extra={"enum": ["close", "distant"]})
    country: Phrase | None = Field(None, description="Of delivery, as DE")
    needed_by: Phrase | None = Field(None, description="YYYY-MM-DD")
    forget: Phrases = Field([], description="Interests, exclusions or field names to clear")


class Revision:
    def __init__(self, brief: Brief, evidence: Evidence, who: str | None = None) -> None:
        self.brief, self.evidence, self._who = brief, evidence, who or brief.who
        self.refused: list[str] = []

    def apply(self, details: Details, today: date) -> None:
        texts = {name: value for name in TEXTS if (value := getattr(details, name))}
        cleared = [name for name, value in texts.items() if value.lower() == "none"]
        for entry in (*details.forget, *cleared):
            self._forget(entry)
        if details.age is not None and details.age != self.brief.age:
            self.figure("age", details.age, details.age)
        for name, text in texts.items():
            try:
                if name not in cleared:
                    self.put(name, _parsed(name, text, today), self.evidence.for_words(text))
            except ValueError:
                self.refused.append(f"{name} must be {FORMS[name]}, not {text!r}.")
        self._tastes(details)

    def put(self, name: str, value: object, origin: Origin = "said") -> None:
        """Set a field, unless that loosens a limit with no quote from after it was set."""
        if all(self.evidence.quotes(since) for since in self._loosened_by(name, value)):
            self._set(name, value, origin)
        else:
            self.refused.append(f"Loosening {name} needs a quote from after the shopper set it.")

    def figure(self, name: str, figure: Decimal | int, value: int | Money) -> None:
        """The same for a number, which can be its own evidence."""
        since = max(self._loosened_by(name, value), default=0)
        if figure >= 0 and (origin := self.evidence.for_figure(figure, since)):
            self._set(name, value, origin)
        else:
            when = " after setting it" * bool(since)
            self.refused.append(
                f"The shopper never gave the {name} {figure:g}{when}. If it follows from their words, quote them."
            )

    def _set(self, name: str, value: object, origin: Origin) -> None:
        if getattr(self.brief, name) != value:
            origins = self.brief.origins if isinstance(value, tuple) else self.brief.origins | {name: origin}
            self.brief = self.brief.model_copy(update={name: value, "origins": origins})

    def _loosened_by(self, name: str, value: object) -> list[int]:
        """When each limit was set that this would loosen."""
        new, set_at = self.brief.model_copy(update={name: value}), self.evidence.shopping.set_at
        limits = [limit for limit in self.brief.limits() if loosens(self.brief, new, limit)]
        return [set_at.get((self._who, limit), 0) for limit in limits]

    def _forget(self, entry: str) -> None:
        brief = self.brief
        lists = [name for name in ("interests", "avoid") if among(entry, getattr(brief, name))]
        for name in lists:
            self.put(name, _without(getattr(brief, name), [entry]))
        fields = CLEARABLE.get(entry.lower().replace(" ", "_"), ())
        fields = fields or tuple(name for name in TEXTS if str(getattr(brief, name)).lower() == entry.lower())
        for name in () if lists else fields:
            self.put(name, Brief.model_fields[name].default)
        if fields == BUDGET and not self.brief.currency:
            self.put("no_limit", True)
        if not (lists or fields):
            self.refused.append(f"The brief holds no {entry!r} to forget.")

    def _tastes(self, details: Details) -> None:
        self._extend("avoid", details.avoid)
        if ruled_out := [entry for entry in details.interests if among(entry, self.brief.avoid)]:
            self.refused.append(f"Still ruled out, so no interest: {', '.join(ruled_out)}.")
        self._extend("interests", details.interests)
        liked = _without(self.brief.interests, self.brief.avoid)
        if extra := liked[MAX_INTERESTS:]:
            self.refused.append(f"A brief holds {MAX_INTERESTS} interests. Left out: {', '.join(extra)}.")
        self.put("interests", liked[:MAX_INTERESTS])

    def _extend(self, name: str, entries: list[str]) -> None:
        for entry in map(str.lower, entries):
            origin, known = self.evidence.for_words(entry), among(entry, getattr(self.brief, name))
            if stems(entry) and (not known or self.brief.is_assumed(name, entry)):
                values: dict[str, Any] = {"origins": self.brief.origins | {f"{name}:{entry}": origin}}
                values[name] = getattr(self.brief, name) + (() if known else (entry,))
                self.brief = self.brief.model_copy(update=values)


def _parsed(name: str, text: str, today: date) -> object:
    if name == "country":
        codes = {
            form.lower(): code for code, known in Locale("en").territories.items() for form in (code, known)
        }
        value: object = codes.get(text.lower().replace("uk", "gb") if len(text) == 2 else text.lower())
    else:
        value = text.lower() if name != "needed_by" else date.fromisoformat(text)
    if value is None or (isinstance(value, date) and value < today):
        raise ValueError
    return value


def among(entry: str, others: tuple[str, ...] | list[str]) -> bool:
    return stems(entry) in map(stems, others)


def _without(entries: tuple[str, ...], unwanted: tuple[str, ...] | list[str]) -> tuple[str, ...]:
    return tuple(entry for entry in entries if not among(entry, unwanted))
