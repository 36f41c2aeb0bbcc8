"""The events that only the gift agent has."""

from typing import Literal

from agent.events import Edited, Event
from agent.state import NOTICE
from tools.shopping.brief import Brief
from tools.shopping.effects import Card, Listed, Press

PRESSED = "The shopper pressed a button: "
MEANINGS = {
    "cheaper": "Show cheaper gifts.",
    "more": "Show other gifts.",
    "like": "Show more like that card.",
    "reject": "That card is gone. Show the others again, with a new one in its place.",
    "skip": "They skipped your question.",
    "surprise": "Show ideas that would suit anyone.",
    "shops": "Searches now reach real shops too. Search again, and show what they sell.",
}


class BriefEdited(Edited):
    notice = "The shopper edited the brief. Search again."
    kind: Literal["brief_edited"] = "brief_edited"
    brief: Brief
    withdrawn: dict[str, str] = {}  # the cards that no longer fit: why, by id


class Undone(Edited):
    notice = "The shopper undid the last change to the brief. Go on from the brief as it now stands."
    kind: Literal["undone"] = "undone"


class Pressed(Edited):
    """A button under the cards. It puts no words in the shopper's mouth, so nothing has to be read."""

    kind: Literal["pressed"] = "pressed"
    press: Press
    title: str | None = None  # of its card

    @property
    def notice(self) -> str:  # type: ignore[override]
        return f"{PRESSED}{self.press.model_dump_json(exclude_none=True)}\n{MEANINGS[self.press.wish]}"


class Shortlisted(Event):
    """It starts no run, and leaves an approval card open."""

    kind: Literal["shortlisted"] = "shortlisted"
    card: Card
    keep: bool = True


class Remembered(Event):
    """Consent to carry the current recipient over to later conversations."""

    kind: Literal["remembered"] = "remembered"
    listed: Listed | None = None


BRIEF_EDITED = f"{NOTICE} {BriefEdited.notice}"
