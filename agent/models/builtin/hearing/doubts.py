"""The classifier sees only words. This is what the rest of the scene says against each act."""

from collections.abc import Iterator

from agent.models.builtin.hearing.pointing import Pointer, lone_digits
from agent.models.builtin.hearing.wishes import ASIDES, CONTRARY, OF_A_CARD, ORDERING
from agent.models.builtin.listing.weighing import list_weight, turns_to_someone_known
from agent.models.builtin.noting import reading_of
from agent.models.builtin.reader import numbers
from agent.models.builtin.reader.message import Message
from agent.models.builtin.scene import Scene
from data.text import mentions, word_list
from data.vocabulary import BOTH, cue, fold
from tools.shopping.revision import among
from tools.shopping.state import Said

Doubt = tuple[tuple[str, ...], object]  # of these acts or families, where this holds
FOR_A_DOUBT, WITH_NO_CARDS = 0.2, 0.1
NEED_CARDS = (*OF_A_CARD, "more", "none", "cancel", "lift", "back")


def weighed(odds: dict[str, float], said: Said, found: list[Pointer], scene: Scene) -> dict[str, float]:
    reading = reading_of(said)
    doubts = (
        *_of_the_state(found, scene),
        *_of_the_words(said, found, scene),
        *_of_the_reading(said, found, scene),
    )
    doubted = [name for names, holds in doubts if holds for name in names]
    is_telling = reading.relationship or reading.budget_max or said.answering
    is_turning = turns_to_someone_known(scene)
    has_the_tools = "update_list" in scene.tools
    has_a_note = cue(BOTH, "gift_note").search(fold(said.text))

    def weight(act: str) -> float:
        family = act.partition("/")[0]
        if family == "list":
            return list_weight(act, scene) if has_the_tools else 0
        if act == "person/next" and is_turning:
            return FOR_A_DOUBT**-2
        if family in NEED_CARDS and not scene.as_it_was:
            return WITH_NO_CARDS**2 if is_telling else WITH_NO_CARDS
        count = sum(name in (act, family) for name in doubted) + bool(has_a_note and family != "note")
        return FOR_A_DOUBT**count

    return {act: share * weight(act) for act, share in odds.items()}


def _of_the_state(found: list[Pointer], scene: Scene) -> Iterator[Doubt]:
    names_a_card = any(pointer.by != "word" for pointer in found)
    yield ("back",), not scene.earlier_cards
    yield ("lift",), not (scene.brief.avoid or scene.brief.kind)
    yield ("note",), not scene.as_it_was
    yield ("skip", "none", "restart"), scene.withdrawn
    yield ("note/change", "note/remove"), not (scene.withdrawn or scene.replies)
    yield ("remove",), not (scene.withdrawn or names_a_card)
    yield ("quantity", "cancel", "note/change", "note/remove"), names_a_card and not scene.withdrawn
    yield ("chatter", "offtopic", "more", "none", "tell", "find", "back"), any(p.by == "place" for p in found)


def _of_the_words(said: Said, found: list[Pointer], scene: Scene) -> Iterator[Doubt]:
    text, words, message = said.text, word_list("pointing"), Message(said.text)
    is_question = "?" in text or mentions(" ".join(text.split()[:3]), words["questioning"])
    asks_to_have = mentions(text, words["may_i"])
    yield ORDERING, "?" in text and not asks_to_have
    yield ("ask",), asks_to_have and any(pointer.by != "word" for pointer in found)
    yield ("ask", "compare", "why"), not (found or is_question)
    yield ("choose", "add", "like"), not (found or scene.in_focus or lone_digits(text, scene.cards))
    yield ("person",), any(message.before(each.start, "their") for each in message.mentions("relations"))

    has_an_amount = any(number.currency for number in numbers(text))
    is_about_money = mentions(text, words["money"]) or said.answering == "budget"
    yield ("budget",), is_question and mentions(text, words["asking"])
    yield ("budget/plus", "budget/minus", "budget/each"), not numbers(text)
    yield ("budget/half", "budget/double", "quantity", "recap"), has_an_amount
    yield ("budget/each",), not (is_about_money or has_an_amount or message.has("apiece"))
    yield ("budget/none",), not (is_about_money or reading_of(said).no_limit)


def _of_the_reading(said: Said, found: list[Pointer], scene: Scene) -> Iterator[Doubt]:
    reading = reading_of(said)
    named, names_a_card = (*reading.avoid, *reading.interests), any(pointer.by != "word" for pointer in found)
    yield ORDERING, reading.interests and not found
    yield ASIDES, reading.interests and len(said.text.split()) <= 3
    yield ("chatter", "offtopic", "hello"), reading.budget_max and reading.currency
    yield ("person/correct",), not (reading.relationship or reading.age or reading.gender)
    yield ("exclude",), named and all(among(each, scene.brief.avoid) for each in named)  # that is no news
    yield ("kind", "feel", "find", "ask"), reading.avoid and not (names_a_card or "?" in said.text)
    for kind, contrary in CONTRARY.items():
        yield (f"kind/{kind}",), any(among(entry, contrary) for entry in reading.avoid)
