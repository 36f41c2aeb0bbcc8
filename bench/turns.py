"""A turn of the built-in planner: how long it takes, and what a long conversation costs in time and space."""

import re
import sqlite3
from contextlib import closing
from itertools import cycle
from pathlib import Path
from statistics import median

from streamlit import config
from streamlit.testing.v1 import AppTest

from agent import actions
from agent.service import GiftGenius
from agent.store.log import Log
from bench.measure import REQUESTS, p95, report, seconds
from data.settings import Settings
from evals.suites import talk_suite
from evals.talk.conversations import HELD_OUT

# Ten turns, repeated, so that early and late turns do the same work.
ROUND = (
    "A gift for my dad, who loves hiking and coffee. Up to $50.",
    "cheaper",
    "compare the first two",
    "Now for my sister, 28, into yoga and baking, $40",
    "will it arrive by Friday?",
    "actually make it 60",
    "One for my nephew, 7, who likes dinosaurs, $30",
    "tell me more about the second one",
    "the first one",
    "no thanks",
)


def main() -> None:
    app = GiftGenius(Settings())
    app.catalog.index().settled.wait()
    _first_turns(app)
    _follow_ups(app)
    _long_conversation(app)


def _first_turns(app: GiftGenius) -> None:
    app.play(app.conversations.create("Warm-up"), actions.say(ROUND[0]))
    samples = []
    for request in REQUESTS:
        log = app.conversations.create(request)
        took = seconds(app.play, log, actions.say(request))
        samples += [took] * bool(log.state.shopping.cards)
    report(f"Message to cards, p95 of {len(samples)} requests", p95(samples) * 1000, "ms", 150)


def _follow_ups(app: GiftGenius) -> None:
    samples = []
    for task in talk_suite(HELD_OUT).tasks:
        log = app.conversations.create(task.id)
        messages = (re.sub(r"\{.*?\}", "first one", move) for move in task.moves)
        samples += [seconds(app.play, log, actions.say(text)) for text in messages if re.search(r"\w", text)]
    report(f"A turn of a conversation, p95 of {len(samples)}", p95(samples) * 1000, "ms", 150)


def _long_conversation(app: GiftGenius) -> None:
    log, empty = app.conversations.create("Long"), _size(app)
    times, sizes, redraws = [], {}, {}
    for turn, message in zip(range(1, 501), cycle(ROUND), strict=False):
        times.append(seconds(app.play, log, actions.say(message)))
        if turn in (100, 500):
            sizes[turn] = _size(app) - empty
        if turn in (10, 500):
            redraws[turn] = _redraw(log)
    report("A turn at 500, against a turn at 10", sum(times[-20:]) / sum(times[5:25]), "x", 1.5)
    report("A redraw at turn 10", redraws[10] * 1000, "ms")
    report("A redraw at turn 500, against that", redraws[500] / redraws[10], "x", 1.5)
    report("Database growth over 100 turns", sizes[100] / 1e6, "MB", 2)
    report("Growth over 500 turns, against that", sizes[500] / sizes[100], "x")


def _redraw(log: Log) -> float:
    config.set_option("server.address", "127.0.0.1")  # the page is the host's only on loopback
    page = AppTest.from_file(str(Path(__file__).parents[1] / "app.py"), default_timeout=120)
    page.query_params["c"] = log.id
    assert not page.run().exception and len(page.chat_message) >= 16
    return median(seconds(page.run) for _ in range(9))


def _size(app: GiftGenius) -> int:
    with closing(sqlite3.connect(app.database.name)) as database:
        return int(
            database.execute(
                "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            ).fetchone()[0]
        )


if __name__ == "__main__":
    main()
