"""Exercise 1, solved."""

from datetime import date

from tools.contract import Arguments, Refusal, Result, Tool, ToolContext


class Occasion(Arguments):
    day: date


def days_until(occasion: Occasion, context: ToolContext) -> Result:
    if (days := (occasion.day - context.today).days) < 0:
        raise Refusal(f"{occasion.day} has passed. Give its next date.")
    return Result(text=f"{days} days left")


DAYS_UNTIL = Tool(
    "days_until", "Count the days to a date.", Occasion, days_until, "Counting days", read_only=True
)
