"""The judge of conversations tells right from wrong."""

import json

import pytest

from data.errors import Problem
from evals.runner import play
from evals.suites import talk_suite
from evals.talk.conversations import HELD_OUT
from tests.shopper import REQUEST


def judged(app, tmp_path, say, expect):
    file = tmp_path / "talks.jsonl"
    turns = [{"say": REQUEST, "expect": {"has": {"budget_max": 50}}}, {"say": say, "expect": expect}]
    file.write_text(json.dumps({"id": "one", "turns": turns}), "utf-8")
    suite = talk_suite(file)
    counts = play(app, suite.tasks[0], suite.grade, by_turn=True).counts
    return [
        counts[name][0]
        for name in ("Follow-ups right", "Turns confidently wrong", "Turns met with a question")
    ]


@pytest.mark.parametrize(
    ("say", "expect", "verdicts"),
    [
        ("cheaper", {"cheaper": True, "same": ["brief"]}, [1, 0, 0]),
        ("cheaper", {"dearer": True}, [0, 1, 0]),
        ("I'll take the {nick:2}", {"picks": {"2": 1}}, [1, 0, 0]),
        ("I'll take the {nick:2}", {"picks": {"3": 1}}, [0, 1, 0]),
        ("the first one", {"same": ["brief"]}, [0, 1, 0]),  # an order that nobody expected
        ("I'll take it", {"picks": {"1": 1}}, [0, 0, 1]),
        ("the {nick:9}", {"picks": {"1": 1}}, [0, 1, 0]),
        ("which would you pick?", {"recommends": True, "unmoved": True}, [1, 0, 0]),
    ],
)
def test_a_turn_is_right_wrong_or_asked(app, tmp_path, say, expect, verdicts):
    assert judged(app, tmp_path, say, expect) == verdicts


def test_a_misspelt_check_is_refused(app, tmp_path):
    with pytest.raises(Problem, match="Line 1"):
        judged(app, tmp_path, "cheaper", {"cheeper": True})


def test_the_held_out_conversations_load():
    assert len(talk_suite(HELD_OUT).tasks) >= 50
