"""The typed state of a shopping trip. It is never summarised, so nothing in it can be forgotten."""

from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Any

from data.money import Money
from data.text import plain, word_list
from tools.checkout.order import Draft, Order
from tools.group.plan import Plan
from tools.reader import Number, Reading, numbers, read
from tools.reader.group import Group, read_group
from tools.shopping.brief import Brief, Topic
from tools.shopping.effects import Asked, BriefUpdated, Card, Declined, Drafted, Effect, Found, Planned, Shown

MAX_QUESTIONS = 3
DECIDED = "Call no tool. Tell the shopper in one sentence where their order stands."


@dataclass(frozen=True)
class Said:
    text: str
    day: date
    answering: Topic | None

    @cached_property
    def reading(self) -> Reading:
        return read(self.text, self.answering, self.day)

    @cached_property
    def numbers(self) -> list[Number]:
        return numbers(self.text)

    @cached_property
    def group(self) -> Group | None:
        return read_group(self.text, self.day)


@dataclass(frozen=True)
class Shopping:
    said: tuple[Said, ...] = ()
    recorded: int = 0  # how many of those messages the brief has caught up with
    briefs: dict[str, Brief] = field(default_factory=dict)  # by recipient
    brief: Brief = field(default_factory=Brief)  # the current recipient's
    questions: tuple[Asked, ...] = ()  # about the current recipient
    open_topic: Topic | None = None  # what the next message answers
    options: tuple[str, ...] = ()  # the chips under the open question
    seen: dict[str, Money] = field(default_factory=dict)  # every product that a tool returned
    found: Found | None = None  # the latest search, until the shopper speaks again
    cards: tuple[Card, ...] = ()
    shown: frozenset[str] = frozenset()  # every card so far for this recipient
    plan: Plan | None = None  # for several people, each with a brief of their own
    drafts: tuple[Draft, ...] = ()
    decided: bool = False  # an order was approved or rejected since the shopper last spoke

    @property
    def missing(self) -> list[Topic]:
        """What must be asked before searching."""
        asked = {topic for question in self.questions for topic in question.topics}
        if len(self.questions) >= MAX_QUESTIONS or self.plan:
            return []
        return [topic for topic in self.brief.unknown() if topic not in asked]

    @property
    def unrecorded(self) -> tuple[Said, ...]:
        return self.said[self.recorded :]

    @property
    def language(self) -> str:
        return next((said.reading.language for said in reversed(self.said) if said.reading.language), "en")

    def after_message(self, text: str, day: date) -> "Shopping":
        said = Said(text, day, self.open_topic)
        skips = not self.unrecorded and plain(text) in word_list("topics")["skip"]  # nothing to record
        return replace(self.after_click(), said=(*self.said, said), recorded=self.recorded + skips)

    def after_click(self) -> "Shopping":
        return replace(self, open_topic=None, options=(), found=None, decided=False)

    def after_order(self, order: Order) -> "Shopping":
        """ "I like the kettle" and "make it 2" chose a gift. They said nothing about the recipient."""
        sets_limits = any(said.reading.currency or said.reading.avoid for said in self.unrecorded)
        recorded = self.recorded if sets_limits else len(self.said)
        return replace(self, recorded=recorded, plan=self.plan and self.plan.as_ordered(order))

    def after_consent_to_remember(self) -> "Shopping":
        brief = self.brief.model_copy(update={"remembered": True})
        return replace(self, brief=brief, briefs=self.briefs | {brief.relationship or "": brief})

    def after_prose_question(self, topics: tuple[Topic, ...]) -> "Shopping":
        topics = tuple(topic for topic in topics if topic in self.brief.unknown() and not self.cards)
        if set(topics) & set(self.missing):
            return self.after(Asked(topics=topics, options=()))
        return replace(self, open_topic=next(iter(topics), None))

    def after(self, effect: Effect | None) -> "Shopping":
        match effect:
            case BriefUpdated(brief=brief):
                return self._with_brief(brief)
            case Asked(topics=topics, options=options):
                return replace(
                    self,
                    questions=(*self.questions, effect),
                    open_topic=next(iter(topics), None),
                    options=options,
                )
            case Planned(plan=plan, asks_budget=asks, heard=heard):
                recorded = len(self.said) if heard else self.recorded
                return replace(
                    self._with_plan(plan), recorded=recorded, open_topic="budget" if asks else None
                )
            case Found(prices=prices, recipient=str(name)) if self.plan:
                return replace(self, seen=self.seen | prices, plan=self.plan.with_candidates(name, prices))
            case Found(prices=prices, fitting=fitting):
                found = self.found if fitting is None else effect
                return replace(self, seen=self.seen | prices, found=found)
            case Shown(cards=cards):
                prices = {card.product.id: card.product.price for card in cards}
                return replace(self, cards=cards, shown=self.shown.union(prices), seen=self.seen | prices)
            case Drafted(draft=draft):
                return replace(self._with_plan(None), drafts=(*self.drafts, draft), decided=True)
            case Declined():
                return replace(self, decided=True)
        return self

    def facts(self) -> dict[str, Any]:
        """What every prompt carries, whatever has been summarised."""
        facts = {
            "brief": self.brief.describe(),
            "plan": self.plan and self.plan.describe(),
            "other_recipients": [name for name in self.briefs if name != self.brief.relationship][-5:],
            "ask_about": [] if self.unrecorded else self.missing,
            "answering": self.said[-1].answering if self.said else None,
            "language": self.language if self.language != "en" else None,
            "cards": [
                {"id": gift.id, "title": gift.title, "price": gift.price.beside(self.brief.currency)}
                for gift in (card.product for card in self.cards)
            ],
            "drafts": [f"{draft.order.in_words()}: {draft.order.total}" for draft in self.drafts[-5:]],
            "usual_next_tool": None if self.cards or self.plan else self._usual_next_tool(),
            "now": DECIDED if self.decided else None,
            "earlier_drafts": len(self.drafts[:-5]),
        }
        return {name: value for name, value in facts.items() if value}

    def _usual_next_tool(self) -> str | None:
        """A hint on the way to the first cards. Without it, a weak model calls tools that are not on offer."""
        if self.found:
            return "present_gifts" if self.found.prices else None
        return "update_brief" if self.unrecorded else "ask_user" if self.missing else "search_gifts"

    def _with_plan(self, plan: Plan | None) -> "Shopping":
        """A plan takes the place of the one recipient, and its gifts that of the cards."""
        if not (plan or self.plan):
            return self
        parts = plan.parts if plan else ()
        cards = tuple(Card(product=part.gift, reason=part.reason, score=1) for part in parts if part.gift)
        return replace(self, plan=plan, cards=cards, brief=Brief(), questions=(), shown=frozenset())

    def _with_brief(self, brief: Brief) -> "Shopping":
        briefs = self.briefs | ({brief.relationship: brief} if brief.relationship else {})
        state = replace(self, brief=brief, briefs=briefs, recorded=len(self.said))
        if self.brief.relationship not in (None, brief.relationship) and not self.brief.is_assumed(
            "relationship"
        ):
            state = replace(state, questions=(), cards=(), shown=frozenset())
        return state if brief == self.brief else replace(state, found=None)
