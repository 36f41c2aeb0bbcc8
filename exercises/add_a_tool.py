"""Exercise 1: add a tool.

A model cannot count days reliably, so give it a tool that can. `days_until` takes a `day`, and answers
"12 days left". A day that has passed is refused, in words that say what to do instead.
"""

from tools.contract import Arguments, Result, Tool, ToolContext


class Occasion(Arguments):
    """Your turn: add the field. Its type becomes the schema, and the check on what the model sends."""


def days_until(occasion: Occasion, context: ToolContext) -> Result:
    """Your turn: count from `context.today`, and raise `tools.contract.Refusal` for the past."""
    return Result(text="I cannot count yet.")


DAYS_UNTIL = Tool(
    "days_until", "Count the days to a date.", Occasion, days_until, "Counting days", read_only=True
)
