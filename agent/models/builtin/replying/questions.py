"""Answers questions about the cards from what their listings say, or says that they do not tell."""

import re
from collections.abc import Callable, Iterator
from datetime import date

from agent.models.builtin.hearing.wishes import ASKING, Heard, Wish
from agent.models.builtin.noting import reading_of
from agent.models.builtin.replying.advice import advise, compare, why
from agent.models.builtin.replying.sums import extreme, left, prices, total
from agent.models.builtin.scene import Json, Scene
from agent.models.protocol import Message
from data.text import stems, word_list
from tools.shopping.state import Said

Answer = Callable[[Scene, Wish, list[Json]], str]
OF_ALL = ("ask/which", "ask/cheapest", "ask/dearest")
FROM_THE_CARDS = ("total", "left", "ask/price", "ask/cheapest", "ask/dearest")


def look_ups(scene: Scene, heard: Heard) -> list[Message]:
    wanted: dict[str, list[Json]] = {}
    for wish in heard.all(*ASKING, "like"):
        tool = _tool_for(wish)
        if wish.act not in FROM_THE_CARDS and not scene.results(tool):
            wanted.setdefault(tool, []).extend(_subjects(scene, wish))
    ids = {tool: list(dict.fromkeys(card["id"] for card in cards))[:10] for tool, cards in wanted.items()}
    return [scene.call(tool, ids=ids[tool]) for tool in ids if ids[tool]]


def answers(scene: Scene, heard: Heard) -> Iterator[str]:
    said = []
    for wish in (each for each in heard.all(*ASKING) if not (each.act == "why" and heard.last("pick"))):
        tool = _tool_for(wish)
        rows = {row["id"]: row for result in scene.results(tool) for row in result["gifts"]}
        cards = _subjects(scene, wish)
        gifts = cards if wish.act in FROM_THE_CARDS else [c | rows[c["id"]] for c in cards if c["id"] in rows]
        if gifts and (answer := ANSWERS.get(wish.act, _feature)(scene, wish, gifts)) not in said:
            said.append(answer)
            yield answer


def _tool_for(wish: Wish) -> str:
    return "check_availability" if wish.act == "ask/delivery" else "get_gift_details"


def _subjects(scene: Scene, wish: Wish) -> list[Json]:
    cards = scene.as_it_was
    if wish.act in OF_ALL or wish.act == "pick":
        return wish.cards if len(wish.cards) > 1 else cards
    if wish.act == "compare":
        pair = list({card["id"]: card for card in (*wish.cards, *scene.in_focus)}.values())
        return wish.cards if len(wish.cards) > 1 else pair[:2] if len(pair) > 1 else cards[:3]
    return wish.meant(scene) or (cards[:1] if wish.act == "why" else cards)


def _each(answer: Callable[[Scene, Wish, Json], str]) -> Answer:
    return lambda scene, wish, gifts: "\n".join(answer(scene, wish, gift) for gift in gifts)


def _about(scene: Scene, wish: Wish, gift: Json) -> str:
    return str(
        scene.words(
            "about",
            card=scene.name(gift),
            price=scene.price(gift),
            about=gift.get("about", ""),
            tip=gift.get("tip", ""),
        )
    ).strip()


def _feature(scene: Scene, wish: Wish, gifts: list[Json]) -> str:
    if len(gifts) > 2:
        return _which(scene, wish, gifts)
    return "\n".join(_quoting(scene, gift, _tells(wish, gift), "feature") for gift in gifts)


def _which(scene: Scene, wish: Wish, gifts: list[Json]) -> str:
    telling = [gift for gift in gifts if _tells(wish, gift)]
    return (
        "\n".join(_quoting(scene, gift, True, "feature") for gift in telling[:3])
        or f"{scene.words('none_says')} {advise(scene, wish, gifts)}"
    )


def _tells(wish: Wish, gift: Json) -> bool:
    """Whether the listing speaks of what was asked."""
    asked = {
        stem for stem in stems(_unpointed(wish)) - stems(word_list("pointing")["filler"]) if len(stem) > 3
    }
    listing = " ".join([gift.get("about", ""), *gift.get("options", ()), *gift.get("feel", ()), gift["kind"]])
    return bool(
        (asked - stems(word_list("listings")["asking"]))
        & stems(f"{listing} {'' if wish.pointers else gift['title']}")
    )


def _quoting(scene: Scene, gift: Json, tells: bool, topic: str) -> str:
    about = gift.get("about") or gift["title"]
    options = scene.words("options", options=gift["options"][:8]) if "options" in gift else ""
    key = "listing_says" if tells else f"silent_on_{topic}"
    return f"{scene.words(key, card=scene.name(gift), about=about)} {options}".strip()


def _material(scene: Scene, wish: Wish, gift: Json) -> str:
    tells = bool(
        stems(word_list("listings")["materials"]) & stems(f"{gift['title']} {gift.get('about', '')}")
    )
    return _quoting(scene, gift, tells, "material")


def _size(scene: Scene, wish: Wish, gift: Json) -> str:
    tells = bool(stems(word_list("listings")["measures"]) & stems(gift.get("about", "")))
    bulk = (
        "is_small"
        if "small" in gift.get("feel", ())
        else "is_bulky"
        if "heavy" in gift.get("traits", ())
        else ""
    )
    return f"{_quoting(scene, gift, tells, 'size')} {scene.words(bulk) if bulk else ''}".strip()


def _age(scene: Scene, wish: Wish, gift: Json) -> str:
    asked = (
        reading_of(Said(wish.text, scene.today, "age")).age
        if re.search(r"\d|six|ten", _unpointed(wish))
        else None
    )
    if (
        asked is None and scene.brief.age is None and "food" in gift.get("traits", ())
    ):  # "is it safe for her?"
        return _diet(scene, wish, gift)
    age, youngest, oldest = (
        scene.brief.age if asked is None else asked,
        gift.get("min_age"),
        gift.get("max_age"),
    )
    if youngest is None:
        return str(scene.words("silent_on_age", card=scene.name(gift)))
    ages = scene.words("ages_between" if oldest else "ages_from", youngest=youngest, oldest=oldest)
    verdict = "unknown" if age is None else "right" if youngest <= age <= (oldest or age) else "wrong"
    return str(scene.words(f"age_{verdict}", card=scene.name(gift), ages=ages, age=age))


def _unpointed(wish: Wish) -> str:
    return "".join(
        c for at, c in enumerate(wish.text) if not any(p.start <= at < p.end for p in wish.pointers)
    )


def _diet(scene: Scene, wish: Wish, gift: Json) -> str:
    allergens = word_list("listings")["allergens"]
    found = [scene.words(f"trait_{trait}") for trait in gift.get("traits", ()) if trait in allergens]
    key = "contains" if found else "no_allergens" if "food" in gift.get("traits", ()) else "not_food"
    return str(scene.words(key, card=scene.name(gift), found=found))


def _brand(scene: Scene, wish: Wish, gifts: list[Json]) -> str:
    if all(gift.get("unbranded_idea") for gift in gifts):
        return str(scene.words("unbranded"))
    return "\n".join(_quoting(scene, gift, _tells(wish, gift), "feature") for gift in gifts[:3])


def _delivery(scene: Scene, wish: Wish, gifts: list[Json]) -> str:
    deadline = reading_of(Said(wish.text, scene.today, None)).needed_by or scene.brief.needed_by
    lines = [_arrival(scene, gift, deadline) for gift in gifts]
    return "\n".join(lines + [scene.words("made_up")] * ("notice" in scene.results("check_availability")[-1]))


def _arrival(scene: Scene, gift: Json, deadline: date | None) -> str:
    if gift["stock"] == 0 or gift["arrives"] == "unknown":
        return str(
            scene.words("sold_out" if gift["stock"] == 0 else "arrival_unknown", title=scene.name(gift))
        )
    day = date.fromisoformat(gift["arrives"])
    key = "arrives" if not deadline else "in_time" if day <= deadline else "too_late"
    return str(scene.words(key, title=scene.name(gift), day=day))


ANSWERS: dict[str, Answer] = {
    "pick": advise,
    "why": _each(why),
    "compare": compare,
    "total": total,
    "left": left,
    "ask/price": prices,
    "ask/cheapest": extreme,
    "ask/dearest": extreme,
    "ask/about": _each(_about),
    "ask/material": _each(_material),
    "ask/size": _each(_size),
    "ask/age": _each(_age),
    "ask/diet": _each(_diet),
    "ask/which": _which,
    "ask/brand": _brand,
    "ask/delivery": _delivery,
    "ask/shop": lambda scene, wish, gifts: str(scene.words("silent_on_shop")),
}
