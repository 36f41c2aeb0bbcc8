"""Recipients whom the shopper asked to have remembered, and the gifts drafted for them."""

from collections.abc import Iterable

from sqlmodel import select

from data.database import Database
from data.frozen import Frozen
from data.tables import PersonRow
from data.text import mentions, word_list
from tools.checkout.order import Order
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


class Person(Frozen):
    brief: Brief
    gifts: dict[str, str] = {}  # titles by product id

    def recalled(self) -> Brief:
        """A fresh brief that starts from what is remembered."""
        return self.brief.model_copy(update={"given": tuple(self.gifts), "remembered": True})


class People:
    """One owner's."""

    def __init__(self, database: Database, owner: str) -> None:
        self._database = database
        self._owner = owner

    def everyone(self) -> dict[str, Person]:
        query = select(PersonRow).where(PersonRow.owner == self._owner).order_by(PersonRow.relationship)
        with self._database.read() as session:
            return {row.relationship: Person.model_validate_json(row.body) for row in session.exec(query)}

    def recall(self, relationship: str | None, said: str, name: str | None = None) -> Brief | None:
        """There is one "mother", but "a friend" is the remembered one only if the shopper says so."""
        words = word_list("topics")
        is_certain = relationship in words["only_one"] or mentions(said, words["same_person"])
        everyone = self.everyone()
        alike = [p for p in everyone.values() if is_certain and p.brief.relationship == relationship]
        person = everyone.get(name or "") or next((p for p in alike if not (name and p.brief.name)), None)
        return person.recalled() if person else None

    def remember(self, brief: Brief, orders: Iterable[Order]) -> None:
        """Add to what is known. Doing it twice changes nothing."""
        name = brief.who
        known = self.everyone().get(name) if brief.remembered else None
        if brief.remembered and not known and (known := self.everyone().get(brief.relationship or "")):
            self.erase(known.brief.who)  # the same person, who now has a name
        lines = (line for order in orders for line in order.lines if line.recipient == name)
        gifts = (known.gifts if known else {}) | {line.product.id: line.product.title for line in lines}
        self.save(Person(brief=_lasting(brief), gifts=gifts))

    def note_order(self, order: Order, briefs: Iterable[Brief]) -> None:
        """Only for those already remembered: a draft is no consent, and the erased stay erased."""
        for brief in briefs:
            if brief.remembered and (known := self.everyone().get(brief.who)):
                lines = (line for line in order.lines if line.recipient == brief.who)
                gifts = known.gifts | {line.product.id: line.product.title for line in lines}
                self.save(known.model_copy(update={"gifts": gifts}))

    def save(self, person: Person) -> None:
        row = PersonRow(owner=self._owner, relationship=person.brief.who, body=person.model_dump_json())
        with self._database.write(alone=self._owner) as session:
            session.merge(row)

    def erase(self, relationship: str) -> None:
        with self._database.write() as session:
            if row := session.get(PersonRow, (self._owner, relationship)):
                session.delete(row)


def _lasting(brief: Brief) -> Brief:
    """What is still true next year, less anything that was only assumed."""
    values = {name: getattr(brief, name) for name in LASTING if not brief.is_assumed(name)}
    for name in ("interests", "avoid"):
        values[name] = tuple(entry for entry in values[name] if not brief.is_assumed(name, entry))
    return Brief(**values | {"relationship": brief.relationship})
