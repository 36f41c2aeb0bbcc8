"""Whether the model called the right tool, with the right arguments. Measured apart from success."""

from collections.abc import Iterator, Sequence

from agent import events as e
from agent.models.protocol import Call
from evals.grading import pointed_at
from evals.shopper import Shopper

TOOL_FOR = {
    "cards": "present_gifts",
    "question": "ask_user",
    "approval": "create_checkout_draft",
    "draft": "create_checkout_draft",
    "declined": "create_checkout_draft",
    "gave_up": "give_up",
}


def tool_use(shopper: Shopper) -> tuple[bool, bool]:
    """For the last message: the tool was called; its first call was accepted and named the right cards."""
    expect, events = shopper.task.expect, shopper.since_last_message
    clicked = any(isinstance(event, e.Clicked) for event in events)  # then the model's part was the cards
    tool = expect.tool or TOOL_FOR.get("cards" if clicked else expect.ends)
    calls = list(_calls(events))
    if not tool:
        return not calls, not calls
    if not (call := next((call for call in calls if call.name == tool), None)):
        return False, False
    refused = any(isinstance(x, e.ToolReturned) and x.call_id == call.id and x.result.error for x in events)
    named = [card for card in shopper.before if f'{card.id.partition(":")[2]}"' in call.arguments]
    return True, not refused and (clicked or not expect.about or named == pointed_at(shopper))


def _calls(events: Sequence[e.Event]) -> Iterator[Call]:
    return (call for event in events if isinstance(event, e.ModelReplied) for call in event.message.calls)
