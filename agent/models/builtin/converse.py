"""One turn of the conversation: look up and note what is needed, then answer, order or show cards."""

from agent.models.builtin.hearing import telling
from agent.models.builtin.hearing.facts import sought
from agent.models.builtin.hearing.wishes import ASKING, GOING_BACK, ORDERING, REFINING, TELLING, Heard
from agent.models.builtin.replying import asides, ordering, questions
from agent.models.builtin.replying.acknowledging import acknowledge
from agent.models.builtin.replying.presenting import present, present_again
from agent.models.builtin.replying.searching import foreseen, leaves_the_person, next_question, search, widen
from agent.models.builtin.scene import NOTING, Json, Scene
from agent.models.protocol import Message
from data.money import has_rate
from data.text import mentions

BACK_TO = {"undo": "undo", "back": "previous_cards", "back/first": "first_cards", "restart": "start_again"}
LEAVES_THE_CARDS = {"gender", "name", "quote"}


def converse(scene: Scene, heard: Heard) -> Message:
    if scene.results("search_gifts"):
        return widen(scene, heard) or present(scene, heard, _so_far(scene, heard))
    if scene.tools == ["update_brief"]:
        return scene.call("update_brief", **telling.changes(scene, heard))
    if scene.tools == ["ask_user"] and (question := next_question(scene, scene.brief)):
        return question
    if heard.doubt:
        return asides.ask_what_was_meant(scene, heard.doubt)
    if move := asides.ask_which(scene, heard) or _go_back(scene, heard):
        return move
    return _prepare(scene, heard) or _conclude(scene, heard)


def _go_back(scene: Scene, heard: Heard) -> Message | None:
    wish = heard.last(*GOING_BACK)
    if not wish or "go_back" not in scene.tools or heard.last(*ORDERING):
        return None
    if wish.act == "undo" and scene.withdrawn:
        return ordering.undo(scene)
    if not (gone_back := scene.results("go_back")):
        to = (
            "previous_budget"
            if wish.act != "restart" and mentions(wish.text, ["budget"])
            else BACK_TO[wish.act]
        )
        is_replaced = wish.act == "undo" and telling.changes(scene, heard)  # "scratch that, make it 60"
        return None if is_replaced else scene.call("go_back", to=to, quote=scene.said)
    return present_again(scene, wish, gone_back[-1]) if gone_back[-1].get("present_again") else None


def _prepare(scene: Scene, heard: Heard) -> Message | None:
    """Like a good model, it makes in one reply the calls that need not wait for each other."""
    changes = {} if scene.results(*NOTING) else telling.changes(scene, heard)
    moves = questions.look_ups(scene, heard) + [scene.call("update_brief", **changes)] * bool(changes)
    moves = [move for move in moves if move.calls[0].name in scene.tools]
    if changes and _can_go_on(scene, heard, changes) and _wants_cards(scene, heard, changes):
        moves.append(_toward_cards(scene, heard, changes))
    calls = tuple(move.calls[0] for move in moves if move.calls and move.calls[0].name in scene.tools)
    is_free = "give_up" in scene.tools  # a pattern's step takes one call
    return moves[0].model_copy(update={"calls": calls if is_free else calls[:1]}) if calls else None


def _can_go_on(scene: Scene, heard: Heard, changes: Json) -> bool:
    """Someone new may be remembered, and a currency refused, so it waits to see."""
    is_new = "relationship" in changes and not changes.get("same_person")
    if "name" in changes or (is_new and scene.known_people):
        return False
    may_be_known = is_new and ("interests" not in changes or next_question(scene, foreseen(scene, changes)))
    return not (may_be_known or heard.last("like")) and has_rate(changes.get("currency") or "USD")


def _conclude(scene: Scene, heard: Heard) -> Message:
    changes, lines = scene.noted, _so_far(scene, heard)
    if (currency := changes.get("currency")) and currency != scene.brief.currency and not has_rate(currency):
        return scene.ask(scene.words("no_rate", currency=currency), scene.words("chips_budget"))
    if move := ordering.order(scene, heard, lines):
        return move
    if _wants_cards(scene, heard, changes):
        move = _toward_cards(scene, heard, {})
        if move.calls and move.calls[0].name in scene.tools:
            is_cleared = heard.last("restart") and move.calls[0].name == "ask_user"
            return move.model_copy(update={"text": scene.words("cleared")}) if is_cleared else move
    return asides.reply(scene, heard, lines)


def _so_far(scene: Scene, heard: Heard) -> list[str]:
    return [line for line in (*questions.answers(scene, heard), acknowledge(scene)) if line]


def _wants_cards(scene: Scene, heard: Heard, changes: Json) -> bool:
    if heard.last(*ORDERING, "note", "cancel") and scene.as_it_was and not heard.last(*REFINING, "find"):
        return False
    if heard.last("choose", "add") and scene.as_it_was:
        return False
    if heard.last("person/next") and scene.as_it_was and not {"relationship", "name"} & changes.keys():
        return False
    if (
        scene.by_hand
        or changes.keys() - LEAVES_THE_CARDS
        or heard.last(*REFINING, *GOING_BACK)
        or sought(heard)
    ):
        return True
    is_answer = scene.facts.get("answering") and not heard.last(
        "foreign", "offtopic", "help", "thanks", *ASKING
    )
    return not scene.cards and bool(heard.last(*TELLING, "hello") or is_answer or "name" in changes)


def _toward_cards(scene: Scene, heard: Heard, changes: Json) -> Message:
    """`changes` are those that are being noted in the same reply."""
    brief = foreseen(scene, changes)
    is_asked_for = sought(heard) and (brief.currency or brief.no_limit or not brief.who)
    is_new = leaves_the_person(scene, changes)
    question = None if is_asked_for or heard.last("surprise") else next_question(scene, brief, is_new)
    return question or scene.call("search_gifts", **search(scene, heard, brief, changes))
