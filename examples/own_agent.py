"""Another agent on the same loop: it books meeting rooms. With no key, a script (no LLM) plays the model."""

from collections.abc import Iterable
from sys import stdin

from agent import actions
from agent.domain import Domain
from agent.models.scripted import Move, ScriptedModel, calls, says
from agent.store.app import App
from data.settings import load_settings
from tools.contract import Arguments, Proposal, Result, Tool, as_json

SEATS = {"Attic": 4, "Library": 10}
bookings: dict[str, str] = {}


class Room(Arguments):
    name: str
    hour: int


def list_rooms(_: Arguments, context: object) -> Result:
    return Result(text=as_json({"seats": SEATS, "booked": list(bookings.values())}))


def propose(room: Room, context: object) -> Proposal:
    return Proposal(text=f"{room.name} at {room.hour}:00")


def book(key: str, approved: Proposal, context: object) -> Result:
    return Result(text=f"Booked: {bookings.setdefault(key, approved.terms())}")  # the same key books once


LIST = Tool("list_rooms", "List the rooms.", Arguments, list_rooms, "Looking at rooms", read_only=True)
BOOK = Tool("book_room", "Ask to book a room.", Room, propose, "Booking a room", on_approval=book)


def run(title: str, domain: Domain, message: str, script: Iterable[Move]) -> None:
    app = App(domain, load_settings())
    log = app.conversations.create(title)
    if app.model_choice(log.state).name == "builtin":  # no key and no server
        app.model = ScriptedModel(script)
    state = app.play(log, actions.say(message))
    while request := state.pending:
        print(f"Approve {request.order.terms()}? [y/N]", flush=True)
        state = app.play(log, (actions.approve if stdin.readline() == "y\n" else actions.reject)(request.id))
    for said in state.messages:
        print(f"{said.role}: {said.text or ', '.join(call.name for call in said.calls)}")
    print(state.run.stop.text if state.run.stop else f"Played by: {app.workspace(log).model.label}")
    print(f"Its trace: {app.settings.url}/inspect?c={log.id}")


if __name__ == "__main__":
    script = [calls("list_rooms"), calls("book_room", name="Library", hour=14), says("OK.")]
    run(
        "Rooms",
        Domain("You book meeting rooms.", (LIST, BOOK)),
        "Book a room for six at two this afternoon.",
        script,
    )
