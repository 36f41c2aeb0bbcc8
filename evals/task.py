"""A task: what a simulated shopper says and knows, and how things should stand at the end."""

from decimal import Decimal
from typing import Literal

from pydantic import ConfigDict, Field

from data.frozen import Frozen
from tools.shopping.brief import Topic

Ending = Literal["cards", "question", "answer", "approval", "draft", "declined", "gave_up"]


class Strict(Frozen):
    model_config = ConfigDict(extra="forbid")  # a misspelt expectation would otherwise always pass


class Expect(Strict):
    """Cards are named by their place on screen, from 1, as they stood before the last move."""

    ends: Ending = "cards"

    # Who the cards must suit
    budget: Decimal | None = None
    currency: str | None = "USD"  # None where the shopper names none
    age: int | None = None
    avoid: tuple[str, ...] = ()
    likes: tuple[str, ...] = ()  # three cards, or all if there are fewer, match one of these
    count: int | None = None

    # What the agent must have understood
    recipient: str | None = None
    asks: tuple[Topic, ...] | None = None  # exactly these topics
    unknown: tuple[Literal["age", "budget"], ...] = ()  # never said, so not to be invented

    # How the cards must have changed
    cheaper: bool = False
    dearer: bool = False
    fresh: bool = False
    similar_to: int | None = None
    without: tuple[int, ...] = ()  # places in the first set shown, which must not come back

    # The answer or the order
    about: tuple[int, ...] = ()
    tool: str | None = None  # where the ending does not imply it
    says: str | None = None  # a regular expression
    quantity: int = 1
    note: str | None = None


class Task(Strict):
    id: str
    moves: tuple[str, ...] = Field(min_length=1)  # messages, or the buttons /choose N, /approve and /reject
    knows: dict[Topic, str] = {}  # told only when asked
    expect: Expect = Expect()
