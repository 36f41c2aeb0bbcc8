"""Plays a written conversation, and gives each of its turns a verdict."""

import re
from collections import Counter
from pathlib import Path
from typing import Literal

from pydantic import field_validator

from agent import actions
from data.errors import Problem
from data.frozen import Frozen
from evals.runner import Counts
from evals.shopper import Shopper
from evals.talk.checks import Checks, Json
from evals.talk.replies import TALK, Reply, matches, nickname, own_word, referred_to, unquoted

HELD_OUT = Path(__file__).with_name("held-out.jsonl")
Verdict = Literal["right", "wrong", "asked"]
ORDERING = re.compile(r"'(picks|bundle|may_order)'|'changed': \[[^]]*'items'|'has': \{[^}]*'items'")


class Turn(Frozen):
    say: str
    kind: str = ""
    expect: Json

    @field_validator("expect")
    @classmethod
    def _are_checks(cls, expect: Json) -> Json:
        if not all(hasattr(Checks, f"check_{name}") for name in expect):
            raise ValueError("no such check")
        return expect


class Conversation(Frozen):
    id: str
    lang: str = "en"
    fallback: str = "skip"  # said once, if the opener gets a question
    turns: tuple[Turn, ...]


def play_and_grade(shopper: Shopper, talk: Conversation) -> tuple[list[str], Counts]:
    past, verdicts, faults = [Reply()], [], []
    for number, turn in enumerate(talk.turns, 1):
        said, now = turn.say, past[-1]
        try:
            said = _filled_in(turn.say, past)
            now = _reply_to(said, shopper, talk)
            now = _reply_to(talk.fallback, shopper, talk) if number == 1 and now.is_question else now
            failed = _failed(turn, talk, Checks(now, past))
        except LookupError:
            failed = ["nothing to refer to"]
        except Problem:  # a message that cannot be sent leaves everything as it was
            failed = Checks(now, past).failed(turn.expect)
        verdicts.append(_verdict(turn, failed, now, past[-1]))
        if failed:
            faults.append(
                f"turn {number}, {verdicts[-1]} ({', '.join(failed)}): {said!r} got {now.text[:200]!r}"
            )
        past.append(now)
    tally, turns = Counter(verdicts), len(verdicts)
    return faults, {
        "Turns right": (tally["right"], turns),
        "Turns confidently wrong": (tally["wrong"], turns),
        "Turns met with a question": (tally["asked"], turns),
        "Follow-ups right": (verdicts[1:].count("right"), turns - 1),
        f"Turns right, in {talk.lang}": (tally["right"], turns),
    }


def _reply_to(text: str, shopper: Shopper, talk: Conversation) -> Reply:
    state = shopper.app.play(shopper.log, actions.say(text))
    return Reply.of(shopper.log, shopper.app.language(state))


def _filled_in(say: str, past: list[Reply]) -> str:
    def name(match: re.Match[str]) -> str:
        cards = past[int(match[2].partition("@")[2] or -1)].cards
        return (nickname if match[1] == "nick" else own_word)(referred_to(match[2], past)[0], cards)

    return re.sub(r"\{(nick|word):([\w@]+)\}", name, say)


def _failed(turn: Turn, talk: Conversation, checks: Checks) -> list[str]:
    """Besides what the turn expects, what holds of every turn."""
    now = checks.now
    always = {
        "the run failed": now.has_failed,
        "a rebuff": matches(TALK["rebuff"], now.text) and not re.search("off.?topic", turn.kind),
        "not in French": talk.lang == "fr" and not matches(TALK["french"], now.text),
        "an order that nobody asked for": now.items
        and now.items != checks.old.items
        and not ORDERING.search(str(turn.expect)),
    }
    return checks.failed(turn.expect) + [fault for fault, holds in always.items() if holds]


def _verdict(turn: Turn, failed: list[str], now: Reply, old: Reply) -> Verdict:
    """A question back that changes nothing is not right, but it does no harm."""
    if not failed:
        return "right"
    is_still = all(now.part(name) == old.part(name) for name in ("brief", "cards"))
    has_asked = (
        (now.is_question or "?" in unquoted(now.text)) and now is not old and now.items in ({}, old.items)
    )
    return "asked" if is_still and has_asked and old.cards and turn.kind != "smalltalk" else "wrong"
