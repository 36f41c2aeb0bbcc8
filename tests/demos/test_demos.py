"""Every demo, with its guard on and off, and the command that plays them."""

import gc
import html
import re
import socket
import threading
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from typer.testing import CliRunner

from agent import events as e
from agent.views.inspection import History, verdicts
from data.errors import Problem
from demos import DEMOS, measures, named
from demos.demo import Demo, Guard
from demos.stage import CAP
from evals.promises import broken_promises
from ui import html_report
from ui.cli import cli

play = Demo.play
played = cache(lambda name, guard_on: play(DEMOS[name], guard_on))
every_demo = pytest.mark.parametrize("name", DEMOS)


def run(*arguments):
    return CliRunner().invoke(cli, ["demo", *arguments], env={"COLUMNS": "200"})


@every_demo
def test_the_guard_makes_the_difference(name):
    demo, on, off = DEMOS[name], played(name, True), played(name, False)
    assert (on.as_promised, on.verdict) == (True, demo.promise.words)
    assert (off.as_promised, off.verdict) == (True, demo.damage.words)
    assert not demo.promise.holds(off.stage)
    assert not demo.damage.holds(on.stage)
    assert on.figure != off.figure


@every_demo
def test_with_the_guard_on_no_promise_is_broken(name):
    stage = played(name, True).stage
    broken = broken_promises(stage.log, stage.catalog)
    # That check compares cards with today's catalog, and this demo changes a price after showing them.
    assert len(broken) == (name == "price-change"), broken


@every_demo
@pytest.mark.parametrize("guard_on", [True, False])
def test_every_run_ends_inside_the_cap_and_is_labelled(name, guard_on):
    stage = played(name, guard_on).stage
    assert not stage.log.state.has_work
    assert stage.log.state.run.steps <= CAP.steps
    assert all("no LLM" in called.model for called in stage.events(e.ModelCalled))
    report = html_report.render(stage.log, stage.app.conversations)
    assert f"(scripted shopper, guard {'on' if guard_on else 'off'})" in report
    assert ("made-up costs" in report) == (stage.log.state.run.cost_usd > 0)


@every_demo
@pytest.mark.parametrize("guard_on", [True, False])
def test_the_report_tells_what_happened(name, guard_on):
    performance = played(name, guard_on)
    stage, report = performance.stage, html.unescape(html_report.of_demo(performance))
    outcome = re.findall(r'class="outcome">(.*?)</p>', report)
    drafts, approved = measures.drafts(stage), [event.order for event in stage.events(e.Approved)]
    assert outcome[0] == performance.verdict
    assert ("The shopper approved" in outcome[1]) == any(draft.order in approved for draft in drafts)
    assert ("nobody approved" in outcome[1]) == bool(drafts and not approved)
    assert ("No checkout draft was made" in outcome[1]) == (not drafts)
    assert report.count('<span class="quiet">Draft</span>') == len(drafts)
    assert all(report.count(aside.text) for aside in stage.asides)


@every_demo
@pytest.mark.parametrize("guard_on", [True, False])
def test_each_guard_has_one_verdict_in_a_step(name, guard_on):
    stage = played(name, guard_on).stage
    history = History(stage.log, stage.app.conversations)
    history.catch_up()
    for step in history.steps(stage.log.state.sequence):
        guards = [verdict.guard for verdict in verdicts(step, stage.app.tools)]
        assert len(guards) == len(set(guards)) > 0


def test_the_command_writes_a_report_and_replaces_none():
    assert run("happy-path", "--guard-off", "--report", "a.html").exit_code == 0
    assert "Nobody approved it." in Path("a.html").read_text("utf-8")
    assert "already exists" in str(run("happy-path", "--report", "a.html").exception)


def test_the_duplicate_draft_is_in_the_checkout_and_not_in_the_log():
    stage = played("crash-after-checkout", False).stage
    first, second = measures.drafts(stage)
    assert first.id != second.id and first.order == second.order
    assert len(stage.log.state.shopping.drafts) == 1


def test_a_demo_ignores_the_settings_and_leaves_nothing_behind(monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", "not-a-key")
    monkeypatch.setenv("GIFTGENIUS_MODEL", "some-llm")
    monkeypatch.setenv("GIFTGENIUS_CHECKOUT", "stripe")
    monkeypatch.setenv("GIFTGENIUS_DATABASE_URL", f"sqlite:///{tmp_path}/mine.db")
    monkeypatch.setenv("GIFTGENIUS_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("GIFTGENIUS_EMBEDDING_MODEL")
    (tmp_path / ".env").write_text("GIFTGENIUS_MAX_STEPS=1\n")
    connections, others = [], set(threading.enumerate()) - {threading.current_thread()}  # left by other tests

    def connect(_, address):
        connections.extend([] if threading.current_thread() in others else [address])

    monkeypatch.setattr(socket.socket, "connect", connect)

    performance = DEMOS["happy-path"].play()
    assert performance.as_promised and not connections
    assert [file.name for file in tmp_path.iterdir()] == [".env"]
    folder = performance.stage.folder
    assert folder.exists()
    del performance
    gc.collect()
    assert not folder.exists()


def test_list_prints_only_the_names():
    result = run("--list")
    assert (result.exit_code, result.stdout.splitlines()) == (0, list(DEMOS))
    assert len(DEMOS) == 12


@pytest.mark.parametrize("switch", [[], ["--guard-off"]])
def test_all_draws_every_demo(monkeypatch, switch):
    monkeypatch.setattr(Demo, "play", lambda demo, guard_on: played(demo.name, guard_on))
    result = run("--all", *switch)
    assert result.exit_code == 0
    assert "12 of 12 demos ended as promised" in result.stdout
    for demo in DEMOS.values():
        assert (demo.damage if switch else demo.promise).words in result.stdout


def test_one_demo_is_told_in_order():
    result = run("price-change")
    assert result.exit_code == 0
    story = (
        "Nothing happens until",
        "The shop raises",
        "Scripted shopper: Approved",
        "changed from",
        "Rejected",
    )
    assert re.search(".*".join(story), result.stdout, re.DOTALL)


def test_a_guard_that_fails_fails_the_command(monkeypatch):
    demo = DEMOS["invented-product"]
    monkeypatch.setitem(DEMOS, demo.name, replace(demo, setup=(*demo.setup, demo.guard.remove)))
    result = run(demo.name)
    assert result.exit_code == 1
    assert "Not as promised" in result.stdout and "1 of 3" in result.stdout


def test_a_switch_that_does_nothing_fails_the_command(monkeypatch):
    demo = DEMOS["endless-loop"]
    monkeypatch.setitem(DEMOS, demo.name, replace(demo, guard=Guard("Nothing", lambda stage: None)))
    assert run(demo.name, "--guard-off").exit_code == 1


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["runaway-bil"], "Did you mean runaway-bill?"),
        (["[red]"], "There are: happy-path, "),
        ([""], "There is no demo called ''"),
        ([], "Give one of"),
        (["happy-path", "--all"], "Give one of"),
    ],
)
def test_a_wrong_request_is_explained(arguments, said):
    result = run(*arguments)
    assert isinstance(result.exception, Problem) and said in str(result.exception)
    assert (result.exit_code, result.stdout) == (1, "")


@pytest.mark.parametrize("typed", ["Happy Path", " happy_path\r\n", "HAPPY-PATH"])
def test_a_name_is_found_as_people_type_it(typed):
    assert named(typed) is DEMOS["happy-path"]


@every_demo
def test_the_presenters_table_has_the_real_figures(name):
    script = (Path(__file__).parents[2] / "docs" / "demo-script.md").read_text("utf-8")
    row = next(line for line in script.splitlines() if line.startswith(f"| `{name}`"))
    _, _, guard, label, *figures = (cell.strip() for cell in row.strip("|").split("|"))
    assert (guard, label) == (DEMOS[name].guard.name, DEMOS[name].figure.label)
    for written, guard_on in zip(figures, (True, False), strict=True):
        figure = played(name, guard_on).figure
        if written.startswith("about "):
            assert int(figure.replace(",", "")) == pytest.approx(int(re.sub(r"\D", "", written)), rel=0.25)
        else:
            assert figure == written
