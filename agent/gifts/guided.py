"""Guided mode, for models of a few billion parameters: short menus, a search gate, and the reader's limits.

Everything that second-guesses a model is here, and none of it applies unless the mode is on.
"""

import json
from collections.abc import Callable
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from pydantic import Field, model_validator
from pydantic.json_schema import SkipJsonSchema as Hidden

from agent import patterns
from agent.gifts.domain import TOOLS, GiftDomain
from agent.gifts.instructions import GUIDED_INSTRUCTIONS
from agent.models.builtin.groups import plan_changes
from agent.models.builtin.listing.hearing import is_about_a_list
from agent.models.builtin.noting import brief_changes, merged, reading_of
from agent.state import State
from data.catalog.index import ANYONE
from data.phrases import phrase
from tools.contract import Arguments, ListOf, Refusal, Result, Tool, as_json
from tools.group.plan_changes import PlanChanges
from tools.shopping.ask_user import MAX_OPTIONS, Question, topics_of
from tools.shopping.context import Context
from tools.shopping.evidence import Evidence
from tools.shopping.present_gifts import FEWEST, MOST, UNSCORED, Gift, Gifts
from tools.shopping.revision import Amount, Phrase, among
from tools.shopping.search_gifts import Search, phrases_in, usual_phrases
from tools.shopping.state import MAX_QUESTIONS, Shopping
from tools.shopping.update_brief import BriefChanges, noted, revised

Run = Callable[[Any, Context], Any]
SKIPS = ("skip", "passer")
ROWS = 4  # of a search: a weak model presents every one that it reads, and a long call is more often garbled
DECIDED = "Call no tool. Tell the shopper in one sentence where their order stands."
PRESENT = "Next, call present_gifts with the best 3: an id, a short reason and a score from 0 to 1 for each."
NOTHING = f"Nothing fits. Try other words or '{ANYONE}', ask what to relax, or give_up."
DESCRIPTIONS = {
    "update_brief": "Record what the shopper said about the recipient. Leave out anything they did not say.",
    "search_gifts": "Find gifts in the catalog. Results already fit the budget, age and exclusions.",
    "present_gifts": "Show the shopper 3 to 7 gifts from the search results, best first. This is your answer.",
}


class Guided(GiftDomain):
    def facts(self, state: State) -> dict[str, Any]:
        """Without a hint, a weak model calls tools that are not on offer."""
        shopping = state.shopping
        hints = {
            "ask_about": [] if _is_behind(shopping) else shopping.missing,
            "usual_next_tool": None if shopping.cards or patterns.stage(state) else _next_tool(shopping),
            "now": DECIDED if shopping.decided else None,
        }
        facts = super().facts(state) | {"earlier_cards": None} | hints
        return {name: value for name, value in facts.items() if value}


def guide(tool: Tool[Any]) -> Tool[Any]:
    """A tool that someone has added is left as it is."""
    if tool.name not in MENU:
        return tool
    arguments, wrapper, checks = WRAPPERS.get(tool.name, (None, None, ()))
    run = (lambda given, context: wrapper(tool.run, given, context)) if wrapper else tool.run
    guided = replace(tool, useful=MENU[tool.name], checks=(*checks, *tool.checks))
    return replace(
        guided,
        run=run,
        description=DESCRIPTIONS.get(tool.name, tool.description),
        arguments=arguments or tool.arguments,
    )


# Short menus


def _is_behind(shopping: Shopping) -> bool:
    """Whether the shopper has said something that the brief does not hold yet."""
    heard, brief = merged([reading_of(said) for said in shopping.unrecorded]), shopping.brief
    return not shopping.plan and bool(
        heard.budget_max not in (None, brief.budget_max and brief.budget_max.amount)
        or heard.age not in (None, brief.age)
        or any(not among(entry, brief.avoid) for entry in heard.avoid)
        or (not brief.relationship and heard.relationship)
        or (not brief.interests and heard.interests)
    )


def _has_news(shopping: Shopping) -> bool:
    return any(said.text.lower() not in SKIPS for said in shopping.unrecorded)


def _for_the_plan(shopping: Shopping) -> dict[str, Any] | None:
    if not shopping.unrecorded:
        return None
    said = shopping.unrecorded[-1]
    return plan_changes(said, shopping.plan, bool(shopping.cards))


def _next_tool(shopping: Shopping) -> str | None:
    if _for_the_plan(shopping):
        return "plan_gifts"
    if shopping.found or shopping.plan:
        return "present_gifts" if shopping.found and shopping.found.prices else None
    return "update_brief" if _has_news(shopping) else "ask_user" if shopping.missing else "search_gifts"


def _is_about_the_list(shopping: Shopping) -> bool:
    return any(is_about_a_list(said.text) for said in shopping.unrecorded)


def _may_ask(shopping: Shopping) -> bool:
    nothing_found = shopping.found and not shopping.found.prices
    has_cause = shopping.missing or nothing_found or (shopping.cards and not shopping.decided)
    return bool(has_cause) and not _is_behind(shopping)


MENU: dict[str, Callable[[Shopping], bool]] = {
    "update_brief": lambda shopping: _has_news(shopping) and not _for_the_plan(shopping),
    "ask_user": _may_ask,
    "search_gifts": lambda shopping: not (shopping.missing or shopping.plan or _is_behind(shopping)),
    "get_gift_details": lambda shopping: bool(shopping.cards),
    "check_availability": lambda shopping: bool(shopping.cards),
    "present_gifts": lambda shopping: bool(shopping.found and shopping.found.prices),
    "create_checkout_draft": lambda shopping: bool(shopping.cards) and not shopping.decided,
    "plan_gifts": lambda shopping: bool(_for_the_plan(shopping)),
    "update_list": _is_about_the_list,
    "read_list": _is_about_the_list,
    "go_back": lambda shopping: False,
    "give_up": lambda shopping: bool(shopping.found and not shopping.found.prices),
}


# The reader's limits


class Noted(Arguments):
    relationship: Phrase | None = Field(None, description="Who the gift is for, such as mother")
    age: Amount | None = None
    budget_max: Amount | None = None
    interests: ListOf[Phrase] = Field([], description="What they like, in English")
    avoid: ListOf[Phrase] = Field([], description="What they dislike, cannot have or already own")
    rejected: ListOf[str] = Field([], description="Ids of gifts the shopper turned down")


def _note(_: Run, given: Noted, context: Context) -> Result:
    """The reader goes first. The model adds what it missed, where the shopper's words bear that out."""
    shopping = context.shopping
    heard = merged([reading_of(said) for said in shopping.unrecorded])
    brief, refused = revised(BriefChanges(**brief_changes(shopping.unrecorded, shopping.brief)), context)
    mentioned = Evidence(shopping).mentions
    added: dict[str, Any] = {
        "interests": [each for each in given.interests if mentioned([each]) and not heard.interests],
        "avoid": [each for each in given.avoid if mentioned([each]) and not among(each, brief.interests)],
        "rejected": given.rejected if shopping.cards else [],
        "relationship": None if brief.who else given.relationship,
    }
    if not (heard.language or heard.relationship or heard.age or heard.budget_max):  # not a language it knows
        added |= {"age": given.age and int(given.age), "budget_max": given.budget_max}
    if not shopping.plan or brief.who:
        so_far = replace(context, shopping=shopping.after(noted(brief, refused, context).effect))
        brief, more = revised(BriefChanges(**added), so_far)
        refused += more
    result = noted(brief, refused, context)
    missing = shopping.after(result.effect).missing
    advice = (
        f"Now call ask_user with one short question about the {missing[0]}."
        if missing
        else "Now call search_gifts."
    )
    return result.model_copy(update={"text": f"Brief: {as_json(brief.describe())} {advice}"})


def _plan(run: Run, _: Arguments, context: Context) -> Any:
    if not (changes := _for_the_plan(context.shopping)):
        raise Refusal("The shopper did not ask for gifts for several people, or for a change.", "said")
    return run(PlanChanges(**changes), context)


# The gate


class ShortSearch(Search):
    query: str = Field("", max_length=1000, description="Their interests in English, separated by commas")
    queries: Hidden[ListOf[str]] = []
    min_price: Hidden[float | None] = None


class LooseGifts(Arguments):
    gifts: ListOf[Gift] = Field(min_length=1)
    message: str = Field("", max_length=600, description="A short introduction")

    @model_validator(mode="before")
    @classmethod
    def _in_any_shape(cls, values: object) -> object:
        """A list under any name, one bare gift, or ids beside reasons. A reason may be missing."""
        if not isinstance(values, dict):
            return values
        if "id" in values:
            ids, reasons = (_listed(values.get(name)) for name in ("id", "reason"))
            gifts = [{"id": id_, "reason": why} for id_, why in zip_longest(ids, reasons[: len(ids)])]
        else:
            gifts = next((_listed(value) for value in values.values() if isinstance(value, list | dict)), [])
        gifts = [gift if isinstance(gift, dict) else {"id": gift} for gift in gifts]
        gifts = [gift | {"reason": gift.get("reason") or phrase("top_result", "en")} for gift in gifts]
        return values | {"gifts": gifts} if gifts else values


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


class LooseQuestion(Arguments):
    question: str = Field(max_length=400)
    options: ListOf[str] = Field([], description="Up to 6 short answers to tap")


def _require_current_brief(shopping: Shopping) -> None:
    if _is_behind(shopping):
        why = "The shopper said something that the brief does not hold yet. Call update_brief first."
        raise Refusal(why, "brief first")


def _search(run: Run, search: ShortSearch, context: Context) -> Result:
    shopping = context.shopping
    _require_current_brief(shopping)
    if shopping.missing:
        raise Refusal(f"Too early to search. First ask_user about: {shopping.missing[0]}.", "brief first")
    # A weak model's query may be a sentence, and its price the shopper's age; the brief says what was meant.
    meant = usual_phrases(shopping.brief) if not shopping.cards else []
    query = ", ".join(dict.fromkeys([*meant, *phrases_in(", ".join([search.query, *search.queries]))]))
    result: Result = run(
        Search(
            query=query[:1000],
            max_price=search.max_price if shopping.cards else None,
            only_new=search.only_new,
        ),
        context,
    )
    answer, kept = json.loads(result.text), ("id", "title", "price", "for", "close_to")
    gifts = [
        {name: row[name] for name in kept if name in row} for row in answer["gifts"][: shopping.count or ROWS]
    ]
    return result.model_copy(
        update={"text": as_json({"gifts": gifts, "next": PRESENT if gifts else NOTHING})}
    )


def _present(run: Run, offer: LooseGifts, context: Context) -> Any:
    """Told that one gift is too few, a weak model sends one again, so the search's next best join it."""
    shopping = context.shopping
    _require_current_brief(shopping)
    chosen = {context.product(gift.id).id for gift in offer.gifts}
    others = [each for each in (shopping.found.prices if shopping.found else ()) if each not in chosen]
    reason, short = phrase("top_result", context.language), max(0, (shopping.count or FEWEST) - len(chosen))
    added = [Gift(id=each, reason=reason, score=UNSCORED) for each in others[:short]]
    return run(Gifts(gifts=[*offer.gifts, *added][:MOST], message=offer.message), context)


def _ask(run: Run, asking: LooseQuestion, context: Context) -> Any:
    shopping = context.shopping
    if not (shopping.found or shopping.shown):
        if len(shopping.questions) >= MAX_QUESTIONS:
            why = f"You have asked {MAX_QUESTIONS} questions, which is the limit. Call search_gifts."
            raise Refusal(why, "questions")
        if topics_of(asking.question) == ("budget",) and shopping.brief.currency:
            advice = f"Ask about: {shopping.missing[0]}." if shopping.missing else "Call search_gifts."
            raise Refusal(f"The shopper already gave the budget. {advice}", "questions")
    options = [option[:60] for option in asking.options[:MAX_OPTIONS]]
    result = run(Question(question=asking.question, options=options), context)
    topics = result.effect.topics or tuple(shopping.missing[:1])  # or the gate would never open
    return result.model_copy(update={"effect": result.effect.model_copy(update={"topics": topics})})


def _order(run: Run, basket: Arguments, context: Context) -> Any:
    if context.shopping.decided:
        raise Refusal("The shopper has just decided on an order. Tell them where it stands, and stop.")
    return run(basket, context)


Wrapper = Callable[[Run, Any, Context], Any]
WRAPPERS: dict[str, tuple[type[Arguments] | None, Wrapper | None, tuple[str, ...]]] = {
    "update_brief": (Noted, _note, ()),
    "plan_gifts": (Arguments, _plan, ()),
    "search_gifts": (ShortSearch, _search, ("brief first",)),
    "present_gifts": (LooseGifts, _present, ("brief first",)),
    "ask_user": (LooseQuestion, _ask, ("questions",)),
    "create_checkout_draft": (None, _order, ()),
}
GUIDED = Guided(GUIDED_INSTRUCTIONS, TOOLS, Shopping(), facts_lead=True)
