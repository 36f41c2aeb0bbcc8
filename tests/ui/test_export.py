"""`giftgenius export`, `giftgenius import`, and the HTML report."""

import errno
import json
import re
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from agent import actions
from agent.gifts import buttons
from agent.models.scripted import ScriptedModel, calls, says
from agent.store.log import IMPORTED
from agent.views import traces
from data.errors import Problem
from tests.browser import chromium
from tests.processes import shrink_catalog
from tests.shopper import REQUEST, Shopper
from ui import html_report
from ui.commands import export_command

HOSTILE = "</pre></title>'><img src=x.png onerror=alert(1)><script>alert(2)</script>{{ 7 }}[red]\x1b[2J"
cli = typer.Typer()
cli.command("export")(export_command.export)
cli.command("import")(export_command.import_trace)


def run(*arguments, **options):
    return (
        CliRunner().invoke(cli, arguments, catch_exceptions=False, env={"COLUMNS": "400"}, **options).stdout
    )


@pytest.fixture
def named(app):
    log = app.conversations.create("For Dad", "a b")
    app.play(log, actions.say("a gift for my dad"))
    return log


@pytest.fixture
def drafted(shopper):
    shrink_catalog(shopper.app)
    shopper.say(REQUEST)
    shopper.do(buttons.choose({shopper.gifts[0].id: 2}, "Love you"))
    shopper.approve()
    return shopper


def report(shopper):
    return html_report.render(shopper.log, shopper.app.conversations)


def test_a_conversation_goes_to_a_file_and_replays_in_another_data_folder(drafted, make_app, monkeypatch):
    assert run("export", drafted.log.id, "--output", "dad.jsonl") == "Wrote dad.jsonl\n"
    monkeypatch.setenv("GIFTGENIUS_HOME", "elsewhere")
    replay = run("import", "dad.jsonl")
    (row,) = make_app().conversations.newest(IMPORTED)
    draft = drafted.state.shopping.drafts[0]
    for words in (REQUEST, "(no LLM)", drafted.gifts[-1].title, draft.id, f"/inspect?c={row.id}\n"):
        assert words in replay
    assert "comes from an imported trace" in run("export", row.id)


def test_the_format_follows_the_name_and_redirected_output_gets_the_file_itself(named):
    run("export", "a b", "-o", "a.HTML")
    run("export", "http://localhost:8501/inspect?c=a+b", "-o", "a.txt", "--format", "jsonl")
    assert Path("a.HTML").read_text("utf-8") == run("export", "a b")
    assert Path("a.txt").read_text("utf-8") == (trace := run("export", "a b", "--format", "jsonl"))
    assert "a gift for my dad" in run("import", "-", input=trace)


def test_in_a_terminal_the_default_is_a_new_file_here(app, monkeypatch):
    app.conversations.create("Nothing yet", "../a")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    export_command.export("../a")
    assert "Nothing has been asked" in Path("giftgenius--a.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["export", "nope"], "no conversation called 'nope'. The most recent are:\n  a b  For Dad"),
        (["export", "\udcff"], "no conversation called"),
        (["export", "a b", "-o", "a.pdf"], "neither .html nor .jsonl"),
        (["export", "a b", "-o", "a.html", "--format", "jsonl"], "does not go with"),
        (["export", "a b", "-o", "missing/a.html"], "cannot be written: No such file"),
        (["export", "a b", "-o", "home", "--format", "html", "--force"], "not an ordinary file"),
        (["import", "missing.jsonl"], "cannot be read: No such file"),
        (["import", "home"], "cannot be read: Is a directory"),
    ],
)
def test_mistakes_are_explained(named, arguments, message):
    with pytest.raises(Problem, match=re.escape(message)):
        run(*arguments)
    assert [path.name for path in Path().iterdir()] == ["home"]


def test_a_file_is_replaced_only_on_request_and_only_whole(named, monkeypatch):
    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    (file := Path("a.html")).write_text("mine")
    with pytest.raises(Problem, match="already exists"):
        run("export", "a b", "-o", "a.html")
    with monkeypatch.context() as patch, pytest.raises(Problem, match="No space left"):
        patch.setattr(Path, "write_bytes", fill_the_disk)
        run("export", "a b", "-o", "a.html", "--force")
    assert file.read_text() == "mine" and {path.name for path in Path().iterdir()} == {"a.html", "home"}
    run("export", "a b", "-o", "a.html", "--force")
    assert "For Dad" in file.read_text("utf-8")


def test_the_report_leads_with_the_outcome(drafted):
    overview, runs = report(drafted).split("<main>")
    order = drafted.state.shopping.drafts[0].order
    for words in ("approved one checkout draft", "likes hiking, coffee", str(order.total), "(no LLM)"):
        assert words in overview
    for words in (
        "Approval was asked for",
        "Gift note: Love you",
        "The call to search_gifts",
        "You are GiftGenius",
    ):
        assert words in runs


def test_a_typed_yes_is_never_shown_with_the_draft(shopper):
    shopper.say(REQUEST, "the first one", "yes")
    shopper.approve()
    *_, typed, approved = report(shopper).split("<section>")
    assert ">yes</h2>" in typed and "Draft created" not in typed and "Checkout draft " not in typed
    assert "Draft created" in approved and "The shopper approved it." in approved


def test_the_report_owns_up_to_failures_and_unknown_costs(make_app):
    model = ScriptedModel([calls("teleport"), says("It costs $999.")], cost_per_step=None)
    shopper = Shopper(make_app(model))
    shopper.say(REQUEST)
    for words in ("The last run stopped", "did not succeed", "Held back a reply", "<dd>unknown</dd>"):
        assert words in report(shopper)


def test_hostile_text_stays_text_and_the_report_loads_nothing(drafted):
    conversations = drafted.app.conversations
    free = "title|text|note|says|reason|description|gift_note|notice|model|name|arguments|relationship"
    header, *lines = traces.dump(drafted.log, conversations).splitlines()
    markup = json.dumps(HOSTILE)[1:-1]
    lines = [
        line
        if line.startswith('{"hash"')
        else re.sub(f'"({free})":"(?!(said|derived|assumed)")', lambda field: field[0] + markup, line)
        for line in (header.replace("A test", "</title><img src=x.png>"), *lines)
    ]
    trace = "\n".join(lines).replace('"links":[]', f'"links":["https://shop.invalid/\\"{markup}"]')
    replay = run("import", "-", input=trace)
    assert "<script>alert(2)</script>{{ 7 }}[red]" in replay and "\x1b" not in replay
    run("export", conversations.newest(IMPORTED)[0].id, "-o", "report.html")

    with chromium() as browser:
        page, loaded = browser.new_page(viewport={"width": 360, "height": 700}, bypass_csp=True), []
        page.on("request", lambda request: loaded.append(request.url))
        page.goto(address := Path("report.html").resolve().as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        assert page.locator("img, script, link, iframe, [onerror], [src]").count() == 0
        assert page.inner_text("body").count("<script>alert(2)</script>{{ 7 }}") > 20
        hosts = page.evaluate("[...document.links].map(link => link.host)")
        assert hosts == ["duckduckgo.com"] * 5 + ["shop.invalid"]  # each card's own link, then the draft's
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert loaded == [address]
