"""Which parts of a message are about the gift list. Nothing is kept unless it plainly asks for that."""

from dataclasses import replace

from agent.models.builtin.hearing.wishes import ASIDES, ORDERING, Wish
from agent.models.builtin.listing.hearing import cued, gifts_in, sums_in
from agent.models.builtin.listing.naming import Someone, everyone_in
from agent.models.builtin.reader import read
from agent.models.builtin.scene import Scene

PLAINLY, NEVER = 3.0, 0.0
ON_THEIR_OWN = ("list/show", "list/spent", "list/next", "person/next")


def list_weight(act: str, scene: Scene) -> float:
    """What the scene says for or against one of the list's acts."""
    text, has_lists = scene.said, bool(scene.facts.get("lists") or scene.plan or scene.set_aside)
    is_kept, is_named = (
        cued(text, "keep"),
        any(person.name for person in everyone_in(text, scene.known_names)),
    )
    if act == "list/save" and not (scene.cards or gifts_in(text)):
        return NEVER
    if cued(text, "their_list") and not cued(text, "add") and act in ("list/add", "list/note"):
        return NEVER
    if cued(text, "list") or (act == "list/save" and is_kept and scene.cards):
        return PLAINLY
    if scene.plan and act in ("list/add", "list/budget", "list/remove", "list/note") and not is_kept:
        return NEVER  # the plan takes those, and passes them on to its list
    if act == "list/add" and is_named and (is_kept or cued(text, "add")):
        return PLAINLY
    if act in ("list/show", "list/history") and not (has_lists or scene.cards):
        return 0.05  # to say that there is none
    if act in ("list/show", "list/spent", "list/next", "list/add", "list/move", "list/save"):
        return 1 if has_lists else NEVER
    if (
        act in ("list/note", "list/budget", "list/remove", "list/reopen")
        and scene.cards
        and not (scene.known_people or is_kept or (scene.set_aside and is_named))
    ):
        return NEVER  # "he's a medium" and "make it 50" are about the gifts on show
    is_planned = scene.set_aside or (scene.plan and any(scene.plan.called(p.who) for p in everyone_in(text)))
    is_in_hand = is_planned or scene.brief.remembered or (has_lists and not scene.brief.who)
    return (
        1
        if scene.known_people or is_in_hand or (has_lists and is_named) or (is_kept and act == "list/note")
        else NEVER
    )


def turns_to_someone_known(scene: Scene) -> bool:
    others = [each for each in everyone_in(scene.said, scene.known_names) if each.who != scene.brief.who]
    return bool((scene.known_people or scene.set_aside) and len(others) == 1 and cued(scene.said, "wanting"))


def about_the_list(scene: Scene, parts: list[Wish], whole: Wish) -> list[Wish] | None:
    """Commas cut "Priya, a friend, $40" to pieces, so what is not plainly a second request goes back together."""
    if instead := _meant_of_the_list(scene, parts):
        return [replace(whole, act=instead, odds=1)]
    sure = [part for part in parts if part.family == "list" and part.odds > 0.5]
    is_pasted = (
        (cued(scene.said, "list") or cued(scene.said, "keeping_track"))
        and len(everyone_in(scene.said, scene.known_names)) > 1
        and (whole.act in ("tell", "group") or any(p.act == "list/add" for p in sure))
    )
    if is_pasted and whole.family != "list":
        return [replace(whole, act="list/add", odds=1)]
    if not (sure or (whole.family == "list" and whole.odds > 0.4)):
        return None
    main = (
        whole.act
        if whole.family == "list" and (whole.act in [p.act for p in sure] or not sure)
        else sure[0].act
    )
    wishes: list[Wish] = []
    for part in parts:
        is_apart = (
            part.own_odds > 0.7
            and part.act != main
            and (
                part.act in ON_THEIR_OWN
                or (part in sure and main != "list/add" and everyone_in(part.text, scene.known_names))
            )
        )
        is_apart = is_apart and not (part.act == "person/next" and main == "list/add")
        if (
            wishes
            and (wishes[-1].act == main or (part.family != "list" and wishes[-1].family == "list"))
            and not is_apart
        ):
            wishes[-1] = replace(wishes[-1], text=wishes[-1].text + part.text)
        else:
            wishes.append(replace(part, act=part.act if is_apart else main, odds=1))
    return [replace(each, act="list/next") if _is_next(each, scene) else each for each in wishes]


def _meant_of_the_list(scene: Scene, parts: list[Wish]) -> str | None:
    """The same words mean something else once there is a list, or someone to remember."""
    acts = {part.act for part in parts if part.family not in ASIDES or part.act == "remember"}
    if acts == {"remember"} and scene.brief.who:
        return "list/note"
    if (
        (acts & {*ORDERING} or any(each.by == "place" for part in parts for each in part.pointers))
        and (scene.brief.remembered or scene.set_aside)
        and cued(scene.said, "hold")
        and not cued(scene.said, "buy")
    ):
        return "list/save"
    if acts and acts <= {"cancel", "undo"} and scene.last_list_change:
        return "undo"
    if not (scene.facts.get("lists") or scene.set_aside) or (
        acts & {*ORDERING} and any(part.pointers for part in parts)
    ):
        return None
    if acts & {"left", "total"} and not (scene.withdrawn or any(part.pointers for part in parts)):
        return "list/spent" if scene.brief.remembered or not scene.cards else None
    if acts == {"person/next"} and all(_is_next(part, scene) for part in parts if part.act in acts):
        return "list/next"
    people = everyone_in(scene.said, scene.known_names)
    is_stated = "?" not in scene.said and not (cued(scene.said, "wanting") or scene.plan)
    if not is_stated:
        is_for_cards = turns_to_someone_known(scene) and not any(act.startswith("list/") for act in acts)
        return "person/next" if is_for_cards and not (scene.plan or any(p.pointers for p in parts)) else None
    if sums := sums_in(scene.said, people, may_be_ages=False)[0]:
        return _of_an_amount(scene, acts, people) if len(sums) == 1 and sums[0].value >= 5 else None
    if scene.known_people and cued(scene.said, "last_year") and cued(scene.said, "gave"):
        return "list/given"
    return (
        "list/remove"
        if scene.known_people and cued(scene.said, "off") and not read(scene.said).avoid
        else None
    )


def _of_an_amount(scene: Scene, acts: set[str], people: list[Someone]) -> str | None:
    """A sum of money, said while there is a list: what was paid, someone's budget, or everyone's."""
    text, is_bare = scene.said, all(act.partition("/")[0] in ("budget", "tell", "person") for act in acts)
    if cued(text, "not_yet") and "list/bought" in acts:
        return "list/budget"
    if not people:
        was_bought = any(each.get("status") == "bought" for each in scene.last_list_change.get("people", ()))
        if cued(text, "everyone") or (
            cued(text, "total") and (scene.brief.remembered or not scene.brief.who)
        ):
            return "list/budget" if not cued(text, "paid") else None
        is_a_correction = cued(text, "paid") or (is_bare and not read(text).interests)
        return "list/bought" if was_bought and is_a_correction else None
    if len(people) > 1 or people[0].who == scene.brief.who:
        return None
    if "list/spent" in acts and scene.known_people:
        return "list/bought"  # "spent 40 on a scarf for Dad"
    if (
        is_bare
        and cued(text, "also")
        and not scene.known_people
        and (scene.brief.remembered or not scene.brief.who)
    ):
        return "list/add"
    return "list/budget" if is_bare and scene.known_people and not read(text).interests else None


def _is_next(wish: Wish, scene: Scene) -> bool:
    return wish.act == "person/next" and not everyone_in(wish.text, scene.known_names)
