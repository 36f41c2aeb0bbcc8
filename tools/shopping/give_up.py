"""give_up: end the run honestly."""

from pydantic import Field

from tools.contract import Arguments, Result, Tool
from tools.shopping.context import Context
from tools.shopping.grounding import refuse_untrue


class Reason(Arguments):
    reason: str = Field(max_length=600, description="Why, and what the shopper could relax")


def give_up(given: Reason, context: Context) -> Result:
    refuse_untrue(given.reason, context.shopping)
    return Result(text="The shopper was told.", note=given.reason, ends="gave_up", says=given.reason)


GIVE_UP = Tool(
    name="give_up",
    description="Stop when nothing in the catalog can fit.",
    arguments=Reason,
    run=give_up,
    doing="Giving up",
    checks=("amounts",),
)
