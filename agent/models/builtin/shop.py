"""The planner's main line: note the brief, ask what is missing, search, present."""

from decimal import Decimal
from statistics import mean, median

from agent.models.builtin.pointing import price_of
from agent.models.builtin.scene import Json, Scene
from agent.models.builtin.wishes import Wish
from agent.models.protocol import Message
from data.catalog.index import ANYONE
from data.money import DEFAULT_CURRENCY, Money
from data.text import mentions, word_list
from tools.shopping.brief import Brief
from tools.shopping.present_gifts import FEWEST, MOST, USUAL_COUNT
from tools.shopping.search_gifts import in_turn, read_results, usual_phrases


def shop(scene: Scene, wish: Wish) -> Message:
    if not (scene.results("update_brief") or scene.results("plan_searches") or scene.edited):
        return note_brief(scene, wish)
    if missing := scene.facts.get("ask_about"):
        return _ask(scene, missing[0])
    if wish.kind == "like" and "get_gift_details" in scene.tools and not scene.results("get_gift_details"):
        return scene.call("get_gift_details", ids=[(wish.cards or scene.cards)[0]["id"]])
    if not (searches := scene.results("search_gifts")):
        return search(scene, wish)
    results, interests = [read_results(text) for text in searches], scene.brief.get("interests", [])
    rows = list({row["id"]: row for row in in_turn([rows for rows, _ in results])}.values())
    absent = [scene.term(phrase) for _, phrases in results for phrase in phrases if phrase in interests]
    return _present(scene, wish, rows, absent) if rows else _nothing_fits(scene, wish, absent)


def note_brief(scene: Scene, wish: Wish) -> Message:
    facts = {
        name: value for name, value in vars(wish.reading).items() if name not in ("language", "no_limit")
    }
    facts = {name: float(value) if isinstance(value, Decimal) else value for name, value in facts.items()}
    facts["needed_by"] = wish.reading.needed_by and str(wish.reading.needed_by)
    if scene.brief.get("relationship") and not mentions(
        scene.said, word_list("wishes")["cues"]["new_person"]
    ):
        # "She hikes with her sister" is still about the same person; "my sister, 25, $40" is not.
        introduces = not scene.facts.get("answering") and (wish.reading.age or wish.reading.budget_max)
        facts["relationship"] = facts["relationship"] if introduces or len(scene.said.split()) < 4 else None
    turned_down = {"reject": wish.cards, "none": scene.cards}.get(wish.kind, ())
    return scene.call("update_brief", **facts, rejected=[card["id"] for card in turned_down])


def _ask(scene: Scene, topic: str) -> Message:
    child = scene.brief.get("age", 99) < 13 and topic == "interests"
    options = scene.words("chips_child" if child else f"chips_{topic}")
    return scene.call("ask_user", question=scene.words(f"ask_{topic}"), options=options)


def search(scene: Scene, wish: Wish) -> Message:
    known = Brief(
        **{name: scene.brief[name] for name in ("interests", "profession", "occasion") if name in scene.brief}
    )
    phrases = usual_phrases(known, use_interests=wish.kind != "surprise")
    ceiling = None
    if wish.kind == "like":
        details = scene.results("get_gift_details")
        model = details[-1]["gifts"][0] if details else (wish.cards or scene.cards)[0]
        phrases = model.get("interests", [])[:1] or [model["title"].replace(",", " ")]
    if wish.kind == "cheaper" and not wish.reading.budget_max and (cards := wish.cards or scene.cards):
        prices = [price_of(card) for card in cards]
        ceiling = round(float(min(median(prices), mean(prices))) - 0.01, 2)
    only_new = wish.kind in ("more", "like", "none") or None
    return scene.call("search_gifts", query=", ".join(phrases), max_price=ceiling, only_new=only_new)


def _present(scene: Scene, wish: Wish, rows: list[Json], absent: list[str]) -> Message:
    wanted = min(scene.brief.get("count", USUAL_COUNT), MOST)
    rows = rows[:wanted]
    gifts = [
        {"id": row["id"], "reason": reason_for(scene, scene.brief, row, place), "score": _score(row, place)}
        for place, row in enumerate(rows)
    ]
    few = len(rows) < (wanted if "count" in scene.brief else FEWEST)
    lines = [
        scene.words(
            "few" if few else f"intro_{wish.kind}" if wish.kind in ("cheaper", "like") else "intro",
            count=len(rows),
        )
    ]
    if scene.brief.get("count", 0) > MOST:
        lines.append(scene.words("at_most", count=MOST))
    if absent:
        lines.append(scene.words("absent", interests=", ".join(absent)))
    if (floor := scene.brief.get("budget_min")) and any(price_of(row) < Decimal(floor) for row in rows):
        lines.append(scene.words("below_range"))
    if few:
        lines.append(_what_to_relax(scene))
    return scene.call("present_gifts", gifts=gifts, message=" ".join(lines))


def reason_for(scene: Scene, brief: Json, row: Json, place: int) -> str:
    phrase = row["phrase"]
    if phrase in brief.get("interests", []):
        templates = scene.words("because" if row["fit"] == "for" else "because_close")
    elif phrase in (brief.get("occasion"), brief.get("profession")):
        templates = scene.words("because_mentioned")
    else:
        templates = scene.words("because_anyone" if phrase == ANYONE else "because_similar")
    reason: str = templates[place % len(templates)].format(it=scene.term(phrase))
    return (reason + row["tip"]).strip() if scene.language == "en" else reason  # tips are English


def _score(row: Json, place: int) -> float:
    fit = 0.6 if row["phrase"] == ANYONE else 0.95 if row["fit"] == "for" else 0.7
    return round(fit - 0.03 * place, 2)


def _nothing_fits(scene: Scene, wish: Wish, absent: list[str]) -> Message:
    if scene.cards and wish.kind != "shop":
        return scene.say(
            f"{scene.words('no_cheaper' if wish.kind == 'cheaper' else 'no_more')} {_what_to_relax(scene)}"
        )
    if absent and len(absent) == len(scene.brief["interests"]):
        why = scene.words("absent", interests=", ".join(absent))
        return scene.call(
            "give_up", reason=f"{why} {scene.words('relax', ways=scene.words('relax_interests'))}"
        )
    return scene.call("give_up", reason=f"{scene.words('nothing')} {_what_to_relax(scene)}")


def _what_to_relax(scene: Scene) -> str:
    brief, ways = scene.brief, []
    if "budget_max" in brief:
        ways.append(
            scene.words(
                "relax_budget", budget=Money.of(brief["budget_max"], brief.get("currency", DEFAULT_CURRENCY))
            )
        )
    ways += [scene.words(f"relax_{name}") for name in ("needed_by", "avoid") if name in brief]
    return str(scene.words("relax", ways=", ".join([*ways, scene.words("relax_interests")])))
