"""The planner's main line: note the brief, ask what is missing, search, present."""

from statistics import mean, median

from agent.models.builtin.noting import brief_changes
from agent.models.builtin.pointing import price_of
from agent.models.builtin.scene import Json, Scene
from agent.models.builtin.wishes import Wish
from agent.models.protocol import Message
from data.catalog.index import ANYONE
from tools.shopping.brief import Brief
from tools.shopping.present_gifts import FEWEST, MOST, USUAL_COUNT
from tools.shopping.revision import among
from tools.shopping.search_gifts import in_turn, usual_phrases
from tools.shopping.state import MAX_QUESTIONS

NOTING = ("update_brief", "plan_searches")


def shop(scene: Scene, wish: Wish) -> Message:
    if wish.kind == "like" and "get_gift_details" in scene.tools and not scene.since:
        return scene.call("get_gift_details", ids=[(wish.cards or scene.cards)[0]["id"]])
    if searches := scene.results("search_gifts"):
        return _answer(scene, wish, searches)
    changes, brief, asked = noted(scene, wish), scene.brief, scene.facts.get("asked_about", [])
    if scene.results(*NOTING) or not (changes or scene.tools == ["update_brief"]):
        return _next(scene, wish, brief, asked)
    # Like a good model, it notes the brief and acts on it in one reply.
    is_new = changes.get("relationship") not in (None, brief.relationship)
    if is_new and brief.who:
        brief, asked = Brief(), []
    note, (then,) = (
        scene.call("update_brief", **changes),
        _next(scene, wish, _foreseen(brief, changes), asked).calls,
    )
    may_be_known = is_new and not (then.name == "search_gifts" and "interests" in changes)  # so wait and see
    if may_be_known or then.name not in scene.tools:
        return note
    return note.model_copy(update={"calls": (*note.calls, then)})


def noted(scene: Scene, wish: Wish) -> Json:
    turned_down = {"reject": wish.cards, "none": scene.cards}.get(wish.kind, ())
    changes = brief_changes(scene.unanswered, scene.brief, wish.reading)
    return changes | ({"rejected": [card["id"] for card in turned_down]} if turned_down else {})


def search(scene: Scene, wish: Wish, brief: Brief) -> Json:
    phrases = usual_phrases(brief, use_interests=wish.kind != "surprise")
    ceiling = None
    if wish.kind == "like":
        details = scene.results("get_gift_details")
        model = details[-1]["gifts"][0] if details else (wish.cards or scene.cards)[0]
        phrases = model.get("interests", [])[:1] or [model["title"].replace(",", " ")]
    if wish.kind == "cheaper" and not wish.reading.budget_max and (cards := wish.cards or scene.cards):
        prices = [price_of(card) for card in cards]
        ceiling = round(float(min(median(prices), mean(prices))) - 0.01, 2)
    return {
        "query": ", ".join(phrases),
        "max_price": ceiling,
        "only_new": wish.kind in ("more", "like", "none"),
    }


def _foreseen(brief: Brief, changes: Json) -> Brief:
    """As far as it bears on what to ask or search for."""
    values: Json = {
        name: changes[name] for name in ("relationship", "age", "profession", "occasion") if name in changes
    }
    liked = dict.fromkeys((*brief.interests, *changes.get("interests", ())))
    values["interests"] = tuple(entry for entry in liked if not among(entry, changes.get("avoid", ())))
    has_budget = {"budget_min", "budget_max"} & changes.keys() or "budget" in changes.get("forget", ())
    return brief.model_copy(update=values | ({"no_limit": True} if has_budget else {}))


def _next(scene: Scene, wish: Wish, brief: Brief, asked: list[str]) -> Message:
    topic = next((topic for topic in brief.unknown() if topic not in asked), None)
    if not topic or len(asked) >= MAX_QUESTIONS:
        return scene.call("search_gifts", **search(scene, wish, brief))
    child = brief.age is not None and brief.age < 13 and topic == "interests"
    return scene.ask(scene.words(f"ask_{topic}"), scene.words("chips_child" if child else f"chips_{topic}"))


def _answer(scene: Scene, wish: Wish, searches: list[Json]) -> Message:
    rows = list({row["id"]: row for row in in_turn([each["gifts"] for each in searches])}.values())
    unknown = [phrase for each in searches for phrase in each.get("not_in_catalog", ())]
    absent = [scene.term(phrase) for phrase in unknown if phrase in scene.brief.interests]
    return _present(scene, wish, rows, absent) if rows else _nothing_fits(scene, wish, absent)


def _present(scene: Scene, wish: Wish, rows: list[Json], absent: list[str]) -> Message:
    wanted = min(scene.brief.count or USUAL_COUNT, MOST)
    rows = rows[:wanted]
    gifts = [
        {"id": row["id"], "reason": reason_for(scene, scene.brief, row, place), "score": _score(row, place)}
        for place, row in enumerate(rows)
    ]
    few = len(rows) < (wanted if scene.brief.count else FEWEST)
    lines = [
        scene.words(
            "few" if few else f"intro_{wish.kind}" if wish.kind in ("cheaper", "like") else "intro",
            count=len(rows),
        )
    ]
    if (scene.brief.count or 0) > MOST:
        lines.append(scene.words("at_most", count=MOST))
    if absent:
        lines.append(scene.words("absent", interests=", ".join(absent)))
    if (floor := scene.brief.budget_min) and any(price_of(row) < floor.amount for row in rows):
        lines.append(scene.words("below_range"))
    if few:
        lines.append(_what_to_relax(scene))
    return scene.call("present_gifts", gifts=gifts, message=" ".join(lines))


def reason_for(scene: Scene, brief: Brief, row: Json, place: int) -> str:
    phrase = row.get("for") or row["close_to"]
    if phrase in brief.interests:
        templates = scene.words("because" if "for" in row else "because_close")
    elif phrase in (brief.occasion, brief.profession):
        templates = scene.words("because_mentioned")
    else:
        templates = scene.words("because_anyone" if phrase == ANYONE else "because_similar")
    reason: str = templates[place % len(templates)].format(it=scene.term(phrase))
    return f"{reason} {row.get('tip', '')}".strip() if scene.language == "en" else reason  # tips are English


def _score(row: Json, place: int) -> float:
    fit = 0.6 if ANYONE in (row.get("for"), row.get("close_to")) else 0.95 if "for" in row else 0.7
    return round(fit - 0.03 * place, 2)


def _nothing_fits(scene: Scene, wish: Wish, absent: list[str]) -> Message:
    if scene.cards and wish.kind != "shop":
        return scene.say(
            f"{scene.words('no_cheaper' if wish.kind == 'cheaper' else 'no_more')} {_what_to_relax(scene)}"
        )
    if absent and len(absent) == len(scene.brief.interests):
        why = scene.words("absent", interests=", ".join(absent))
        return scene.call(
            "give_up", reason=f"{why} {scene.words('relax', ways=scene.words('relax_interests'))}"
        )
    return scene.call("give_up", reason=f"{scene.words('nothing')} {_what_to_relax(scene)}")


def _what_to_relax(scene: Scene) -> str:
    brief, ways = scene.brief, []
    if brief.budget_max:
        ways.append(scene.words("relax_budget", budget=brief.budget_max))
    ways += [scene.words(f"relax_{name}") for name in ("needed_by", "avoid") if getattr(brief, name)]
    return str(scene.words("relax", ways=", ".join([*ways, scene.words("relax_interests")])))
