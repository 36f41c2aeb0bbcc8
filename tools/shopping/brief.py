"""What is known about one recipient, and where each value came from."""

from datetime import date
from typing import Any, Literal

from data.frozen import Frozen
from data.money import DEFAULT_CURRENCY, Money
from data.text import stems, word_list

Origin = Literal["said", "edited", "remembered", "derived", "assumed"]
Topic = Literal["recipient", "age", "budget", "interests"]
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
    count: int | None = None
    country: str | None = None
    needed_by: date | None = None
    rejected: tuple[str, ...] = ()  # product ids that must not come back
    given: tuple[str, ...] = ()  # drafted for them in earlier conversations
    remembered: bool = False  # with the shopper's consent
    origins: dict[str, Origin] = {}  # by field, or by "field:entry" for the lists

    @property
    def who(self) -> str:
        """What tells this person from the others."""
        return self.name or self.relationship or ""

    @property
    def currency(self) -> str | None:
        budget = self.budget_max or self.budget_min
        return budget.currency if budget else None

    @property
    def may_be_a_child(self) -> bool:
        return bool(stems(self.relationship or "") & stems(word_list("topics")["children"]))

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
            or (self.age is not None and self.age < 2),
        }
        return [topic for topic, value in known.items() if not value]

    def describe(self) -> dict[str, Any]:
        """The values that are set, as plain JSON, with amounts in major units."""
        values = self.model_dump(mode="json", exclude_defaults=True, exclude={"origins", "rejected", "given"})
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

    def budget_in_words(self) -> str | None:
        low, high = self.budget_min, self.budget_max
        if low and high:
            return f"{low} to {high.beside(DEFAULT_CURRENCY)}"
        if high:
            return f"up to {high.beside(DEFAULT_CURRENCY)}"
        if low:
            return f"from {low.beside(DEFAULT_CURRENCY)}"
        return "no limit" if self.no_limit else None

    def in_words(self) -> str:
        parts = [
            self.name,
            self.relationship,
            self.age is not None and f"age {self.age}",
            self.occasion,
            self.budget_in_words(),
            self.interests and f"likes {', '.join(self.interests)}",
            self.avoid and f"no {', no '.join(self.avoid)}",
        ]
        return "; ".join(part for part in parts if part) or "nothing yet"
