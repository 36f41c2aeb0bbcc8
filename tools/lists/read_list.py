"""read_list: where the lists stand, or all that is known of one person."""

from typing import Any

from pydantic import Field

from tools.contract import Arguments, Refusal, Result, Tool, as_json
from tools.lists.book import Book
from tools.lists.gift_list import GiftList
from tools.lists.recalling import the_one
from tools.lists.reporting import bought_in
from tools.lists.upcoming import upcoming
from tools.lists.wording import Wording
from tools.shopping.context import Context
from tools.shopping.effects import Listed
from tools.shopping.recipient import is_pronoun
from tools.shopping.revision import Phrase

OTHER_LISTS, DAYS_AHEAD = 4, 366


class Looking(Arguments):
    who: Phrase | None = Field(None, description="For one person's past gifts")
    list: Phrase | None = None


def read_list(looking: Looking, context: Context) -> Result:
    book, wording = context.the_people.book(), Wording(context.language, context.today)
    lists = book.lists_by_date(context.today)
    if looking.who:
        answer, on = _about(looking.who, book, wording, context), None
    else:
        named = book.list_called(looking.list, context.today) if looking.list else None
        on = named or book.lists.get(context.shopping.list_id or "") or next(iter(lists), None)
        answer = _standing(book, on, wording, context) if on else {"no_list": True}
        answer["other_lists"] = [wording.standing(each) for each in lists if each != on][:OTHER_LISTS]
        answer["coming_up"] = [
            each.in_words(context.language) for each in upcoming(book, context.today, DAYS_AHEAD)[:3]
        ]
    effect = Listed(list_id=on.id if on else None, bought=bought_in(book, lists))
    note = str(answer.get("who") or answer.get("standing") or "")
    return Result(
        text=as_json({name: value for name, value in answer.items() if value}), note=note, effect=effect
    )


def _standing(book: Book, on: GiftList, wording: Wording, context: Context) -> dict[str, Any]:
    """Next is whoever follows the person in hand, so that someone can be left for later."""
    current, order = book.behind(context.shopping.brief), list(on.entries)
    start = order.index(current.id) + 1 if current and current.id in order else 0
    waiting = [
        each
        for each in order[start:] + order[:start]
        if on.entries[each].status in ("open", "idea") and not (current and each == current.id)
    ]
    done = [(book.label(id_, context.language), entry) for id_, entry in on.entries.items() if entry.bought]
    return {
        "standing": wording.standing(on),
        "warning": wording.warning(on),
        "left": wording.who_is_left(book, on),
        "bought": [
            f"{who}: {', '.join(map(wording.gift, entry.bought))}".rstrip(": ") for who, entry in done[-30:]
        ],
        "next": book.labels[waiting[0]] if waiting else None,
    }


def _about(who: str, book: Book, wording: Wording, context: Context) -> dict[str, Any]:
    in_hand = (
        book.behind(context.shopping.brief) if is_pronoun(who) or who == context.shopping.brief.who else None
    )
    if not (
        person := in_hand or the_one(book.called(who) or book.mistyped(who), who, book, context.language)
    ):
        raise Refusal(
            context.say("list_who") if is_pronoun(who) else context.say("list_unknown", who=who), nobody=True
        )
    entries = [(each, each.entries[person.id]) for each in book.lists_by_date(context.today, person.id)]
    return {
        "who": book.label(person.id, context.language),
        "known": ", ".join(wording.facts(None, person.model_copy(update={"past": ()}))),
        "lists": [wording.entry_on(each, entry) for each, entry in entries[:OTHER_LISTS]],
        "past_gifts": [
            {"year": gift.year, "gift": wording.gift(gift)} for gift in book.history(person.id)[-20:]
        ],
    }


READ_LIST = Tool(
    name="read_list",
    description="The gift list: who is left or next, and what is spent.",
    arguments=Looking,
    run=read_list,
    doing="Reading your list",
    read_only=True,
)
