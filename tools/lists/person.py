"""Someone whom the shopper buys for, and a gift for them."""

import calendar
import secrets
import time
from datetime import date
from typing import Any

from pydantic import model_validator

from data.frozen import Frozen
from data.money import Money
from tools.shopping.brief import Brief

LASTING = (
    "relationship",
    "name",
    "age",
    "gender",
    "profession",
    "interests",
    "avoid",
)  # a budget is for one occasion


def new_id() -> str:
    """They sort in the order that they were made."""
    return f"~{time.time_ns():x}{secrets.token_hex(2)}"


class Gift(Frozen):
    title: str = ""  # empty where the shopper only said that it is bought
    id: str | None = None  # of a product
    price: Money | None = None
    url: str | None = None
    year: int | None = None
    occasion: str | None = None
    reaction: str = ""


class Birthday(Frozen):
    month: int
    day: int
    year: int | None = None

    @classmethod
    def of(cls, text: str) -> "Birthday":
        """From YYYY-MM-DD or MM-DD. Raises ValueError."""
        text = text.strip().lstrip("-")
        has_year = text.count("-") == 2
        day = date(*map(int, (text if has_year else f"2000-{text}").split("-", 2)))
        if has_year and not date.today().year - 150 <= day.year <= date.today().year + 1:
            raise ValueError(text)
        return cls(month=day.month, day=day.day, year=day.year if has_year and day <= date.today() else None)

    def in_year(self, year: int) -> date:
        return date(year, self.month, min(self.day, calendar.monthrange(year, self.month)[1]))

    def next_from(self, today: date) -> date:
        return self.in_year(today.year + (self.in_year(today.year) < today))

    def last_by(self, today: date) -> int:
        """The year of the latest one."""
        return today.year - (self.in_year(today.year) > today)


class Person(Frozen):
    brief: Brief
    id: str = ""
    birthday: Birthday | None = None
    age_on: date | None = None  # when the brief's age was right
    sizes: str = ""
    notes: str = ""
    past: tuple[Gift, ...] = ()  # gifts that are on no list

    @model_validator(mode="before")
    @classmethod
    def _with_gifts_by_id(cls, values: Any) -> Any:
        """0.1 kept only titles, by product id."""
        if isinstance(values, dict) and "gifts" in values:
            return values | {"past": [Gift(id=id_, title=title) for id_, title in values["gifts"].items()]}
        return values

    @property
    def gifts(self) -> dict[str, str]:
        return {gift.id or gift.title: gift.title for gift in self.past}

    def age(self, today: date) -> int | None:
        if self.birthday and self.birthday.year:
            return self.birthday.last_by(today) - self.birthday.year
        if self.brief.age is None or not self.age_on:
            return self.brief.age
        turns = self.birthday or Birthday(month=self.age_on.month, day=self.age_on.day)
        return self.brief.age + turns.last_by(today) - turns.last_by(self.age_on)

    def aged(self, age: int | None, today: date) -> "Person":
        """An age that is told outranks a year of birth."""
        if age == self.age(today):
            return self
        birthday = self.birthday and self.birthday.model_copy(update={"year": None})
        return self.told(age=age).model_copy(
            update={"age_on": None if age is None else today, "birthday": birthday}
        )

    def told(self, **values: object) -> "Person":
        return self.model_copy(update={"brief": self.brief.model_copy(update=values)})

    def with_news(self, brief: Brief, today: date) -> "Person":
        """Merges in what a conversation has learnt. What it only assumed, or was itself reminded of, is no news."""

        def is_news(key: str) -> bool:
            return brief.origins.get(key) not in ("assumed", "remembered")

        known, values = self.brief, dict[str, Any]()
        for name in ("relationship", "name", "gender", "profession"):
            if (value := getattr(brief, name)) and (
                is_news(name) or not (self.brief.who or name != "relationship")
            ):
                values[name] = value
        liked, unwanted = (
            [e for e in getattr(brief, name) if is_news(f"{name}:{e}")] for name in ("interests", "avoid")
        )
        values["interests"] = tuple(
            dict.fromkeys([*(e for e in known.interests if e not in unwanted), *liked])
        )
        values["avoid"] = tuple(dict.fromkeys([*(e for e in known.avoid if e not in liked), *unwanted]))
        person = self.told(**values)
        return person.aged(brief.age, today) if brief.age is not None and is_news("age") else person

    def recalled(self, today: date | None = None) -> Brief:
        """A fresh brief that starts from what is remembered."""
        brief = self.brief.model_copy(update={"age": self.age(today or date.today())})
        keys = [name for name in LASTING[:-2] if getattr(brief, name) is not None]
        keys += [f"{name}:{entry}" for name in LASTING[-2:] for entry in getattr(brief, name)]
        origins = dict.fromkeys(
            [*keys, *(name for name in LASTING[-2:] if getattr(brief, name))], "remembered"
        )
        notes = "; ".join(filter(None, (self.sizes, self.notes)))
        values = {
            "given": tuple(self.gifts),
            "remembered": True,
            "person": self.id or None,
            "origins": origins,
            "notes": notes,
        }
        return brief.model_copy(update=values)
