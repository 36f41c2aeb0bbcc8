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
from agent.models.builtin.plan_words import read_changes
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
    if who := _next_of_the_plan(scene, heard) or _last_one_named(scene, heard):
        told = read(scene.said)
        tastes = {"interests": (*told.interests, *heard.pastimes), "avoid": told.avoid, "age": told.age}
        return scene.call("update_brief", name=who, **tastes, quote=scene.said)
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
    if written and written[-1].arguments.get("shortlist"):
        return scene.tell(scene.words("list_on_the_shortlist"))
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


def _next_of_the_plan(scene: Scene, heard: Heard) -> str | None:
    """ "Let's do Priya first". Once a plan has gifts, the same words ask for a swap."""
    plan, wish = scene.plan, heard.last("person/next")
    if not plan or scene.since or heard.last("list"):
        return None
    people = everyone_in(scene.said, scene.known_names)
    if len({each.who for each in people}) != 1:
        return None
    if wish and scene.facts.get("lists") and turns_to_someone_known(scene):
        return people[0].who
    parts = [] if plan.agreed or read(scene.said).budget_max else plan.called(people[0].who)
    is_asked = wish or cued(scene.said, "turning")
    is_asked = is_asked or (cued(scene.said, "wanting") and not read_changes(plan, scene.unanswered[-1]))
    return parts[0].name if len(parts) == 1 and is_asked else None


def _last_one_named(scene: Scene, heard: Heard) -> str | None:
    """ "Any ideas for him?", straight after the list was told something of him."""
    if scene.since or not has_pronoun(scene.said) or everyone_in(scene.said, scene.known_names):
        return None
    is_asked = cued(scene.said, "wanting") or heard.last("person/next")
    is_told = heard.last("tell") and read(scene.said).interests and not heard.last("list")
    if not (is_asked or is_told) or (scene.brief.who and not scene.last_list_change):
        return None
    return next((each.who for each in people_meant(scene, scene.said) if each.who != scene.brief.who), None)
