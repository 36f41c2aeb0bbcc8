"""Puts what read_list returned into words."""

from agent.models.builtin.hearing.wishes import Wish
from agent.models.builtin.listing.hearing import (
    cued,
)
from agent.models.builtin.scene import Json, Scene
from agent.models.protocol import Message


def relay(scene: Scene, wish: Wish | None, answer: Json) -> Message:
    act = wish.act if wish else "list/about"
    if who := answer.get("who"):
        return scene.tell(
            _history(scene, who, answer) if act == "list/history" else _portrait(scene, who, answer)
        )
    if act == "list/next" and answer.get("next"):
        return scene.call("update_brief", name=answer["next"], quote=scene.said)
    coming = [f"{each}." for each in answer.get("coming_up", ())] if cued(scene.said, "birthday") else []
    planned = [part.name for part in scene.plan.parts] if scene.plan else scene.set_aside
    if answer.get("no_list") and planned:
        later = planned[planned.index(scene.brief.who) + 1 :] if scene.brief.who in planned else planned
        if act == "list/next" and later and not (scene.plan and scene.plan.agreed):
            return scene.call("update_brief", name=later[0], quote=scene.said)
        return scene.tell(scene.words("list_only_a_plan", names=[*map(scene.term, planned)]))
    if answer.get("no_list"):
        return scene.tell(" ".join(coming) or scene.words("list_none"))
    bought = [scene.words("list_bought", gifts=answer["bought"])] if answer.get("bought") else []
    lines = {
        "list/spent": [answer["standing"], *bought],
        "list/next": [scene.words("list_nobody_next"), answer["left"]],
    }.get(act, [answer["left"], answer["standing"]])
    return scene.tell(
        "\n".join([*coming, *lines, *filter(None, [answer.get("warning")]), *answer.get("other_lists", ())])
    )


def _history(scene: Scene, who: str, answer: Json) -> str:
    gifts, year = (
        answer.get("past_gifts", []),
        scene.today.year - 1 if cued(scene.said, "last_year") else None,
    )
    if not gifts:
        return str(scene.words("list_no_history", who=who))
    then = [each["gift"] for each in gifts if year in (None, each["year"])]
    return str(
        scene.words(
            "list_history" if then else "list_history_other",
            who=who,
            year=str(year),
            gifts=then or [each["gift"] for each in gifts],
        )
    )


def _portrait(scene: Scene, who: str, answer: Json) -> str:
    past = [
        scene.words("list_past", gift=each["gift"])
        for each in answer.get("past_gifts", ())
        if not any(each["gift"].partition(" (")[0] in on for on in answer.get("lists", ()))
    ]
    return f"{scene.words('change', label=who, value='; '.join([*filter(None, [answer.get('known')]), *answer.get('lists', ()), *past]))}."
