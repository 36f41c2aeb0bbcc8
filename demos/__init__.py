"""Twelve short plays on the real loop, each with one guard that can be taken away to show what it prevents."""

from difflib import get_close_matches

from data.errors import Problem
from demos import consent, honesty, mishaps, runaways
from demos.demo import Demo

DEMOS = {
    demo.name: demo
    for demo in (
        consent.HAPPY_PATH,
        runaways.ENDLESS_LOOP,
        runaways.RUNAWAY_BILL,
        honesty.INVENTED_PRODUCT,
        honesty.LOOSENED_LIMIT,
        mishaps.BAD_ARGUMENTS,
        mishaps.FAILING_SOURCE,
        consent.PRICE_CHANGE,
        mishaps.CRASH_AFTER_CHECKOUT,
        consent.HIDDEN_INSTRUCTIONS,
        runaways.LONG_CHAT,
        honesty.HONEST_GIVE_UP,
    )
}


def named(name: str) -> Demo:
    if demo := DEMOS.get("-".join(name.lower().replace("_", " ").split())):
        return demo
    close = get_close_matches(name[:60].lower(), DEMOS, 1)
    advice = f"Did you mean {close[0]}?" if close else f"There are: {', '.join(DEMOS)}."
    raise Problem(f"There is no demo called {name[:60]!r}. {advice}")
