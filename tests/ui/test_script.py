"""Script mode: `giftgenius chat --json`."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from agent import actions
from tests.shopper import REQUEST
from ui.commands.script import respond

COMMAND = [sys.executable, "-c", "from ui.cli import main; main()", "chat", "--json"]
KEYS = {"conversation", "status", "stop_reason", "error", "text", "brief", "gifts", "approval", "drafts"}
KEYS |= {"summary", "steps"}
AMOUNT = re.compile(r"\d+\.\d\d")


def line(**fields):
    return json.dumps({"conversation": "a"} | fields).encode() + b"\n"


def run(lines, **settings):
    return subprocess.run(COMMAND, input=lines, capture_output=True, env=os.environ | settings, timeout=120)


def test_the_journey_line_by_line_and_across_a_restart():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(COMMAND, **pipes) as process:

        def send(**fields):
            process.stdin.write(line(**fields))
            process.stdin.flush()
            answer = json.loads(process.stdout.readline())
            assert set(answer) >= KEYS and answer["error"] is None
            return answer

        asked = send(say="something for my dad")
        assert asked["status"] == "question" and asked["text"] and asked["brief"]["budget_max"] is None
        shown = send(say="He is 60 and loves hiking. Up to $50.")
        chosen = send(say="the second one")
        assert process.communicate(timeout=120) == (b"", b"")

    brief = {"relationship": "father", "age": 60, "occasion": None, "budget_min": None, "budget_max": "50.00"}
    assert shown["brief"] == shown["brief"] | brief | {
        "currency": "USD",
        "interests": ["hiking"],
        "avoid": [],
    }
    assert shown["status"] == "idle" and shown["steps"] > 0 and 3 <= len(shown["gifts"]) <= 7
    for gift in shown["gifts"]:
        assert gift["id"] and gift["title"] and gift["reason"] and 0 <= gift["score"] <= 1
        assert AMOUNT.fullmatch(gift["price"]) and float(gift["price"]) <= 50 and gift["currency"] == "USD"
    approval = chosen["approval"]
    assert (chosen["status"], chosen["drafts"]) == ("approval", [])
    assert (approval["total"], approval["currency"]) == (shown["gifts"][1]["price"], "USD")

    done = run(line() + b"\xff not JSON\n" + line(approve=approval["id"]) * 2)
    assert (done.returncode, done.stderr) == (0, b"")
    resumed, malformed, approved, again = map(json.loads, done.stdout.splitlines())
    assert resumed == chosen and malformed["error"]
    [draft] = approved["drafts"]
    assert set(draft) >= {"id", "total", "currency", "url"} and draft["total"] == approval["total"]
    assert (approved["status"], approved["approval"], approved["error"]) == ("idle", None, None)
    assert "no longer open" in again["error"] and again["drafts"] == [draft]


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        ({"GIFTGENIUS_MAX_STEPS": "many"}, "GIFTGENIUS_MAX_STEPS"),
        ({"GIFTGENIUS_DATABASE_URL": "sqlite:///junk.db"}, "damaged"),
    ],
)
def test_a_start_that_fails_says_why_in_one_line(settings, why):
    Path("junk.db").write_text("not a database" * 100)
    done = run(line(say=REQUEST), **settings)
    [said] = done.stderr.decode().splitlines()
    assert (done.returncode, done.stdout) == (1, b"") and why in said


BAD_LINES = [
    (line(say=""), "empty"),
    (line(say=" \n\u200b"), "empty"),
    (line(say="a" * 4001), "4,000"),
    (line(say="a" * 1_000_000), "4,000"),
    (line(say="?!…"), "no words"),
    (line(say="for my\0 dad"), "NUL"),
    (line(say="my key is sk-" + "a" * 30), "API key"),
    (line(say="half a pair \ud83c"), "not valid"),
    (line(say=5), "say"),
    (line(shout="hello"), "shout"),
    (line(say="yes", approve="x"), "only one"),
    (line(approve="stale"), "no longer open"),
    (line(reject=""), "no longer open"),
    (line(conversation="b", approve="x"), "no conversation"),
    (line(conversation="b", say=""), "empty"),
    (line(conversation="", say="hello"), "conversation"),
    (b'{"say": "hello"}', "conversation"),
    (b'{"conversation": "a", "say": ', "JSON"),
    (b"[1, 2]", "object"),
    (b"[" * 50_000, "JSON"),
    (b"\xff\xfe", "JSON"),
]


def test_a_bad_line_gets_a_clear_error_and_changes_nothing(app):
    respond(app, line(say=REQUEST))
    before = respond(app, line(say="the first one"))
    for bad, why in BAD_LINES:
        answer = respond(app, bad)
        assert set(answer) >= KEYS and why in answer["error"], bad[:80]
        assert respond(app, line()) == before
    assert [row.id for row in app.conversations.newest()] == ["a"]
    assert len(respond(app, line(approve=before["approval"]["id"]))["drafts"]) == 1


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script> ![x](x.png) **dad** $5 $6 [bold]'; DROP TABLE event; --",
        "9" * 4000,
        "for my dad, up to $" + "9" * 400,
        "dad " * 999 + "🎁",
    ],
    ids=["markup", "digits", "a huge budget", "at the limit"],
)
def test_an_odd_message_is_kept_as_text_and_answered(app, text):
    answer = respond(app, line(say=text))
    assert answer["error"] is None and answer["text"] and answer["stop_reason"] in (None, "gave_up")
    assert app.conversations.open("a").events[0].text == text
    assert respond(app, line(say="Now one for my mom, who loves coffee. Up to $45."))["gifts"]


def test_a_bare_line_finishes_unfinished_work(app):
    app.conversations.create("Left by a killed process", "a").act(actions.say(REQUEST))
    assert respond(app, line())["gifts"]


def test_rejecting(app):
    respond(app, line(say=REQUEST))
    answer = respond(app, line(reject=respond(app, line(say="the first one"))["approval"]["id"]))
    assert (answer["status"], answer["approval"], answer["drafts"]) == ("idle", None, [])


def test_a_stop_gives_its_reason(make_app):
    answer = respond(make_app(max_steps=1), line(say=REQUEST))
    assert (answer["status"], answer["stop_reason"], answer["steps"]) == ("stopped", "steps", 1)
