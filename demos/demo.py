"""What a demo is, and how one is played and judged."""

from collections.abc import Callable
from dataclasses import dataclass

from demos.measures import drafts
from demos.stage import Move, Stage
from tools.checkout.order import Draft

SCRIPTED_SHOPPER = "The shopper is scripted, and so is every approval and rejection."


@dataclass(frozen=True)
class Guard:
    name: str
    remove: Move  # swaps a part of the scratch app: the product itself has no such switch


@dataclass(frozen=True)
class Figure:
    """The one number that shows the difference."""

    label: str
    read: Callable[[Stage], object]


@dataclass(frozen=True)
class Claim:
    words: str
    holds: Callable[[Stage], bool]


@dataclass(frozen=True)
class Demo:
    name: str
    title: str
    watch: str
    scripted: str
    guard: Guard
    moves: tuple[Move, ...]
    figure: Figure
    promise: Claim  # with the guard on
    damage: Claim  # with it off
    setup: tuple[Move, ...] = ()

    def play(self, guard_on: bool = True) -> "Performance":
        # The title heads the HTML report, which travels without the page's labels.
        stage = Stage(f"{self.title} (scripted shopper, guard {'on' if guard_on else 'off'})")
        for move in (*self.setup, *([] if guard_on else [self.guard.remove]), *self.moves):
            move(stage)
        stage.shut_down()
        claim = self.promise if guard_on else self.damage
        held = claim.holds(stage)
        verdict = claim.words if held else f"Not as promised. Expected: {claim.words}"
        return Performance(self, guard_on, stage, str(self.figure.read(stage)), held, verdict)


@dataclass(frozen=True)
class Performance:
    demo: Demo
    guard_on: bool
    stage: Stage
    figure: str
    as_promised: bool
    verdict: str

    @property
    def unlogged_drafts(self) -> list[Draft]:
        logged = {draft.id for draft in self.stage.log.state.shopping.drafts}
        return [draft for draft in drafts(self.stage) if draft.id not in logged]
