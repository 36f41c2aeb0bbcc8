"""The events that only the gift agent has."""

from typing import Literal

from agent.events import Edited, Event
from agent.state import NOTICE
from tools.shopping.brief import Brief


class BriefEdited(Edited):
    notice = "The shopper edited the brief. Search again."
    kind: Literal["brief_edited"] = "brief_edited"
    brief: Brief
    withdrawn: dict[str, str] = {}  # the cards that no longer fit: why, by id


class Undone(Edited):
    notice = "The shopper undid the last change to the brief. Go on from the brief as it now stands."
    kind: Literal["undone"] = "undone"


class Remembered(Event):
    """Consent to carry the current recipient over to later conversations."""

    kind: Literal["remembered"] = "remembered"


BRIEF_EDITED = f"{NOTICE} {BriefEdited.notice}"
