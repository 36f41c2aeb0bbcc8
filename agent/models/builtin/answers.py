"""The planner's moves when no search is needed: ordering, comparing, delivery and small talk."""

from datetime import date

from babel.dates import format_date

from agent.models.builtin.options import settle_option
from agent.models.builtin.scene import Exchange, Json, Scene
from agent.models.builtin.wishes import Wish
from agent.models.protocol import Message
from tools.checkout.create_checkout_draft import CHECKOUT
from tools.checkout.order import MAX_NOTE


def outcome(scene: Scene) -> Message | None:
    """What a call that has just come back demands, whatever was wished for."""
    last = scene.since[-1] if scene.since else None
    if move := settle_option(scene):
        return move
    if last and last.call.name == CHECKOUT and last.data.get("outcome") != "not run":
        return scene.say(_order_outcome(scene, last))
    if last and last.error and last.call.name in ("plan_gifts", "edit_plan"):
        return scene.say(last.error)
    return _recover(scene) if last and last.mine and last.error else None


def answer(scene: Scene, wish: Wish) -> Message | None:
    match wish.kind:
        case "choose" | "add":
            return _order(scene, wish)
        case "compare" | "details" | "arrival":
            return _look_up(scene, wish)
        case "unclear":
            amount = f"{wish.quantity} × " if wish.quantity else ""
            note = f", note: {wish.note}" if wish.note and len(wish.note) < 25 else ""
            options = [f"{amount}{card['title']}{note}" for card in wish.cards]
            return scene.ask(scene.words("which"), options)
        case "yes" if scene.withdrawn:
            return tell(scene, scene.words("press_approve"))
        case "no" if scene.withdrawn:
            return scene.say(scene.words("rejected"))
        case "yes" | "no" | "skip" | "help":
            return tell(scene, scene.words("help" if scene.cards else "introduce"))
        case "thanks" | "off_topic" | "remember":
            again = scene.words(f"ask_{topic}") if (topic := scene.facts.get("answering")) else ""
            return tell(scene, f"{scene.words(wish.kind)} {again}".strip())
    return None


def tell(scene: Scene, text: str) -> Message:
    """Typing withdrew any open approval card. Where nothing changed, offer it again."""
    again = scene.withdrawn if CHECKOUT in scene.tools else None
    return scene.call(CHECKOUT, text, **again) if again else scene.say(text)


def _recover(scene: Scene) -> Message:
    """Try a failed call once more, in case the fault was passing. Then say so."""
    failures = [done for done in scene.since if done.mine and done.failed]
    if len(failures) == 1 and failures[0].call.name == "search_gifts":
        return Message(role="assistant", calls=(failures[0].call,), origin=scene.say("").origin)
    return scene.call("give_up", reason=scene.words("failed"))


def _order(scene: Scene, wish: Wish) -> Message:
    before = scene.withdrawn or {}
    quantities = {item["id"]: item.get("quantity", 1) for item in before.get("items", [])}
    chosen = {card["id"]: wish.quantity or quantities.get(card["id"], 1) for card in wish.cards}
    variants = {
        item["id"]: {"variant": item["variant"]} for item in before.get("items", []) if item.get("variant")
    }
    items = [
        {"id": id_, "quantity": n, **variants.get(id_, {})}
        for id_, n in (quantities | chosen if wish.kind == "add" else chosen).items()
    ]
    note = wish.note or before.get("gift_note")
    saying = scene.words("how_to_note") if wish.note == "" and not note else ""
    if note and len(note) > MAX_NOTE:
        note, saying = None, scene.words("note_too_long", limit=MAX_NOTE)
    return scene.call(CHECKOUT, saying, items=items, gift_note=note)


def _order_outcome(scene: Scene, done: Exchange) -> str:
    if done.error:
        return str(scene.words("not_drafted", why=done.error))
    rejected = "plan_rejected" if scene.plan else "rejected"
    return str(scene.words("drafted" if done.data.get("outcome") == "approved" else rejected))


def _look_up(scene: Scene, wish: Wish) -> Message:
    tool = "check_availability" if wish.kind == "arrival" else "get_gift_details"
    cards = wish.cards if len(wish.cards) > (wish.kind == "compare") else scene.cards
    if not (results := scene.results(tool)):
        return scene.call(tool, ids=[card["id"] for card in cards])
    gifts = results[-1]["gifts"]
    if wish.kind == "arrival":
        lines = [_arrival(scene, gift, wish.reading.needed_by) for gift in gifts]
        return tell(scene, "\n".join(lines + [scene.words("made_up")] * ("notice" in results[-1])))
    lines = [f"{gift['title']}, {gift['price']}: {gift['about']}{_suits(scene, gift)}" for gift in gifts]
    return tell(scene, "\n\n".join(lines))


def _suits(scene: Scene, gift: Json) -> str:
    shared = [scene.term(tag) for tag in gift["interests"] if tag in scene.brief.interests]
    return f" {scene.words('suits', interests=', '.join(shared))}" if shared else ""


def _arrival(scene: Scene, gift: Json, deadline: date | None) -> str:
    if gift["stock"] == 0 or gift["arrives"] == "unknown":
        return str(scene.words("sold_out" if gift["stock"] == 0 else "arrival_unknown", title=gift["title"]))
    day = date.fromisoformat(gift["arrives"])
    key = "arrives" if not deadline else "in_time" if day <= deadline else "too_late"
    return str(scene.words(key, title=gift["title"], day=format_date(day, "EEEE d MMMM", scene.language)))
