"""What a call that has just come back demands, whatever was wished for."""

from agent.models.builtin.replying.options import settle_option
from agent.models.builtin.scene import Exchange, Scene
from agent.models.protocol import Message
from tools.checkout.create_checkout_draft import CHECKOUT


def outcome(scene: Scene) -> Message | None:
    last = scene.since[-1] if scene.since else None
    if scene.was_held_back:  # such as a sum too involved for the check on amounts
        return scene.tell(scene.words("held_back"))
    if move := settle_option(scene):
        return move
    if last and last.call.name == CHECKOUT and last.data.get("outcome") != "not run":
        return scene.say(_order_outcome(scene, last))
    if (
        last
        and last.error
        and last.call.name in ("plan_gifts", "edit_plan")
        and "which_person" not in last.data
    ):
        return scene.say(last.error)
    if last and last.data.get("nothing_earlier"):
        return scene.tell(scene.words("nothing_earlier"))
    if last and last.data.get("changed_since"):
        return scene.tell(last.error or "")
    if last and (last.call.name in ("update_list", "read_list") or "which_person" in last.data):
        return None  # a refusal there is a question, or an answer
    return _recover(scene) if last and last.mine and last.error else None


def _recover(scene: Scene) -> Message:
    """Try a failed call once more, in case the fault was passing. Then say so."""
    failures = [done for done in scene.since if done.mine and done.failed]
    if len(failures) == 1 and failures[0].call.name == "search_gifts":
        return scene.say("").model_copy(update={"calls": (failures[0].call,)})
    return scene.call("give_up", reason=scene.words("failed"))


def _order_outcome(scene: Scene, done: Exchange) -> str:
    if done.error:
        return str(scene.words("not_drafted", why=done.error))
    rejected = "plan_rejected" if scene.plan else "rejected"
    return str(scene.words("drafted" if done.data.get("outcome") == "approved" else rejected))
