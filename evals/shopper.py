"""A scripted shopper, who makes a task's moves and reveals a fact only when asked for it."""

from dataclasses import dataclass, field

from agent import actions
from agent.events import Event
from agent.gifts import buttons
from agent.service import GiftGenius
from agent.store.log import Action, Log
from agent.views.timeline import Turn, last_turns
from data.catalog.product import Product
from data.errors import Problem
from evals.judge import topics_asked
from evals.task import Task
from tools.shopping.brief import Topic

MOST_ANSWERS = 3  # after each move, so one request takes at most four turns


@dataclass
class Shopper:
    app: GiftGenius
    log: Log
    task: Task
    questions: list[list[Topic]] = field(default_factory=list)
    before: list[Product] = field(default_factory=list)  # the cards on screen before the last move
    typed_at: int = 0  # where in the log the last typed move begins

    def play(self) -> None:
        for number, move in enumerate(self.task.moves, 1):
            self.before = self.cards
            if not move.startswith("/"):
                self.typed_at = len(self.log.events)
            self._do(self._action(move))
            if number < len(self.task.moves) or self.task.expect.ends != "question":
                self._answer_questions()

    @property
    def cards(self) -> list[Product]:
        return [card.product for card in self.log.state.shopping.cards]

    @property
    def turn(self) -> Turn:
        return last_turns(self.log.events, 1)[0]

    @property
    def since_last_message(self) -> list[Event]:
        return self.log.events[self.typed_at :]

    @property
    def is_asked(self) -> bool:
        """A model may ask in prose, without the tool."""
        status = self.log.state.status
        return status == "question" or (status == "idle" and not self.cards and "?" in self.turn.text)

    def _do(self, action: Action) -> None:
        self.app.play(self.log, action)
        if self.is_asked:
            self.questions.append(topics_asked(self.turn.text))

    def _answer_questions(self) -> None:
        for _ in range(MOST_ANSWERS):
            if not self.is_asked:
                return
            answers = [self.task.knows[topic] for topic in self.questions[-1] if topic in self.task.knows]
            self._do(actions.say(". ".join(answers) or "skip"))

    def _action(self, move: str) -> Action:
        match move.split():
            case ["/choose", place]:
                if int(place) > len(self.cards):
                    raise Problem(f"there is no card {place} to choose")
                return buttons.choose({self.cards[int(place) - 1].id: 1})
            case ["/approve" | "/reject" as button]:
                if not (request := self.log.state.pending):
                    raise Problem(f"there is no order to {button[1:]}")
                return (actions.approve if button == "/approve" else actions.reject)(request.id)
        for number, product in enumerate(self.cards, 1):
            move = move.replace(f"{{{number}}}", product.shown.title.lower())
        return actions.say(move)
