"""The planner's moves for several people, and where a pattern offers it tools of the pattern's own."""

from agent.models.builtin.answers import answer, tell
from agent.models.builtin.groups import new_group, plan_changes, shares_fit
from agent.models.builtin.plan_words import leaves
from agent.models.builtin.scene import Json, Scene
from agent.models.builtin.shop import noted, reason_for, search, shop
from agent.models.builtin.wishes import Wish
from agent.models.protocol import Message
from tools.group.plan import MAX_PEOPLE, Plan
from tools.shopping.plan_searches import MAX_SEARCHES


def staged(scene: Scene, wish: Wish) -> Message | None:
    if scene.plan and "choose_gifts" in scene.tools:
        return _choose_gifts(scene, scene.plan)
    if "plan_gifts" in scene.tools and scene.unanswered and not scene.since and (move := _plan_gifts(scene)):
        return move
    if scene.plan:
        if scene.unanswered and not scene.since and leaves(scene.plan, scene.unanswered[-1]):
            return shop(scene, Wish("shop", wish.reading))
        if scene.cards and wish.kind in ("compare", "details", "arrival"):
            return answer(scene, wish)
        return tell(scene, scene.words("plan_next" if scene.edited else "plan_help"))
    if "plan_searches" in scene.tools:
        return (answer(scene, wish) if scene.cards else None) or _plan_searches(scene, wish)
    return None


def _plan_gifts(scene: Scene) -> Message | None:
    said, has_cards = scene.unanswered[-1], bool(scene.cards)
    group = new_group(said, scene.plan, has_cards)
    if group and group.size > MAX_PEOPLE:
        return scene.say(scene.words("plan_too_many", most=MAX_PEOPLE, count=group.size))
    if not (changes := plan_changes(said, scene.plan, has_cards)):
        return None
    saying = scene.words("plan_split_instead") if group and not shares_fit(group) else ""
    if scene.withdrawn and changes.keys() == {"go_ahead", "quote"}:
        saying = scene.words("press_approve")
    return scene.call("plan_gifts", saying, **changes)


def _choose_gifts(scene: Scene, plan: Plan) -> Message:
    """Those with the fewest results choose first."""
    briefs = {part.name: part.brief for part in plan.parts if not part.gift}
    results = {found["who"]: found["gifts"] for found in scene.results("search_for")}
    gifts: dict[str, Json] = {}
    for who in sorted((who for who in briefs if who in results), key=lambda who: len(results[who])):
        if row := next((row for row in results[who] if row["id"] not in gifts), None):
            reason = reason_for(scene, briefs[who], row, len(gifts))
            gifts[row["id"]] = {"who": who, "id": row["id"], "reason": reason}
    return scene.call("choose_gifts", gifts=list(gifts.values()))


def _plan_searches(scene: Scene, wish: Wish) -> Message:
    """The agent's first two calls, written down in advance, with one search for each interest."""
    changes, limits = noted(scene, wish), search(scene, wish, scene.brief)
    query = limits.pop("query")
    known = () if changes.get("relationship") else scene.brief.interests
    interests = [each for each in (*known, *wish.reading.interests) if each not in wish.reading.avoid]
    searches = [query] if wish.kind in ("like", "surprise") else interests[-MAX_SEARCHES:]
    return scene.call("plan_searches", **changes, **limits, searches=searches)
