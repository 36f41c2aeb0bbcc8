"""The planner's moves for several people, and where a pattern offers it tools of the pattern's own."""

from collections import Counter

from agent.models.builtin.groups import new_group, plan_changes, shares_fit
from agent.models.builtin.hearing.telling import changes
from agent.models.builtin.hearing.wishes import REFINING, TELLING, Heard
from agent.models.builtin.noting import brief_changes
from agent.models.builtin.plan_words import leaves
from agent.models.builtin.replying import questions
from agent.models.builtin.replying.reasons import reason_for
from agent.models.builtin.replying.searching import foreseen, search
from agent.models.builtin.scene import Json, Scene
from agent.models.protocol import Message
from tools.group.plan import MAX_PEOPLE, Plan
from tools.shopping.brief import Brief
from tools.shopping.plan_searches import MAX_SEARCHES


def staged(scene: Scene, heard: Heard) -> Message | None:
    if scene.plan and "choose_gifts" in scene.tools:
        return _choose_gifts(scene, scene.plan)
    if "plan_gifts" in scene.tools and scene.unanswered and not scene.since and (move := _plan_gifts(scene)):
        return move
    if scene.plan:
        return _beside_a_plan(scene, scene.plan, heard)
    if "plan_searches" in scene.tools and (not scene.cards or heard.last(*TELLING, *REFINING)):
        return _plan_searches(scene, heard)
    return None


def _beside_a_plan(scene: Scene, plan: Plan, heard: Heard) -> Message:
    if scene.unanswered and not scene.since and leaves(plan, scene.unanswered[-1]):
        return scene.call("update_brief", **brief_changes(scene.unanswered, Brief()))
    if look_ups := questions.look_ups(scene, heard):
        return look_ups[0]
    answers = "\n\n".join(questions.answers(scene, heard))
    return scene.tell(answers or scene.words("plan_next" if scene.by_hand else "plan_help"))


def _plan_gifts(scene: Scene) -> Message | None:
    said, has_cards = scene.unanswered[-1], bool(scene.cards)
    group = new_group(said, scene.plan, has_cards)
    if group and group.size > MAX_PEOPLE:
        return scene.say(scene.words("plan_too_many", most=MAX_PEOPLE, count=group.size))
    if not (asked := plan_changes(said, scene.plan, has_cards)):
        return None
    saying = (
        scene.words("plan_split_instead")
        if group and not shares_fit(group) and not any("share" in each for each in asked.get("people", ()))
        else ""
    )
    if scene.withdrawn and asked.keys() == {"go_ahead", "quote"}:
        saying = scene.words("press_approve")
    return scene.call("plan_gifts", saying, **asked)


def _choose_gifts(scene: Scene, plan: Plan) -> Message:
    """Those with the fewest results choose first."""
    briefs = {part.name: part.brief for part in plan.parts if not part.gift}
    results = {found["who"]: found["gifts"] for found in scene.results("search_for")}
    gifts: dict[str, Json] = {}
    used: Counter[str] = Counter()
    for who in sorted((who for who in briefs if who in results), key=lambda who: len(results[who])):
        if row := next((row for row in results[who] if row["id"] not in gifts), None):
            reason = reason_for(scene, briefs[who], row, used)
            gifts[row["id"]] = {"who": who, "id": row["id"], "reason": reason}
    return scene.call("choose_gifts", gifts=list(gifts.values()))


def _plan_searches(scene: Scene, heard: Heard) -> Message:
    """The agent's first two calls, written down in advance, with one search for each interest."""
    noted = changes(scene, heard)
    wanted = search(scene, heard, foreseen(scene, noted), noted)
    searches = wanted["query"].split(", ")[-MAX_SEARCHES:]
    return scene.call(
        "plan_searches",
        **noted,
        searches=searches,
        max_price=wanted["max_price"],
        only_new=wanted["only_new"],
    )
