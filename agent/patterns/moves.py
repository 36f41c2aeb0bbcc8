"""The moves that patterns are made of. Each model stage is tried once a run, so every pattern ends."""

from typing import Any

from agent.events import CodeChose, Move, Stage, Stopped
from agent.models.builtin.noting import brief_changes, shoppers_language
from agent.models.protocol import Call, Message
from agent.state import State
from data.phrases import phrase
from data.text import content_hash
from tools.checkout.create_checkout_draft import CHECKOUT as CHECKOUT
from tools.contract import as_json
from tools.shopping.effects import Drafted, Found
from tools.shopping.present_gifts import MOST, USUAL_COUNT
from tools.shopping.search_gifts import in_turn, usual_phrases

LOOK_UPS = ("get_gift_details", "check_availability")


def ask(state: State, stage: Stage) -> Stage | None:
    """None once the model has had its turn at this stage."""
    return None if stage.name in state.run.stages else stage


def call(state: State, tool: str, /, **arguments: object) -> CodeChose:
    return call_each(state, tool, [arguments])


def call_each(state: State, tool: str, arguments: list[dict[str, object]]) -> CodeChose:
    calls = tuple(
        Call(
            id=content_hash(f"{state.sequence} {place}")[:9],
            name=tool,
            arguments=as_json({name: value for name, value in given.items() if value or name == "age"}),
        )
        for place, given in enumerate(arguments)
    )
    return CodeChose(message=Message(role="assistant", calls=calls))


def say(text: str) -> CodeChose:
    return CodeChose(message=Message(role="assistant", text=text))


def words(state: State, key: str, **values: object) -> Any:
    return phrase(key, shoppers_language(state.shopping), **values)


def fail(state: State) -> Stopped:
    """A tool's error is written for a model, so it is no answer for the shopper."""
    return Stopped(reason="gave_up", text=words(state, "step_failed"))


def ending(state: State) -> Move | None:
    """What ends a run in any pattern: an order was settled, or a call that code chose has failed."""
    for done in state.run.done:
        result = done.result
        if done.call.name == CHECKOUT and state.shopping.decided:
            return say(words(state, "drafted" if isinstance(result.effect, Drafted) else "rejected"))
        if done.call.name == CHECKOUT and result.error and not result.says:
            is_about_the_goods = result.refused_by == "stock"
            return say(words(state, "not_drafted", why=result.note)) if is_about_the_goods else fail(state)
        if result.error and result.says and not state.shopping.unrecorded:  # approved, but no longer there
            return say(words(state, "rejected"))
        if result.error and done.by_code and not result.says:
            return fail(state)
    return None


def note_by_rules(state: State, tool: str = "update_brief") -> CodeChose:
    return call(state, tool, **brief_changes(state.shopping.unrecorded, state.shopping.brief))


def ask_by_rote(state: State) -> CodeChose:
    topic = state.shopping.missing[0]
    return call(
        state, "ask_user", question=words(state, f"ask_{topic}"), options=words(state, f"chips_{topic}")
    )


def usual_query(state: State) -> str:
    return ", ".join(usual_phrases(state.shopping.brief))


def found(state: State) -> list[str]:
    """The ids that this run's searches returned, the best of each first."""
    effects = [done.result.effect for done in state.run.succeeded("search_gifts")]
    return list(dict.fromkeys(in_turn([list(each.prices) for each in effects if isinstance(each, Found)])))


def present_by_rank(state: State) -> CodeChose:
    """The search's own order, with no word on why."""
    if not (ids := found(state)):
        relax = words(state, "relax", ways=words(state, "relax_interests"))
        return call(state, "give_up", reason=f"{words(state, 'nothing')} {relax}")
    gifts = [
        {"id": id_, "reason": words(state, "top_result"), "score": round(0.8 - 0.05 * place, 2)}
        for place, id_ in enumerate(ids[: min(state.shopping.count or USUAL_COUNT, MOST)])
    ]
    return call(state, "present_gifts", gifts=gifts, message=words(state, "intro"))
