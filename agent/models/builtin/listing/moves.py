"""The planner's next move for the gift list."""

from agent.models.builtin.hearing.wishes import Heard
from agent.models.builtin.listing.hearing import (
    cued,
    list_named,
)
from agent.models.builtin.listing.namesakes import answer_which_person, ask_which_person, was_asked_which
from agent.models.builtin.listing.naming import everyone_in
from agent.models.builtin.listing.relaying import relay
from agent.models.builtin.listing.weighing import turns_to_someone_known
from agent.models.builtin.listing.writing import TOOLS, has_pronoun, people_meant, write
from agent.models.builtin.reader import read
from agent.models.builtin.scene import Scene
from agent.models.protocol import Message

READING = ("list/show", "list/spent", "list/next", "list/history", "list/about")


def listed(scene: Scene, heard: Heard) -> Message | None:
    """First the changes, then the question. None once the rest of the message is for the usual moves."""
    if "update_list" not in scene.tools:
        return None
    if move := ask_which_person(scene) or answer_which_person(scene):
        return move
    if _wants_them_all(scene, heard):
        return scene.call(
            "plan_gifts", from_list=list_named(scene.said) or "current", go_ahead=True, quote=scene.said
        )
    if (
        scene.plan
        and scene.facts.get("lists")
        and heard.last("person/next")
        and not scene.since
        and turns_to_someone_known(scene)
    ):
        (person,) = [
            each for each in everyone_in(scene.said, scene.known_names) if each.who != scene.brief.who
        ]
        return scene.call(
            "update_brief", name=person.who, interests=read(scene.said).interests, quote=scene.said
        )
    if _is_for_the_last_one_named(scene):
        who = people_meant(scene, scene.said)[0].who
        return scene.call("update_brief", name=who, interests=read(scene.said).interests, quote=scene.said)
    writes = [wish for wish in heard.all("list") if wish.act not in READING]
    reads, written = heard.last(*READING), [done for done in scene.since if done.call.name == "update_list"]
    if refused := next(
        (done.error for done in scene.since if done.call.name in (*TOOLS, "undo_list_change") and done.error),
        None,
    ):
        return scene.tell(refused)
    if len(written) < len(writes) and not was_asked_which(scene):
        return write(scene, writes[len(written)])
    if reads and not scene.results("read_list"):
        asked_of = people_meant(scene, reads.text)[:1] if reads.act in ("list/history", "list/about") else []
        return (
            scene.call("read_list", who=asked_of[0].who if asked_of else None, list=list_named(reads.text))
            if asked_of or reads.act not in ("list/history", "list/about")
            else scene.tell(scene.words("list_who"))
        )
    if scene.results("update_brief", "plan_gifts") or heard.last("person/next"):
        return None
    if answers := scene.results("read_list"):
        return relay(scene, reads, answers[-1])
    if written:
        is_first = any(wish.act == "list/add" for wish in writes) and not scene.brief.who and not scene.plan
        lines = [
            written[-1].data.get("standing") or scene.words("list_kept"),
            *[scene.words("list_hint")] * is_first,
        ]
        return (scene.tell if scene.brief.who else scene.say)(" ".join(lines))
    return None


def _wants_them_all(scene: Scene, heard: Heard) -> bool:
    """ "Find gifts for everyone who is left"."""
    is_asked = (
        cued(scene.said, "everyone")
        and cued(scene.said, "find")
        and not everyone_in(scene.said, scene.known_names)
    )
    return bool(
        is_asked
        and scene.facts.get("lists")
        and not (scene.plan or scene.since or heard.last("list/bought", "list/given"))
    )


def _is_for_the_last_one_named(scene: Scene) -> bool:
    """ "Any ideas for him?", straight after he was put on the list."""
    is_asked = (
        cued(scene.said, "wanting")
        and has_pronoun(scene.said)
        and not everyone_in(scene.said, scene.known_names)
    )
    return bool(is_asked and not (scene.since or scene.brief.who) and people_meant(scene, scene.said))
