"""An opinion on the cards: which to pick, why one is there, and how two differ."""

from agent.models.builtin.hearing.wishes import Wish
from agent.models.builtin.scene import Json, Scene
from data.money import Money
from data.text import mentions, word_list


def advise(scene: Scene, wish: Wish, gifts: list[Json]) -> str:
    """The search's own order, unless the question asks for the most useful, the safest and so on."""
    qualities = word_list("listings")["qualities"]
    asks_for = next((feel for feel, words in qualities.items() if mentions(wish.text, words)), None)
    ranked = sorted(gifts, key=lambda gift: _merit(scene, gift, asks_for), reverse=True)
    best = ranked[0]
    lines = [
        scene.words("my_pick", card=scene.name(best), price=scene.price(best)),
        _grounds(scene, best, asks_for),
    ]
    if mentions(wish.text, word_list("listings")["ranking"]) and ranked[1:]:
        lines.append(scene.words("then", cards=", ".join(map(scene.name, ranked[1:]))))
    return " ".join(lines)


def why(scene: Scene, wish: Wish, gift: Json) -> str:
    return str(scene.words("why", card=scene.name(gift), grounds=_grounds(scene, gift)))


def compare(scene: Scene, wish: Wish, gifts: list[Json]) -> str:
    lines = [
        scene.words(
            "about", card=scene.name(gift), price=scene.price(gift), about=gift.get("about", ""), tip=""
        ).strip()
        for gift in gifts
    ]
    cheap, dear = (choose(map(scene.price, gifts), key=lambda price: price.minor) for choose in (min, max))
    gap = Money(minor=dear.minor - cheap.minor, currency=dear.currency)
    best = max(gifts, key=lambda gift: _merit(scene, gift))
    verdict = [scene.words("price_gap" if gap.minor else "same_price", gap=gap)] * (len(gifts) == 2)
    verdict += [scene.words("my_pick", card=scene.name(best), price=scene.price(best)), _grounds(scene, best)]
    return "\n\n".join([*lines, " ".join(verdict)])


def _merit(scene: Scene, gift: Json, feel: str | None = None) -> tuple[int, ...]:
    own = gift.get("feel", ())
    return feel in own, len({*scene.brief.feel} & {*own}), len(_shared(scene, gift))


def _shared(scene: Scene, gift: Json) -> list[str]:
    return [scene.term(tag) for tag in gift.get("interests", ()) if tag in scene.brief.interests]


def _grounds(scene: Scene, gift: Json, feel: str | None = None) -> str:
    own, shared = gift.get("feel", ()), _shared(scene, gift)
    quality = next((each for each in (feel, *scene.brief.feel, *own) if each in own), None)
    tie = scene.words("suits", interests=shared) if shared else gift.get("your_reason", "")
    return f"{tie} {scene.words(f'is_{quality}') if quality else ''}".strip()
