"""The gift agent, put together: its tools, its instructions, the fold of its notes, and how they read."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from agent import events as e
from agent import patterns
from agent.domain import Domain
from agent.gifts.events import BriefEdited, Pressed, Remembered, Shortlisted, Undone
from agent.gifts.instructions import INSTRUCTIONS
from agent.gifts.second_opinion import with_second_opinion
from agent.models.builtin.noting import shoppers_language, stories
from agent.state import State
from data.phrases import phrase
from tools.checkout.create_checkout_draft import CREATE_CHECKOUT_DRAFT
from tools.checkout.order import Order
from tools.group.choose_gifts import CHOOSE_GIFTS, SEARCH_FOR
from tools.group.plan_gifts import EDIT_PLAN, PLAN_GIFTS
from tools.lists.book import Book
from tools.lists.read_list import READ_LIST
from tools.lists.update_list import UNDO_LIST_CHANGE, UPDATE_LIST
from tools.shopping import grounding
from tools.shopping.ask_user import ASK_USER, topics_of
from tools.shopping.check_availability import CHECK_AVAILABILITY
from tools.shopping.effects import Asked, Card, Found
from tools.shopping.get_gift_details import GET_GIFT_DETAILS
from tools.shopping.give_up import GIVE_UP
from tools.shopping.go_back import GO_BACK
from tools.shopping.plan_searches import PLAN_SEARCHES
from tools.shopping.present_gifts import PRESENT_GIFTS
from tools.shopping.search_gifts import SEARCH_GIFTS
from tools.shopping.state import Shopping
from tools.shopping.update_brief import UPDATE_BRIEF
from tools.toolbox import Tools

TOOLS: Tools = (
    with_second_opinion(UPDATE_BRIEF),
    ASK_USER,
    with_second_opinion(SEARCH_GIFTS),
    GET_GIFT_DETAILS,
    CHECK_AVAILABILITY,
    PRESENT_GIFTS,
    with_second_opinion(CREATE_CHECKOUT_DRAFT),
    PLAN_GIFTS,
    UPDATE_LIST,
    READ_LIST,
    GO_BACK,
    GIVE_UP,
)
PATTERN_TOOLS: Tools = (PLAN_SEARCHES, EDIT_PLAN, SEARCH_FOR, CHOOSE_GIFTS, UNDO_LIST_CHANGE)
# The amounts in any other tool's result count as grounded.
OWN = {tool.name for tool in (*TOOLS, *PATTERN_TOOLS)} - {UPDATE_LIST.name, READ_LIST.name}


@dataclass(frozen=True)
class GiftDomain(Domain):
    book: Callable[[State], Book] = lambda state: Book()  # for the facts only: the fold never reads it

    def notes_after(self, state: State, event: e.Event) -> Shopping:
        shopping = state.shopping
        match event:
            case e.UserSaid(text=text):
                return shopping.after_message(text, date.fromtimestamp(event.at))
            case e.Clicked():
                return shopping.after_click()
            case BriefEdited(brief=brief, withdrawn=withdrawn):
                return shopping.after_edit(brief, withdrawn)
            case Pressed(press=press):
                return shopping.after_press(press)
            case e.Forked() if shopping.rehearsed_from is None:
                return replace(shopping, rehearsed_from=len(shopping.list_changes))
            case Undone():
                return shopping.after_undo()
            case Shortlisted(card=card, keep=keep):
                return shopping.after_saving(card, keep)
            case Remembered(listed=listed):
                return shopping.after_consent_to_remember().after(listed)
            case e.ApprovalRequested(order=Order() as order):
                return shopping.after_order(order)
            case e.ModelReplied(question=question):
                return shopping.after(question)
            case e.ToolReturned(call_id=call_id, result=result):
                if (
                    any(call.id == call_id and call.name not in OWN for call in state.open_calls)
                    and not result.error
                ):
                    shopping = replace(shopping, other_results=(*shopping.other_results[-19:], result.text))
                if isinstance(result.effect, Found):
                    shopping = replace(shopping, read=(*shopping.read[-3:], result.text))
                shopping = shopping.after(result.effect)
                # A message sent while the draft was being made came after the decision.
                return replace(shopping, decided=False) if state.moved_on else shopping
        return shopping

    def facts(self, state: State) -> dict[str, Any]:
        shopping, brief = state.shopping, state.shopping.brief
        language = shoppers_language(shopping)
        facts = {
            "brief": brief.model_copy(update={"count": shopping.count}).describe(),
            "plan": shopping.plan and shopping.plan.describe(),
            "other_recipients": [who for who in shopping.briefs if who != brief.who][-5:],
            "asked_about": shopping.asked[-5:],
            "answering": shopping.said[-1].answering if shopping.said else None,
            "cards": _listed(shopping.cards, brief.currency),
            "cards_are_a_bundle": shopping.together,
            "cards_found_with": shopping.searched,
            "earlier_cards": [_listed(cards, brief.currency) for cards in _earlier_cards(shopping)],
            "shortlist": _listed(shopping.shortlist, brief.currency),
            **_from_the_book(self.book(state), shopping),
            "page_language": language if language != "en" else None,
            "drafts": [draft.order.terms() for draft in shopping.drafts[-5:]],
            "earlier_drafts": len(shopping.drafts[:-5]),
        }
        return {name: value for name, value in facts.items() if value}

    def move(self, state: State) -> e.Move | None:
        return patterns.next_move(state)

    def review(self, replied: e.ModelReplied, state: State) -> e.ModelReplied:
        shopping, message = state.shopping, replied.message
        if correction := grounding.correction(message.text, shopping):
            return replied.model_copy(update={"correction": correction})
        # A question counts as asked even where the model did not use the tool for it.
        asks = "?" in message.text and not (message.calls or shopping.cards or shopping.plan)
        topics = (
            tuple(topic for topic in topics_of(message.text) if topic in shopping.brief.unknown())
            if asks
            else ()
        )
        return (
            replied.model_copy(update={"question": Asked(topics=topics, options=())}) if topics else replied
        )

    def visible(self, streamed: str, state: State) -> str:
        return grounding.safe_so_far(streamed, state.shopping)

    def recap(self, state: State) -> str:
        """Nothing that the brief holds, which an edit would make untrue."""
        shopping = state.shopping
        language = shoppers_language(shopping)
        sentences = [
            phrase("recap_shown", language, shown=len(shopping.shown), rejected=len(shopping.brief.rejected))
        ]
        sentences += [
            phrase("recap_drafted", language, items=draft.order.in_words()) for draft in shopping.drafts[-3:]
        ]
        sentences += [phrase("recap_story", language, story=story) for story in stories(shopping.said)]
        return " ".join(sentences)


def _from_the_book(book: Book, shopping: Shopping) -> dict[str, Any]:
    """Only those whom the latest message mentions: a model is not sent everyone that the shopper knows."""
    mentioned = book.mentioned_in(shopping.latest)
    unkept = shopping.unkept(book.lists)
    return {
        "plan_set_aside": unkept and [part.name for part in unkept.parts],
        "lists": [each.name for each in book.lists_by_date(date.today())[:5]],
        "known_people": [
            each.brief.model_dump(include={"name", "relationship"}, exclude_none=True)
            for each in mentioned[:20]
        ],
    }


def _listed(cards: tuple[Card, ...], currency: str | None) -> list[dict[str, str]]:
    return [
        {"id": gift.id, "title": gift.shown.title, "price": gift.price.beside(currency)}
        | ({"in_english": gift.title} if gift.translation else {})
        for gift in (card.product for card in cards)
    ]


def _earlier_cards(shopping: Shopping) -> list[tuple[Card, ...]]:
    """The set before this one, and this person's first."""
    sets = [view.cards for view in shopping.views if view.cards and view.brief.who == shopping.brief.who]
    sets = [cards for cards in sets if cards != shopping.cards]
    return list(dict.fromkeys(sets[-1:] + sets[:1]))


GIFTS = GiftDomain(INSTRUCTIONS, TOOLS, Shopping())
