"""go_back: return to an earlier brief or to earlier cards, or start again."""

from typing import Literal

from pydantic import Field

from tools.contract import Arguments, Refusal, Result, Tool, as_json
from tools.lists.update_list import Undoing, undo_list_change
from tools.shopping.brief import BUDGET, Brief
from tools.shopping.changes import Change, changes_between
from tools.shopping.context import Context
from tools.shopping.effects import BriefUpdated
from tools.shopping.evidence import Evidence
from tools.shopping.fit import misfit
from tools.shopping.revision import Quote
from tools.shopping.state import Shopping, View
from tools.shopping.update_brief import no_longer_fitting

AMOUNTS = (*BUDGET, "no_limit")
# Asking for earlier cards takes back what was wished of the gifts, and nothing that was told of the person.
WISHES = (*AMOUNTS, "kind", "feel", "rejected")


class Back(Arguments):
    to: Literal["undo", "previous_budget", "previous_cards", "first_cards", "start_again"] = Field(
        description="undo takes back the last change"
    )
    quote: Quote = None


def go_back(back: Back, context: Context) -> Result:
    shopping = context.shopping
    if not Evidence(shopping, back.quote).quotes(len(shopping.said) - 1):
        raise Refusal("Going back can loosen limits, so it needs a quote from the latest message.", "said")
    if back.to == "undo" and shopping.last_list_change:
        return undo_list_change(Undoing(key=shopping.last_list_change), context)
    if back.to == "start_again":
        gone = dict.fromkeys((card.product.id for card in shopping.cards), "was cleared")
        change = Change(text=context.say("change_cleared"), loosens=bool(shopping.limits()))
        effect = BriefUpdated(brief=Brief(), withdrawn=gone, changes=(change,), back_to=0)
        return Result(text=as_json({"brief": {}}), note=change.text, effect=effect)

    place = _place(back.to, shopping)
    view = shopping.views[place]
    brief = view.brief if back.to == "undo" else _with_wishes(shopping.brief, view, context)
    if back.to == "previous_budget":
        brief = _taking(shopping.brief, view, AMOUNTS)
    effect = BriefUpdated(
        brief=brief,
        withdrawn=no_longer_fitting(shopping.cards, brief, context.today),
        changes=tuple(changes_between(shopping.brief, brief, context.language)),
        back_to=place + 1,
    )
    ids = [card.product.id for card in view.cards if not misfit(card.product, brief, context.today)]
    answer = {"brief": brief.describe(), "present_again": ids, "no_longer_fit": len(view.cards) - len(ids)}
    return Result(text=as_json(answer), note=brief.in_words(context.language), effect=effect)


def _place(to: str, shopping: Shopping) -> int:
    def will_do(view: View) -> bool:
        if to == "undo":
            return (view.brief, view.cards) != (shopping.brief, shopping.cards)
        if to == "previous_budget":
            return (
                view.brief.who == shopping.brief.who
                and _taking(shopping.brief, view, AMOUNTS) != shopping.brief
            )
        return view.brief.who == shopping.brief.who and view.cards not in ((), shopping.cards)

    places = [place for place, view in enumerate(shopping.views) if will_do(view)]
    if not places or shopping.plan:
        raise Refusal("There is nothing earlier to go back to.", nothing_earlier=True)
    return places[0 if to == "first_cards" else -1]


def _taking(brief: Brief, view: View, names: tuple[str, ...]) -> Brief:
    return brief.model_copy(update={name: getattr(view.brief, name) for name in names})


def _with_wishes(brief: Brief, view: View, context: Context) -> Brief:
    """The budget goes back only if the cards need it to."""
    back, same_budget = _taking(brief, view, WISHES), _taking(brief, view, WISHES[len(AMOUNTS) :])
    lost = [len(no_longer_fitting(view.cards, each, context.today)) for each in (back, same_budget)]
    return back if lost[0] < lost[1] else same_budget


GO_BACK = Tool(
    name="go_back",
    description="Return to an earlier brief or earlier cards. Then present the ids that it gives.",
    arguments=Back,
    run=go_back,
    doing="Going back",
    checks=("said",),
)
