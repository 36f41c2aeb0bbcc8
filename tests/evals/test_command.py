"""`giftgenius eval`, its baselines and its bars."""

import json

import pytest
from typer.testing import CliRunner

from agent.gifts.domain import TOOLS
from agent.models.scripted import ScriptedModel
from data.errors import Problem
from evals import baseline, suites
from evals.display import figures
from evals.evaluation import run_suite
from evals.runner import Outcome
from evals.scores import score, shortfalls
from tools.toolbox import Toolbox
from ui.cli import cli

ONE = suites.Suite("one", (suites.VAGUE,))
SHIPPED = baseline.FOLDER


@pytest.fixture(autouse=True)
def own_baselines(monkeypatch, tmp_path):
    monkeypatch.setattr(baseline, "FOLDER", tmp_path / "baselines")


def run(*arguments):
    return CliRunner().invoke(cli, ["eval", *arguments])


def quietly(outcomes, total, title):
    return outcomes


def outcome(task, passed=True, **more):
    return Outcome(task=task, trace="", faults=() if passed else ("wrong",), **more)


def test_the_planners_baseline_covers_every_task(monkeypatch):
    monkeypatch.setattr(baseline, "FOLDER", SHIPPED)
    ids = [task.id for task in suites.shopping_suite().tasks]
    assert len(ids) >= 60
    assert list(baseline.load("shopping", "builtin").passed) == ids


def test_json_has_a_line_for_each_conversation_and_a_verdict():
    result = run("--suite", "requests", "--only", "vague,request-1", "--repeats", "2", "--json")
    *lines, verdict = map(json.loads, result.stdout.splitlines())
    assert [(line["task"], line["passed"]) for line in lines] == [("vague", True), ("request-1", True)] * 2
    assert verdict["scores"]["counts"]["pass^2"] == [2, 2]
    assert result.exit_code == 0


def test_a_regression_fails_and_links_to_its_trace(tmp_path):
    file = tmp_path / "mine.jsonl"
    for budget, flags, code in ((50, ["--save"], 0), (50, [], 0), (70, [], 1)):
        file.write_text(json.dumps({"text": "for my dad, $50", "expect": {"budget_max": budget}}))
        result = run("--suite", "reading", "--file", str(file), *flags)
        assert result.exit_code == code
    assert "Worse than the baseline: line-1" in result.stdout
    assert "http://localhost:8501/?c=" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--only", "nope"], "no task called nope"),
        (["--only", "cheaper", "--save"], "whole suite"),
        (["--file", "bad.jsonl"], "goes with"),
        (["--suite", "reading", "--file", "missing.jsonl"], "cannot be read"),
        (["--suite", "reading", "--file", "bad.jsonl"], "Line 1"),
    ],
)
def test_bad_arguments_are_explained(tmp_path, arguments, message):
    (tmp_path / "bad.jsonl").write_text("{oops")
    error = run(*arguments).exception
    assert isinstance(error, Problem) and message in str(error)


@pytest.mark.parametrize("is_llm", [True, False])
def test_only_an_llms_baseline_goes_stale(make_app, is_llm):
    app = make_app(ScriptedModel([]))
    app.model.is_llm = is_llm
    run_suite(app, ONE, quietly, save=True)
    assert not run_suite(app, ONE, quietly).comparison.stale
    app.tools = Toolbox(TOOLS[1:])
    assert run_suite(app, ONE, quietly).comparison.stale == is_llm


def test_a_failing_model_does_not_end_the_run(make_app):
    suite = suites.requests_suite().only(["vague", "request-1", "request-2"])
    verdict = run_suite(make_app(ScriptedModel([])), suite, quietly)
    assert verdict.scores.counts["Success"] == (0, 3) and verdict.problems


def test_the_bar_for_requests():
    suite = suites.requests_suite()

    def falls_short(passing, vague):
        return bool(shortfalls(suite, [vague, *(outcome(f"request-{n}", n < passing) for n in range(20))]))

    assert not falls_short(15, outcome("vague"))
    assert falls_short(14, outcome("vague"))
    assert falls_short(20, outcome("vague", passed=False))
    assert shortfalls(ONE, [outcome("vague", broken=("a draft without approval",))])


def test_pass_k_needs_every_repeat_and_an_unknown_cost_stays_unknown():
    scores = score(ONE, [outcome("vague", cost_usd=1), outcome("vague", passed=False)], "model", None)
    assert scores.counts == {"Success": (1, 2), "pass^2": (0, 1)}
    assert figures(scores)["Cost a task"] == "unknown"


def test_a_pattern_has_a_baseline_of_its_own(tmp_path):
    file = tmp_path / "mine.jsonl"
    file.write_text(json.dumps({"text": "for my dad who hikes, $50", "expect": {"budget_max": 50}}))
    for pattern in ("agent", "routed"):
        assert run("--suite", "reading", "--file", str(file), "--pattern", pattern, "--save").exit_code == 0
    assert [baseline.load("reading-mine", "builtin", pattern).steps for pattern in ("agent", "routed")] == [
        2,
        1,
    ]
