"""One occasion: who is on it, what each may cost, and how far their gift has got."""

from collections.abc import Iterable
from datetime import date
from typing import Literal

from data.frozen import Frozen
from data.money import DEFAULT_CURRENCY, Money
from data.text import stems
from tools.lists.person import Gift

Status = Literal["open", "idea", "drafted", "bought", "given"]
DONE = ("bought", "given")


class Entry(Frozen):
    """One person's."""

    budget: Money | None = None
    status: Status = "open"
    ideas: tuple[Gift, ...] = ()
    drafted: tuple[Gift, ...] = ()  # approved here, and not yet said to be bought
    bought: tuple[Gift, ...] = ()

    @property
    def gift(self) -> str:
        return ", ".join(gift.title for gift in self.bought or self.drafted if gift.title)

    def with_idea(self, gift: Gift) -> "Entry":
        return self._with(
            ideas=_including(self.ideas, gift), status="idea" if self.status == "open" else self.status
        )

    def with_draft(self, gift: Gift) -> "Entry":
        return self._with(
            drafted=_including(self.drafted, gift), status=self.status if self.status in DONE else "drafted"
        )

    def with_purchase(self, gift: Gift) -> "Entry":
        """With no title, it is what was drafted, or else the last purchase or the only idea. Other drafts become ideas."""
        if not gift.title and self.drafted and not gift.price:
            return self._with(bought=self.bought + self.drafted, drafted=(), status="bought")
        known = (
            *self.bought[::-1],
            *self.drafted[::-1],
            *(self.ideas if gift.title or len(self.ideas) == 1 else ()),
        )
        meant = next((each for each in known if not gift.title or is_same(each, gift)), None)
        gift = (
            meant.model_copy(update={"price": gift.price or meant.price, "title": meant.title or gift.title})
            if meant
            else gift
        )
        ideas = tuple(each for each in (*self.ideas, *self.drafted) if each != meant)
        bought = (*(each for each in self.bought if each != meant), gift)
        status = "given" if self.status == "given" and meant in self.bought else "bought"
        return self._with(bought=bought, ideas=ideas, drafted=(), status=status)

    def at(self, status: Status) -> "Entry":
        """Going back to open or idea takes back what was drafted or bought."""
        if status in DONE:
            return (self if self.bought and not self.drafted else self.with_purchase(Gift()))._with(
                status=status
            )
        taken_back = [gift for gift in (*self.drafted, *self.bought) if gift.title and status == "idea"]
        return self._with(status=status, ideas=(*self.ideas, *taken_back), drafted=(), bought=())

    def _with(self, **values: object) -> "Entry":
        return self.model_copy(update=values)


class GiftList(Frozen):
    id: str
    name: str
    day: date | None = None
    total: Money | None = None
    currency: str = DEFAULT_CURRENCY
    entries: dict[str, Entry] = {}  # by person, in the order added

    @property
    def budgets(self) -> Money:
        return self.sum(entry.budget for entry in self.entries.values())

    @property
    def limit(self) -> Money | None:
        """With no total, it is everyone's budgets together."""
        return self.total or (self.budgets if self.budgets.minor else None)

    @property
    def spent(self) -> Money:
        return self.sum(gift.price for entry in self.entries.values() for gift in entry.bought)

    @property
    def committed(self) -> Money:
        return self.sum(gift.price for entry in self.entries.values() for gift in entry.drafted)

    @property
    def left(self) -> Money | None:
        """Negative once the limit is passed."""
        used = self.spent.minor + self.committed.minor
        return self.limit and Money(minor=self.limit.minor - used, currency=self.currency)

    @property
    def waiting(self) -> list[str]:
        """Those whose gift is not bought."""
        return [person for person, entry in self.entries.items() if entry.status not in DONE]

    def sum(self, amounts: Iterable[Money | None]) -> Money:
        return Money(
            minor=sum(each.to(self.currency).minor for each in amounts if each), currency=self.currency
        )

    def with_entry(self, person: str, entry: Entry | None) -> "GiftList":
        entries = {id_: each for id_, each in (self.entries | {person: entry}).items() if each}
        return self.model_copy(update={"entries": entries})


def is_same(known: Gift, told: Gift) -> bool:
    """ "The clock" is the chess clock, and any gift is the one that had no title."""
    return (
        (known.id == told.id)
        if known.id and told.id
        else not known.title or stems(told.title) <= stems(known.title)
    )


def _including(gifts: tuple[Gift, ...], new: Gift) -> tuple[Gift, ...]:
    return (*(each for each in gifts if (each.id, each.title) != (new.id, new.title)), new)
