"""Answers that are arithmetic on the cards' prices."""

from agent.models.builtin.hearing.counting import counts
from agent.models.builtin.hearing.wishes import Wish
from agent.models.builtin.scene import Json, Scene
from data.money import Money


def prices(scene: Scene, wish: Wish, gifts: list[Json]) -> str:
    if counts(wish, gifts):
        return total(scene, wish, gifts)
    return "\n".join(scene.words("costs", card=scene.name(gift), price=scene.price(gift)) for gift in gifts)


def extreme(scene: Scene, wish: Wish, gifts: list[Json]) -> str:
    gift = (min if wish.detail == "cheapest" else max)(gifts, key=lambda gift: scene.price(gift).minor)
    return str(scene.words(wish.detail, card=scene.name(gift), price=scene.price(gift)))


def total(scene: Scene, wish: Wish, gifts: list[Json]) -> str:
    items = _items(scene, wish, gifts)
    if not (amount := _sum(scene, items)):
        return str(scene.words("mixed_currencies"))
    names = [f"{count} × " * (count > 1) + scene.name(gift) for gift, count in items]
    return f"{scene.words('total', cards=names, total=amount)} {_against_budget(scene, amount)}".strip()


def left(scene: Scene, wish: Wish, gifts: list[Json]) -> str:
    if not (budget := scene.brief.budget_max):
        return str(scene.words("no_budget_yet"))
    if wish.meant(scene) or scene.withdrawn:
        return total(scene, wish, gifts)
    return str(scene.words("all_left", budget=budget))


def _items(scene: Scene, wish: Wish, gifts: list[Json]) -> list[tuple[Json, int]]:
    """With no card named, the order is meant."""
    known = {card["id"]: card for cards in (*scene.earlier_cards, scene.as_it_was) for card in cards}
    ordered = [] if wish.pointers or not scene.withdrawn else scene.withdrawn["items"]
    if ordered and all(item["id"] in known for item in ordered):
        return [(known[item["id"]], item.get("quantity", 1)) for item in ordered]
    return [(gift, max(1, counts(wish, gifts).get(gift["id"], 1))) for gift in gifts]


def _sum(scene: Scene, items: list[tuple[Json, int]]) -> Money | None:
    amounts = [scene.price(gift).times(count) for gift, count in items]
    is_one_currency = len({amount.currency for amount in amounts}) == 1
    return (
        Money(minor=sum(each.minor for each in amounts), currency=amounts[0].currency)
        if is_one_currency
        else None
    )


def _against_budget(scene: Scene, amount: Money) -> str:
    budget = scene.brief.budget_max
    if not budget or budget.currency != amount.currency:
        return ""
    gap = Money(minor=abs(budget.minor - amount.minor), currency=budget.currency)
    return str(scene.words("over_by" if amount.exceeds(budget) else "leaves", gap=gap, budget=budget))
