"""What first cards cost in model calls and tokens, and how much of each request a server could have cached."""

import json
from itertools import pairwise
from statistics import median

from agent import actions
from agent.models.protocol import Request
from agent.service import GiftGenius
from agent.views.replay import requests
from bench.measure import REQUESTS, report
from bench.turns import ROUND
from data.settings import Settings


def main() -> None:
    app = GiftGenius(Settings())
    app.catalog.index().settled.wait()
    firsts = [sent for message in REQUESTS if (sent := _until_cards(app, message))]
    report(f"Model calls to first cards, median of {len(firsts)} requests", median(map(len, firsts)), "", 2)
    report("The same, at most", max(map(len, firsts)))
    tokens = [[request.estimated_tokens() for request in sent] for sent in firsts]
    report("Prompt tokens to first cards (estimated), median", median(map(sum, tokens)))
    report("The largest of those prompts", max(map(max, tokens)), "", 4096)

    log = app.conversations.create("Thirty turns")
    for message in ROUND * 3:
        app.play(log, actions.say(message))
    texts = [_as_sent(request) for _, request in requests(log, app.conversations)]
    pairs = [(_in_common(before, now), len(now)) for before, now in pairwise(texts)]
    shares = [100 * repeated / whole for repeated, whole in pairs]
    repeated, whole = map(sum, zip(*pairs, strict=True))
    report(
        f"Share of {len(pairs)} requests that repeats the last one's front",
        100 * repeated / whole,
        "%",
        least=80,
    )
    report("The same for one request, median", median(shares), "%", least=80)
    report("The same, at worst", min(shares), "%", least=80)
    report("Requests under 80%", sum(share < 80 for share in shares))


def _until_cards(app: GiftGenius, message: str) -> list[Request]:
    """Nothing where the message leads to a question."""
    log = app.conversations.create(message)
    has_cards = app.play(log, actions.say(message)).shopping.cards
    return [request for _, request in requests(log, app.conversations)] if has_cards else []


def _in_common(one: str, other: str) -> int:
    differing = (place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _as_sent(request: Request) -> str:
    """In the order of a chat template: the tools, then the messages."""
    messages = (f"{m.role} {m.text} {[(c.name, c.arguments) for c in m.calls]}" for m in request.messages)
    return json.dumps(request.tools) + "\n".join(messages)


if __name__ == "__main__":
    main()
