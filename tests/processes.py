"""Real processes that share a test's database, and what they do there."""

import multiprocessing
import os
import signal
import sys
import time

from agent import actions
from agent.service import GiftGenius
from agent.store.log import Log
from data.catalog.sample_source import SAMPLE, sample_fingerprint
from data.errors import Problem
from tests.promises import WatchedCheckout
from tools.checkout.choice import open_checkout

PATIENCE = 60  # seconds: only a test that is failing waits this long
KILLED, REFUSED = -signal.SIGKILL, 3
JOURNEY = ("I need a gift for my dad, who loves hiking and coffee", "Up to $50", "the first one")

# Forked from a server that has done the imports, a process starts in milliseconds.
context = multiprocessing.get_context("forkserver")
context.set_forkserver_preload(
    ["pytest", "agent.service", "sqlalchemy.dialects.sqlite", "tests.warm", __name__]
)


def start(work, app, log, *arguments):
    process = context.Process(target=_main, args=(work, app.settings, log.id, *arguments), daemon=True)
    process.start()
    return process


def exit_code(process):
    process.join(PATIENCE)
    return process.exitcode


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def shrink_catalog(app):
    """Keep only what these journeys need, so that each process indexes it quickly."""
    kept = [gift for gift in app.catalog.products() if {"hiking", "coffee"} & set(gift.interests)]
    app.catalog.replace(SAMPLE, kept, sample_fingerprint())


def finish_journey(app, log):
    """Carry on from wherever the log stands, as a shopper who reloads the page would."""
    log.refresh()
    app.runner.finish(log)
    for text in JOURNEY[len(log.state.shopping.said) :]:
        app.play(log, actions.say(text))
    if log.state.pending:
        app.play(log, actions.approve(log.state.pending.id))


def journey_killed_at(app, log, sequence):
    append = Log.append

    def append_then_die(*arguments, **named):
        state = append(*arguments, **named)
        if state.sequence >= sequence:
            _die()
        return state

    Log.append = append_then_die
    finish_journey(app, log)


def approve_killed_in_checkout(app, log, moment):
    app.checkout = WatchedCheckout(app, **{moment: _die})
    app.play(log, actions.approve(log.state.pending.id))


def approve_at_the_merchant(app, log):
    app.checkout = open_checkout(app.settings, app.database)
    app.play(log, actions.approve(log.state.pending.id))


def approve_together(app, log, barrier):
    approve = actions.approve(log.state.pending.id)
    waits = iter([barrier.wait])

    def decide_then_wait(state):
        events = approve(state)
        for wait in waits:  # so both have seen the request open before either commits
            wait(PATIENCE)
        return events

    try:
        app.play(log, decide_then_wait)
    except Problem:
        app.runner.finish(log)
        sys.exit(REFUSED)


def approve_and_stall(app, log, stalled, carry_on):
    app.checkout = WatchedCheckout(app, after=lambda: (stalled.release(), carry_on.acquire(timeout=PATIENCE)))
    app.play(log, actions.approve(log.state.pending.id))


def _main(work, settings, conversation_id, *arguments):
    app = GiftGenius(settings)
    app.checkout = WatchedCheckout(app)
    work(app, app.conversations.open(conversation_id), *arguments)


def _die():
    os.kill(os.getpid(), signal.SIGKILL)
