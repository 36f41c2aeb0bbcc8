"""Where one shopper's people and lists are kept. Each change reads and writes in one transaction, so none is lost."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date

from pydantic import ValidationError
from sqlmodel import Session, col, delete, select

from data.database import Database
from data.errors import Problem
from data.tables import ListChangeRow, ListRow, PersonRow
from tools.checkout.order import Order
from tools.contract import Result
from tools.lists.book import MOST_PEOPLE, Book
from tools.lists.gift_list import GiftList
from tools.lists.keeping import with_brief, with_order
from tools.lists.merging import Patch, merged
from tools.lists.person import LASTING as LASTING
from tools.lists.person import Person as Person
from tools.lists.person import new_id
from tools.lists.recalling import surely_meant
from tools.shopping.brief import Brief

Change = Callable[[Book], Book]


class People:
    def __init__(self, database: Database, owner: str) -> None:
        self._database = database
        self._owner = owner

    def book(self) -> Book:
        with self._database.read() as session:
            return self._read(session)

    def change(self, change: Change) -> tuple[Book, Book]:
        """The book before, and after."""
        with self._database.write(alone=self._owner) as session:
            before = self._read(session)
            return before, self._write(session, before, change(before))

    def change_once(
        self, key: str, conversation_id: str, change: Callable[[Book], tuple[Book, Result]]
    ) -> Result:
        """For a tool. Run again after a crash, it gives the same result and changes nothing."""
        with self._database.write(alone=self._owner) as session:
            if done := session.get(ListChangeRow, (conversation_id, key)):
                return Result.model_validate_json(done.result)
            before = self._read(session)
            after, result = change(before)
            self._write(session, before, after)
            session.add(
                ListChangeRow(conversation_id=conversation_id, key=key, result=result.model_dump_json())
            )
            return result

    def everyone(self) -> dict[str, Person]:
        """By label, each with all their gifts."""
        book = self.book()
        return {
            book.labels[id_]: person.model_copy(update={"past": tuple(book.history(id_))})
            for id_, person in book.people.items()
        }

    def recall(self, relationship: str | None, said: str, name: str | None = None) -> Brief | None:
        book = self.book()
        found = surely_meant(book, relationship, name, said)
        return book.recalled(found[0].id, date.today(), None) if len(found) == 1 else None

    def remember(self, brief: Brief, orders: Iterable[Order]) -> None:
        self.change(lambda book: with_brief(book, brief, orders, date.today())[0])

    def note_order(self, order: Order, briefs: Iterable[Brief]) -> None:
        self.change(lambda book: with_order(book, order, briefs, date.today()))

    def save(self, person: Person) -> None:
        """In place of whoever has its id or, with none, its label."""

        def replace(book: Book) -> Book:
            known = next((id_ for id_, label in book.labels.items() if label == person.brief.who), new_id())
            id_ = person.id or known
            listed = (
                [g for g in book.history(id_) if g not in book.people[id_].past] if id_ in book.people else []
            )
            past = tuple(gift for gift in person.past if gift not in listed)
            return book.with_person(person.model_copy(update={"id": id_, "past": past}))

        self.change(replace)

    def erase(self, relationship: str) -> None:
        """By label or id."""

        def without(book: Book) -> Book:
            return book.without_person(
                next((id_ for id_, label in book.labels.items() if label == relationship), relationship)
            )

        self.change(without)

    def _read(self, session: Session) -> Book:
        """A damaged row is left out, and left alone."""
        people, lists = {}, {}
        for id_, body in sorted(
            session.exec(select(PersonRow.relationship, PersonRow.body).where(PersonRow.owner == self._owner))
        ):
            with suppress(ValidationError):
                people[id_] = Person.model_validate_json(body).model_copy(update={"id": id_})
        for id_, body in sorted(
            session.exec(select(ListRow.id, ListRow.body).where(ListRow.owner == self._owner))
        ):
            with suppress(ValidationError):
                stored = GiftList.model_validate_json(body)
                lists[id_] = stored.model_copy(
                    update={"entries": {p: e for p, e in stored.entries.items() if p in people}}
                )
        return Book.model_construct(people=people, lists=lists)

    def _write(self, session: Session, before: Book, after: Book) -> Book:
        if len(after.people) > max(MOST_PEOPLE, len(before.people)):
            raise Problem(f"That would be {len(after.people):,} people, and the limit is {MOST_PEOPLE:,}.")
        for id_, person in after.people.items():
            if person != before.people.get(id_):
                session.merge(PersonRow(owner=self._owner, relationship=id_, body=person.model_dump_json()))
        for id_, each in after.lists.items():
            if each != before.lists.get(id_):
                session.merge(ListRow(owner=self._owner, id=id_, body=each.model_dump_json()))
        for table, key, gone in (
            (PersonRow, PersonRow.relationship, before.people.keys() - after.people.keys()),
            (ListRow, ListRow.id, before.lists.keys() - after.lists.keys()),
        ):
            if gone:
                session.exec(delete(table).where(col(table.owner) == self._owner, col(key).in_(gone)))
        return after


class Rehearsal(People):
    """For a fork or an experiment: the book as its own changes leave it, though it writes none of them."""

    def __init__(self, real: People | None, patches: Iterable[Patch]) -> None:
        self._real, self._patch = real, tuple(edit for patch in patches for edit in patch)

    def book(self) -> Book:
        return merged(self._patch, self._real.book() if self._real else Book())[0]

    def change(self, change: Change) -> tuple[Book, Book]:
        before = self.book()
        return before, change(before)

    def change_once(
        self, key: str, conversation_id: str, change: Callable[[Book], tuple[Book, Result]]
    ) -> Result:
        return change(self.book())[1]
