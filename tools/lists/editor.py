"""Works out whom and which list a change is about, and makes it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from data.errors import Problem
from data.money import DEFAULT_CURRENCY, Money
from data.numerals import as_meant
from data.text import plain
from data.vocabulary import relationship_named
from tools.group.plan import Plan
from tools.lists.book import Book
from tools.lists.changes import EVERYONE, EntryChanges, ListChanges
from tools.lists.gift_list import DONE, Entry, GiftList, is_same
from tools.lists.keeping import gift_of, with_brief, with_order
from tools.lists.occasions import Occasion
from tools.lists.person import Birthday, Gift, Person, new_id
from tools.lists.planning import with_plan
from tools.lists.recalling import list_for, the_one
from tools.shopping.brief import Brief
from tools.shopping.context import Context
from tools.shopping.recipient import is_pronoun


@dataclass
class Editor:
    book: Book
    changes: ListChanges
    currency: str | None  # that the shopper named
    context: Context
    list_id: str | None = None  # of the last list that it changed
    plan: Plan | None = None  # the open one, if it has just been kept

    def apply(self) -> None:
        """Raises Problem or Refusal, and then none of it counts."""
        changes, shopping = self.changes, self.context.shopping
        plan = shopping.plan or shopping.unkept(self.book.lists)
        is_of_the_plan = plan and (
            any(plan.called(each.who) for each in changes.people) or (changes.list and not changes.people)
        )
        if (
            plan and is_of_the_plan and not plan.list_id
        ):  # "Carmen's is bought" takes the plan for a list, so it becomes one
            if not changes.list and (occasion := plan.parts[0].brief.occasion):
                self.changes = changes = changes.model_copy(update={"list": occasion})
            linked = plan.model_copy(update={"list_id": self._list_for(None).id})
            self.book, linked = with_plan(self.book, linked, None, self.context.today)
            self.plan = shopping.plan and linked
        if changes.total is not None or changes.date or (changes.list and not changes.people):
            self._with_terms(self._list_for(None))
        for change in self._spelt_out():
            person = self._person(change)
            if change.remove:
                self._remove(person)
                continue
            self.book = self.book.with_person(person := self._with_facts(person, change))
            if self._is_of_the_past(person, change):
                self._add_to_past(person, change)
            elif changes.list or change.model_dump(
                include={"budget", "budget_change", "status", "gift", "price"}, exclude_none=True
            ):
                self._update_entry(person, change)

    def _spelt_out(self) -> Iterator[EntryChanges]:
        for change in self.changes.people:
            labels = (
                [self.book.labels[id_] for id_ in self._list_for(None).entries]
                if change.who == EVERYONE
                else [change.who]
            )
            yield from (change.model_copy(update={"who": label}) for label in labels)

    def _person(self, change: EntryChanges) -> Person:
        shopping, who, today = self.context.shopping, change.who, self.context.today
        relationship = change.relationship and (
            relationship_named(change.relationship) or change.relationship.lower()
        )
        briefs = [
            *(part.brief for part in (shopping.plan.parts if shopping.plan else ())),
            shopping.brief,
            *shopping.briefs.values(),
        ]
        in_hand = (
            [shopping.brief]
            if is_pronoun(who)
            else [each for each in briefs if plain(each.who) in (plain(who), relationship_named(who))]
        )
        brief = next(
            (
                each
                for each in in_hand
                if each.who and relationship in (None, each.relationship or relationship)
            ),
            None,
        )
        if is_pronoun(who) and not brief:
            raise Problem(self.context.say("list_who"))
        found = [] if change.another else self.book.called(who, relationship) or self.book.mistyped(who)
        known = (brief and not change.another and self.book.behind(brief)) or the_one(
            found, who, self.book, self.context.language
        )
        if not known and (change.remove or change.budget_change):
            raise Problem(self.context.say("list_unknown", who=who))
        is_a_name = not (is_pronoun(who) or relationship_named(who) or (known and not relationship))
        told = {"name": who if is_a_name else None, "relationship": relationship or relationship_named(who)}
        if not known and brief and not change.another:  # all that this conversation has learnt of them
            self.book, known = with_brief(self.book, brief, (), today)
        person = known or Person(id=new_id(), brief=Brief())
        return person.told(
            **{name: value for name, value in told.items() if value and not getattr(person.brief, name)}
        )

    def _with_facts(self, person: Person, change: EntryChanges) -> Person:
        tastes = {name: tuple(map(str.lower, getattr(change, name))) for name in ("interests", "avoid")}
        values: dict[str, object] = {
            "sizes": _adding(person.sizes, change.sizes),
            "notes": _adding(person.notes, change.note),
        }
        if change.birthday:
            try:
                values["birthday"] = Birthday.of(change.birthday)
            except (ValueError, TypeError, OverflowError):
                raise Problem(self.context.say("list_bad_date", text=change.birthday)) from None
        news = Brief(age=change.age, relationship=person.brief.relationship, **tastes)
        return person.model_copy(update=values).with_news(news, self.context.today)

    def _list_for(self, person: Person | None) -> GiftList:
        """The one named, or that they are on, or that is in hand; or else a new one."""
        book, today, say = self.book, self.context.today, self.context.say
        occasion, day = Occasion.named(self.changes.list or ""), self._date()
        if person and occasion.known == "birthday":  # each person's own
            day = day or (person.birthday.next_from(today) if person.birthday else None)
            name = say("list_birthday", who=book.label(person.id, self.context.language))
            own = (
                each
                for each in book.lists_by_date(today, person.id)
                if Occasion.named(each.name).known == "birthday"
            )
            found = next((each for each in own if not Occasion.is_long_over(each.day, today)), None)
            occasion = Occasion(name, None, None)
        elif occasion.words:
            found = book.list_called(self.changes.list or "", today)
        else:
            in_hand = self.list_id or self.context.shopping.list_id
            theirs = person and (
                list_for(book, person, None, today, in_hand)
                or next(iter(book.lists_by_date(today, person.id)), None)
            )
            usual = (
                each for each in book.lists_by_date(today) if Occasion.named(each.name).known != "birthday"
            )
            found = theirs or book.lists.get(in_hand or "") or next(usual, None)
        day = day or occasion.day(today)
        title = occasion.title(day, self.context.language) if occasion.words else say("list_default")
        found = found or GiftList(
            id=new_id(), name=title, day=day, currency=self.currency or self._usual_currency()
        )
        self.book, self.list_id = book.with_list(found), found.id
        return found

    def _with_terms(self, on: GiftList) -> None:
        total = (
            on.total if self.changes.total is None else self._money(self.changes.total, on).to(on.currency)
        )
        self.book = self.book.with_list(
            on.model_copy(
                update={"total": total if total and total.minor else None, "day": self._date() or on.day}
            )
        )

    def _update_entry(self, person: Person, change: EntryChanges) -> None:
        on = self._list_for(person)
        if self.currency and not (on.limit or on.spent.minor or on.committed.minor):  # its first amount
            self.book = self.book.with_list(on := on.model_copy(update={"currency": self.currency}))
        is_new, brief = person.id not in on.entries, self.context.shopping.brief
        is_in_hand = self.book.behind(brief) == person or (
            is_new and plain(brief.who) == plain(person.brief.who)
        )
        entry = on.entries.get(person.id) or Entry(
            budget=brief.budget_max if is_in_hand and not brief.list_id else None
        )
        if change.budget is not None:
            entry = entry.model_copy(
                update={"budget": self._money(change.budget, on) if change.budget else None}
            )
        if change.budget_change:
            budget = on.sum([entry.budget, self._money(change.budget_change, on)])
            if budget.minor < 0:
                who = self.book.label(person.id, self.context.language)
                raise Problem(self.context.say("list_too_little", who=who, budget=on.sum([entry.budget])))
            entry = entry.model_copy(update={"budget": budget})
        gift = self._gift(change, on)
        if change.status in DONE or (change.price is not None and not change.status):
            entry = entry.with_purchase(gift) if gift.title or gift.price or not entry.bought else entry
            entry = entry.at("given") if change.status == "given" else entry
        elif gift.title and change.status != "open":
            entry = entry.with_idea(gift)
        elif change.status:
            entry = entry.at(change.status)
        if change.reaction and entry.bought:
            entry = entry.model_copy(
                update={
                    "bought": (
                        *entry.bought[:-1],
                        entry.bought[-1].model_copy(update={"reaction": change.reaction}),
                    )
                }
            )
        self.book = self.book.with_entry(on.id, person.id, entry)
        if is_new and is_in_hand and not entry.bought:  # a draft that came before they were put on it
            linked = brief.model_copy(update={"person": person.id, "list_id": on.id})
            for draft in self.context.shopping.drafts:
                self.book = with_order(self.book, draft.order, [linked], self.context.today)

    def _is_of_the_past(self, person: Person, change: EntryChanges) -> bool:
        if change.year and change.year < self.context.today.year:
            return not any(
                each.day and each.day.year == change.year
                for each in self.book.lists_by_date(self.context.today, person.id)
            )
        is_listed = self.changes.list or self.book.lists_by_date(self.context.today, person.id)
        return bool(change.status == "given" or (change.reaction and not change.status)) and not is_listed

    def _add_to_past(self, person: Person, change: EntryChanges) -> None:
        told = self._gift(change, None).model_copy(
            update={"year": change.year, "reaction": change.reaction or ""}
        )
        known = next((gift for gift in reversed(person.past) if is_same(gift, told)), None)
        if not (known or told.title):
            raise Problem(self.context.say("list_what"))
        gift = known.model_copy(update={"reaction": told.reaction or known.reaction}) if known else told
        self.book = self.book.with_person(
            person.model_copy(update={"past": (*(g for g in person.past if g != known), gift)})
        )

    def _remove(self, person: Person) -> None:
        before, on = self.book, self._list_for(person)
        if person.id not in on.entries:
            raise Problem(
                self.context.say(
                    "list_not_on", who=before.label(person.id, self.context.language), list=on.name
                )
            )
        self.book = self.book.off_list(on.id, person.id)

    def _gift(self, change: EntryChanges, on: GiftList | None) -> Gift:
        price = None if change.price is None else self._money(change.price, on)
        words, today = change.gift or "", self.context.today
        is_an_id = words in self.context.shopping.seen or (":" in words and " " not in words)
        gift = (
            gift_of(self.context.product(words), today, price)
            if is_an_id
            else Gift(title=words, price=price, year=today.year)
        )
        return (
            gift
            if not (on and gift.price) or gift.price.converts_to(on.currency)
            else gift.model_copy(update={"price": None})
        )

    def _money(self, amount: float, on: GiftList | None) -> Money:
        in_hand = on.currency if on else self._usual_currency()
        money = Money.of(
            str(amount), as_meant(self.currency or in_hand, in_hand, self.context.shopping.latest)
        )
        if on and not money.converts_to(on.currency):
            raise Problem(self.context.say("plan_currency", currency=money.currency))
        return money

    def _usual_currency(self) -> str:
        shopping = self.context.shopping
        return (shopping.plan or shopping.brief).currency or (
            "EUR" if self.context.language == "fr" else DEFAULT_CURRENCY
        )

    def _date(self) -> date | None:
        try:
            return date.fromisoformat(self.changes.date) if self.changes.date else None
        except ValueError:
            raise Problem(self.context.say("list_bad_date", text=self.changes.date)) from None


def _adding(known: str, news: str | None) -> str:
    return "; ".join(filter(None, (known, news if news and plain(news) not in plain(known) else "")))
