"""A scratch app for one demo, and the scripted shopper who uses it."""

import shutil
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterable
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from agent import actions
from agent.config import BUILTIN, Limits
from agent.events import Event
from agent.models import scripted
from agent.service import GiftGenius
from agent.store.log import Action
from data.catalog.embeddings import KEYWORDS_ONLY
from data.errors import Problem
from data.settings import Settings
from tools.contract import Tool
from tools.toolbox import Toolbox

E = TypeVar("E", bound=Event)
Move = Callable[["Stage"], object]

CAP = Limits(steps=30, tokens=400_000, cost_usd=Decimal("0.50"), seconds=60)
REQUEST = "A gift for my dad, who loves hiking and coffee. Up to $50."
_opening = threading.Lock()  # Alembic keeps a migration in globals, so two tabs must take turns


class Aside(NamedTuple):
    """Something that happened outside the log, after this many events."""

    sequence: int
    text: str


class Stage:
    """Its database and catalog are in a temporary folder, which goes when the stage does."""

    def __init__(self, title: str) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="giftgenius-demo-"))
        weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
        self.app = self._open()
        self.catalog = self.app.catalog  # the shop's truth, whatever the app is given in its place
        self.log = self.app.conversations.create(title)
        self.asides: list[Aside] = []
        self.configure(limits=CAP)

    # Setting the scene

    def configure(self, **changes: object) -> None:
        self.log.act(actions.configure(**changes))

    def script(self, moves: Iterable[scripted.Move], cost_per_step: Decimal = Decimal(0)) -> None:
        self.app.model = scripted.ScriptedModel(moves, cost_per_step)

    def swap(self, *tools: Tool[Any]) -> None:
        by_name = self.app.tools.by_name | {tool.name: tool for tool in tools}
        self.app.tools = Toolbox(tuple(by_name.values()))

    # The shopper. With a guard off there may be no card to answer.

    def approve(self) -> None:
        if request := self.log.state.pending:
            self.do(actions.approve(request.id))

    def reject(self) -> None:
        if request := self.log.state.pending:
            self.do(actions.reject(request.id))

    def stop(self) -> None:
        if self.log.state.has_work:
            self.note("With no answer coming, the scripted shopper presses Stop.")
            self.do(actions.stop)

    def do(self, action: Action) -> None:
        self.log.act(action)
        try:
            self.app.runner.finish(self.log)
        except Problem as problem:
            self.note(f"The run breaks off: {problem}")

    # The world

    def note(self, text: str) -> None:
        self.asides.append(Aside(self.log.state.sequence, text))

    def restart(self) -> None:
        """A new app, which knows only what the database holds. The checkout is another party, and stays."""
        self.shut_down()
        checkout, self.app = self.app.checkout, self._open()
        self.app.checkout = checkout
        self.log = self.app.conversations.open(self.log.id) or self.log
        self.note("The app is started afresh, with nothing but its database.")
        self.app.runner.finish(self.log)

    def shut_down(self) -> None:
        """The log can still be read, but nothing more will run."""
        loop = self.app.runner.events
        loop.call_soon_threadsafe(loop.stop)
        self.app.database.engine.dispose()

    def events(self, kind: type[E]) -> list[E]:
        return [event for event in self.log.events if isinstance(event, kind)]

    def _open(self) -> GiftGenius:
        # Constructed, not loaded: no key, database or checkout comes in from the environment or .env.
        settings = Settings.model_construct(
            home=self.folder,
            cache=self.folder,
            model=BUILTIN,
            embedding_model=KEYWORDS_ONLY,
            live_search="off",
        )
        with _opening:
            return GiftGenius(settings)


def say(*messages: str) -> Move:
    def move(stage: Stage) -> None:
        for message in messages:
            stage.do(actions.say(message))

    return move


def opening() -> list[scripted.Move]:
    """How a well-behaved model starts on REQUEST."""
    return [
        scripted.calls("update_brief", relationship="father", interests=["hiking", "coffee"], budget_max=50),
        scripted.calls("search_gifts", query="hiking, coffee"),
    ]
