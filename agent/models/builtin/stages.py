"""The planner's moves when a pattern offers it tools of the pattern's own."""

import json

from agent.models.builtin.answers import answer
from agent.models.builtin.scene import Json, Scene
from agent.models.builtin.shop import note_brief, reason_for, search
from agent.models.builtin.wishes import Wish
from agent.models.protocol import Message
from tools.reader.group import read_group
from tools.shopping.plan_searches import MAX_SEARCHES
from tools.shopping.search_gifts import read_results


def staged(scene: Scene, wish: Wish) -> Message | None:
    if "plan_gifts" in scene.tools:
        return _plan_gifts(scene)
    if "choose_gifts" in scene.tools:
        return _choose_gifts(scene)
    if "plan" in scene.facts:
        looks_up = scene.cards and wish.kind in ("compare", "details", "arrival")
        return answer(scene, wish) if looks_up else scene.say(scene.words("plan_help"))
    if "plan_searches" in scene.tools:
        return (answer(scene, wish) if len(scene.tools) > 1 else None) or _plan_searches(scene, wish)
    return None


def _plan_gifts(scene: Scene) -> Message:
    group = read_group(scene.said)
    people = [
        {"who": member.relationship, "interests": member.reading.interests, "avoid": member.reading.avoid}
        for member in (group.members if group else ())
    ]
    return scene.call("plan_gifts", people=people)


def _choose_gifts(scene: Scene) -> Message:
    """Those with the fewest results choose first."""
    people = {person["who"]: person for person in scene.facts["plan"]["people"] if "gift" not in person}
    results = {
        json.loads(done.call.arguments)["who"]: read_results(done.result)[0]
        for done in scene.since
        if done.call.name == "search_for" and not done.failed
    }
    gifts: dict[str, Json] = {}
    for who in sorted((who for who in people if who in results), key=lambda who: len(results[who])):
        if row := next((row for row in results[who] if row["id"] not in gifts), None):
            reason = reason_for(scene, people[who], row, len(gifts))
            gifts[row["id"]] = {"who": who, "id": row["id"], "reason": reason}
    return scene.call("choose_gifts", gifts=list(gifts.values()))


def _plan_searches(scene: Scene, wish: Wish) -> Message:
    """The agent's first two calls, written down in advance, with one search for each interest."""
    brief = json.loads(note_brief(scene, wish).calls[0].arguments)
    limits = json.loads(search(scene, wish).calls[0].arguments)
    query = limits.pop("query")
    known = [] if brief.get("relationship") else scene.brief.get("interests", [])
    interests = [each for each in (*known, *wish.reading.interests) if each not in wish.reading.avoid]
    searches = [query] if wish.kind in ("like", "surprise") else interests[-MAX_SEARCHES:]
    return scene.call("plan_searches", **brief, **limits, searches=searches)
