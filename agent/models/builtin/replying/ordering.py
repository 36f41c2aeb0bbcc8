"""Turns choosing, adding, counting and cancelling into an order. It only ever asks for an approval card."""

from agent.models.builtin.hearing.counting import counts
from agent.models.builtin.hearing.wishes import ORDERING, Heard, Wish
from agent.models.builtin.replying.gift_notes import note_for
from agent.models.builtin.scene import Json, Scene
from agent.models.protocol import Message
from data.text import mentions, word_list
from tools.checkout.create_checkout_draft import CHECKOUT
from tools.checkout.order import MAX_QUANTITY

Items = dict[str, Json]  # by id


def order(scene: Scene, heard: Heard, lines: list[str]) -> Message | None:
    wishes, before = heard.all(*ORDERING), scene.withdrawn or {}
    if heard.last("cancel") and not heard.last("choose", "add"):
        return scene.say(" ".join([*lines, scene.words("rejected" if before else "nothing_ordered")]))
    if not (wishes or heard.last("note")) or CHECKOUT not in scene.tools:
        return None
    items = {item["id"]: item for item in before.get("items", [])}
    chosen: list[Json] = []
    for wish in wishes:
        items = _after(wish, items, chosen, scene)
    note, remark = note_for(scene, heard, before.get("gift_note"), is_ordering=bool(items))
    lines = [*lines, *[remark] * bool(remark)]
    wanted = [item.get("quantity", 1) for item in items.values()]
    if wrong := [count for count in wanted if count > MAX_QUANTITY or not (count or before)]:
        return scene.tell(scene.words("bad_quantity", quantity=wrong[0], most=MAX_QUANTITY))
    if not (items := {id_: item for id_, item in items.items() if item.get("quantity", 1)}):
        ending = [scene.words("order_emptied" if before else "nothing_ordered")] * bool(wishes)
        return scene.say(" ".join(lines + ending))
    return scene.call(CHECKOUT, " ".join(lines), items=list(items.values()), gift_note=note)


def undo(scene: Scene) -> Message:
    """Back to the order as it stood before its last change, or to no order."""
    for done in reversed(scene.orders):
        if done.data.get("outcome") != "withdrawn":
            break
        if done.arguments != scene.withdrawn and scene.withdrawn and _overlap(done.arguments, scene):
            return scene.call(CHECKOUT, scene.words("undone"), **done.arguments)
    return scene.say(scene.words("rejected"))


def _overlap(earlier: Json, scene: Scene) -> bool:
    return all(any(item["id"] == card["id"] for card in scene.cards) for item in earlier["items"])


def _after(wish: Wish, items: Items, chosen: list[Json], scene: Scene) -> Items:
    """`chosen` grows with the cards that this message has named so far."""
    cards = wish.cards or chosen[-1:] or wish.meant(scene)
    if (
        wish.act == "quantity"
        and chosen
        and not wish.cards
        and counts(wish, cards) == dict.fromkeys(items, 1)
    ):
        return items  # "make it 2, one for me"
    if wish.act in ("quantity", "remove") and items and not (wish.cards or chosen):
        cards = list(items.values())[-1:]
    if wish.act == "remove":
        return {id_: item for id_, item in items.items() if id_ not in [card["id"] for card in cards]}
    if wish.act == "choose" and not chosen:
        cards = _not_the_one_given_up(wish, cards, items)
        items = {id_: item for id_, item in items.items() if id_ in [card["id"] for card in cards]}
    chosen += cards
    wanted = counts(wish, cards)
    for id_ in (card["id"] for card in cards):
        had = items[id_].get("quantity", 1) if id_ in items else 0
        is_more = had and wish.act != "choose" and mentions(wish.text, word_list("pointing")["one_more"])
        quantity = had + wanted.get(id_, 1) if is_more else wanted.get(id_, had or 1)
        items = items | {id_: items.get(id_, {}) | {"id": id_, "quantity": quantity}}
    return items


def _not_the_one_given_up(wish: Wish, cards: list[Json], items: Items) -> list[Json]:
    """ "The kettle, not the mug", and "swap the mug for the kettle"."""
    is_swap = mentions(wish.text, word_list("pointing")["swapping"])
    return [
        card for card in cards if card not in wish.denied and not (is_swap and card["id"] in items)
    ] or cards
