"""What the loop is handed: instructions and tools. Everything else that an agent may add is a method here."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from agent.events import Event, ModelReplied, Move
from tools.toolbox import Tools

if TYPE_CHECKING:
    from agent.state import State


@dataclass(frozen=True)
class Domain:
    instructions: str
    tools: Tools
    blank_notes: Any = None  # typed state, which no summary can lose
    facts_lead: bool = False  # in the system message, which spoils caching but confuses a weak model less

    def notes_after(self, state: "State", event: Event) -> Any:
        """Part of the fold, so it must be pure."""
        return state.notes

    def facts(self, state: "State") -> dict[str, Any]:
        """How the notes read at the end of the prompt."""
        return {}

    def move(self, state: "State") -> Move | None:
        """A step that code chooses, or a narrowed model call. None leaves the model free."""
        return None

    def review(self, replied: ModelReplied, state: "State") -> ModelReplied:
        """A chance to hold back a reply's text, before it is logged."""
        return replied

    def visible(self, streamed: str, state: "State") -> str:
        """As much of an unfinished reply as can be shown."""
        return streamed

    def recap(self, state: "State") -> str:
        """A summary, where no LLM writes one."""
        return " ".join([state.summary or "", *(m.text for m in state.messages if m.role == "user")])
