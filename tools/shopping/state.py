"""The typed state of a shopping trip. It is never summarised, so nothing in it can be forgotten."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from data.catalog.product import Product
from data.money import Money
from tools.checkout.order import Draft, Order
from tools.group.plan import Plan
from tools.lists.patches import Patch
from tools.shopping.brief import Brief, Topic
from tools.shopping.effects import (
    Asked,
    BriefUpdated,
    Card,
    Declined,
    Drafted,
    Found,
    Listed,
    Planned,
    Press,
    Shown,
    listed_in,
)

MAX_QUESTIONS = 3
MAX_VIEWS = 12
Limit = tuple[str, str]  # whose, and which
TOTAL: Limit = ("", "total")


@dataclass(frozen=True)
class Said:
    text: str
    day: date
    answering: Topic | None


@dataclass(frozen=True)
class View:
    """What the shopper had before them at some point, and can go back to."""

    brief: Brief
    cards: tuple[Card, ...]
    searched: dict[str, Any]


@dataclass(frozen=True)
class Shopping:
    said: tuple[Said, ...] = ()
    recorded: int = 0  # how many of those messages the brief has caught up with
    begun: int = 0  # how many came before the current recipient
    edited: int = 0  # how many came before the shopper last set the brief by hand
    set_at: dict[Limit, int] = field(default_factory=dict)  # how many came before each limit was set
    briefs: dict[str, Brief] = field(default_factory=dict)  # by person
    brief: Brief = field(default_factory=Brief)  # the current recipient's
    plan: Plan | None = None  # for several people, each with a brief of their own
    before: "Shopping | None" = None  # what Undo goes back to
    changed: bool = False  # since the shopper last acted
    count: int | None = None  # of cards, asked for and not shown yet
    questions: tuple[Asked, ...] = ()  # about the current recipient
    open_topic: Topic | None = None  # what the next message answers
    options: tuple[str, ...] = ()  # the chips under the open question
    seen: dict[str, Money] = field(default_factory=dict)  # every product that a tool returned
    offered: dict[str, Product] = field(default_factory=dict)  # those of them that came from live shops
    near_misses: frozenset[Money] = frozenset()
    read: tuple[str, ...] = ()  # the latest results that describe products
    other_results: tuple[str, ...] = ()  # the latest, from tools that someone has added
    found: Found | None = None  # the latest search, until the shopper speaks again
    cards: tuple[Card, ...] = ()
    together: bool = False  # they are a bundle
    searched: dict[str, Any] = field(default_factory=dict)  # to find them: "cheaper" lasts
    views: tuple[View, ...] = ()  # as they stood each time the shopper acted
    pressed: Press | None = None  # until the shopper acts again
    shown: frozenset[str] = frozenset()  # every card so far for this recipient
    shortlist: tuple[Card, ...] = ()  # saved by the shopper. No refinement touches it.
    order: Order | None = None  # on the latest approval card
    drafts: tuple[Draft, ...] = ()
    set_aside: Plan | None = None  # left for one of its people, or for a list
    list_id: str | None = None  # the list last spoken of
    list_changes: dict[str, Patch] = field(default_factory=dict)  # by key
    undone: frozenset[str] = frozenset()  # those that were taken back, and the changes that took them back
    rehearsed_from: int | None = field(default=None, compare=False)  # in a fork, how many were real
    last_list_change: str | None = None  # until the brief changes: then Undo is about that
    bought: tuple[str, ...] = ()  # people and gifts, as the list last told it
    decided: bool = False  # an order was approved or rejected since the shopper last spoke

    @property
    def asked(self) -> list[Topic]:
        return [topic for question in self.questions for topic in question.topics]

    @property
    def missing(self) -> list[Topic]:
        """What code would ask next, where code leads."""
        done = len(self.questions) >= MAX_QUESTIONS or self.plan
        return [] if done else [topic for topic in self.brief.unknown() if topic not in self.asked]

    @property
    def latest(self) -> str:
        return self.said[-1].text if self.said else ""

    @property
    def unrecorded(self) -> tuple[Said, ...]:
        return self.said[self.recorded :]

    def unkept(self, lists: Collection[str]) -> Plan | None:
        """The plan that was set aside, as its people now stand, unless one of these lists has taken over."""
        if not (plan := self.set_aside) or plan.list_id or self.list_id in lists:
            return None
        parts = (p.model_copy(update={"brief": self.briefs.get(p.name, p.brief)}) for p in plan.parts)
        return plan.model_copy(update={"parts": tuple(parts)})

    def limits(self) -> dict[Limit, object]:
        briefs = (
            {part.name: part.brief for part in self.plan.parts} if self.plan else {self.brief.who: self.brief}
        )
        limits = {(who, name): value for who, each in briefs.items() for name, value in each.limits().items()}
        return limits | ({TOTAL: self.plan.total} if self.plan and self.plan.total else {})

    def is_someone_else(self, brief: Brief) -> bool:
        """Giving the current person a name does not make them another."""
        old = self.brief
        if self.plan or old.who in ("", brief.who) or old.is_assumed("relationship"):
            return bool(self.plan)
        if brief.person and brief.person == old.person:
            return False
        return bool(
            brief.person not in (None, old.person or brief.person)
            or brief.who in self.briefs
            or brief.relationship != old.relationship
            or (old.name and brief.name)
        )

    def after_message(self, text: str, day: date) -> "Shopping":
        return replace(self.after_click(), said=(*self.said, Said(text, day, self.open_topic)))

    def after_click(self) -> "Shopping":
        views, view = self.views, View(self.brief, self.cards, self.searched)
        if self.brief != Brief() or self.cards:
            views += (view,) * (view not in views[-1:] and not self.plan)
        if len(views) > MAX_VIEWS:
            views = (views[0], *views[2:])
        state = replace(self, open_topic=None, options=(), found=None, decided=False, changed=False)
        return replace(state, views=views, pressed=None)

    def after_press(self, press: Press) -> "Shopping":
        state = self.after_click()
        if press.wish == "reject" and press.card:
            brief = self.brief.model_copy(update={"rejected": (*self.brief.rejected, press.card)})
            state = replace(
                state, brief=brief, briefs=self.briefs | ({brief.who: brief} if brief.who else {})
            )
            state = replace(state, cards=tuple(card for card in self.cards if card.product.id != press.card))
            state = replace(state, shortlist=tuple(c for c in self.shortlist if c.product.id != press.card))
        return replace(state, pressed=press)

    def after_edit(self, brief: Brief, withdrawn: Collection[str]) -> "Shopping":
        state = self.after_click()._with_brief(brief, withdrawn)
        return replace(state, edited=len(self.said), count=None)

    def after_undo(self) -> "Shopping":
        old, kept = self.before or self, ("briefs", "brief", "plan", "cards", "shown", "begun", "searched")
        state = self._changing_to(replace(self.after_click(), **{name: getattr(old, name) for name in kept}))
        return replace(state, before=None, changed=False, recorded=len(self.said), edited=len(self.said))

    def after_order(self, order: Order) -> "Shopping":
        """ "I like the kettle" and "make it 2" chose a gift. They said nothing about the recipient."""
        plan = self.plan and self.plan.as_ordered(order)
        return replace(self, recorded=len(self.said), order=order, plan=plan)

    def after_saving(self, card: Card, keep: bool) -> "Shopping":
        others = tuple(each for each in self.shortlist if each.product.id != card.product.id)
        return replace(self, shortlist=others + (card,) * keep)

    def after_consent_to_remember(self) -> "Shopping":
        brief = self.brief.model_copy(update={"remembered": True})
        return replace(self, brief=brief, briefs=self.briefs | {brief.who: brief})

    def after(self, effect: object) -> "Shopping":
        state, listed = self._after(effect), listed_in(effect)
        return state._with_list(listed) if listed else state

    def _with_list(self, listed: Listed) -> "Shopping":
        state = replace(
            self, list_id=listed.list_id or self.list_id, bought=listed.bought, plan=listed.plan or self.plan
        )
        state = replace(state._with_plan(None), set_aside=self.plan) if listed.ends_plan else state
        for card in listed.shortlisted:
            state = state.after_saving(card, keep=True)
        if not listed.key:
            return state
        changes = self.list_changes | {listed.key: listed.patch}
        undone = self.undone | ({listed.undoes, listed.key} if listed.undoes else set())
        last = next((key for key in reversed(changes) if changes[key] and key not in undone), None)
        cards = tuple(card for card in state.cards if card.product.id not in listed.withdrawn)
        brief, briefs = listed.briefs.get(self.brief.who, self.brief), self.briefs | listed.briefs
        state = replace(
            state, brief=brief, briefs=briefs, cards=cards, recorded=len(self.said), edited=len(self.said)
        )
        return replace(
            state,
            list_changes=changes,
            undone=undone,
            last_list_change=last if listed.patch else self.last_list_change,
        )

    def _after(self, effect: object) -> "Shopping":
        match effect:
            case BriefUpdated(brief=brief, withdrawn=withdrawn, back_to=int(count)):
                return self._with_brief(brief, withdrawn)._back_to(count)
            case BriefUpdated(brief=brief, withdrawn=withdrawn):
                return self._with_brief(brief, withdrawn)
            case Asked(topics=topics, options=options):
                topic = next(iter(topics), None)
                return replace(self, questions=(*self.questions, effect), open_topic=topic, options=options)
            case Planned(plan=plan, asks_budget=asks, heard=heard):
                state = self._changing_to(self._with_plan(plan)) if effect.changes else self._with_plan(plan)
                recorded = len(self.said) if heard else self.recorded
                return replace(state, recorded=recorded, open_topic="budget" if asks else None)
            case Found():
                return self._with_found(effect)
            case Shown(cards=cards):
                prices = {card.product.id: card.product.price for card in cards}
                tried = self.found.searched if self.found else self.searched
                state = replace(self, cards=cards, count=None, order=None)
                state = replace(state, together=effect.together, searched=tried)
                return replace(state, shown=self.shown.union(prices), seen=self.seen | prices)
            case Drafted(draft=draft):
                return replace(self._with_plan(None), drafts=(*self.drafts, draft), decided=True, before=None)
            case Declined():
                return replace(self, decided=True)
        return self

    def _with_found(self, found: Found) -> "Shopping":
        offered = self.offered | {product.id: product for product in found.offered}
        state = replace(self, seen=self.seen | found.prices, offered=offered)
        if found.recipient and self.plan:
            return replace(state, plan=self.plan.with_candidates(found.recipient, found.prices))
        latest = self.found if found.fitting is None else found
        return replace(state, found=latest, near_misses=self.near_misses.union(found.near_misses))

    def _back_to(self, count: int) -> "Shopping":
        views = self.views[:count]
        state = replace(self, views=views, edited=len(self.said), count=None)
        if views:
            return replace(state, searched=views[-1].searched)
        return replace(state, briefs={}, questions=(), cards=(), shown=frozenset(), together=False)

    def _with_plan(self, plan: Plan | None) -> "Shopping":
        """A plan takes the place of the one recipient, and its gifts that of the cards."""
        if not (plan or self.plan):
            return self
        parts = plan.parts if plan else ()
        cards = tuple(Card(product=part.gift, reason=part.reason, score=1) for part in parts if part.gift)
        state = replace(self, plan=plan, cards=cards, brief=Brief(), questions=(), shown=frozenset())
        return replace(state, begun=len(self.said), set_aside=None)

    def _with_brief(self, brief: Brief, withdrawn: Collection[str]) -> "Shopping":
        old, state = self.brief, self._with_plan(None)
        if self.plan and self.plan.called(brief.who):  # they will come back for the others
            others = {part.name: part.brief for part in self.plan.parts if part.name == part.brief.who}
            state = replace(state, set_aside=self.plan, briefs=self.briefs | others)
        briefs = state.briefs | ({brief.who: brief} if brief.who else {})
        if self.is_someone_else(brief):
            begun = max(0, len(self.said) - 1)
            state = replace(state, questions=(), cards=(), shown=frozenset(), begun=begun, together=False)
        elif old.name != brief.name:
            briefs.pop(old.who, None)
        if (old.who, old.budget_min, old.budget_max) != (brief.who, brief.budget_min, brief.budget_max):
            state = replace(state, searched={})
        cards = tuple(card for card in state.cards if card.product.id not in withdrawn)
        state = replace(
            state, brief=brief, briefs=briefs, cards=cards, count=brief.count, recorded=len(self.said)
        )
        return state if brief == old else self._changing_to(replace(state, found=None))

    def _changing_to(self, new: "Shopping") -> "Shopping":
        old = self.limits()
        set_now = {limit: len(self.said) for limit, value in new.limits().items() if old.get(limit) != value}
        before = self.before if self.changed else replace(self, before=None)
        return replace(new, set_at=self.set_at | set_now, before=before, changed=True, last_list_change=None)
