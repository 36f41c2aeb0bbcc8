"""Programs written against 0.1 keep working, and the loop can be had without the gifts."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from agent.views.replay import requests
from agent.views.timeline import last_turns
from data import moved
from tests.fake_server import FakeServer, calls, says

EXAMPLE = Path(__file__).parents[1] / "examples" / "own_agent.py"
OLD_PROGRAM = """
from functools import reduce
from agent.events import EVENT
from agent.state import State, fold

edit = EVENT.validate_json('{"kind": "brief_edited", "brief": {"age": 7}}')
assert reduce(fold, [edit], State()).shopping.brief.age == 7

from agent import actions, timeline
from agent.models.planner.scene import Scene
from agent.models.scripted import ScriptedModel, calls, says
from agent.prompts import INSTRUCTIONS, build_request, facts_in
from agent.service import GiftGenius
from data.settings import load_settings
from evals.demos.demo import Demo
from tools.contract import Arguments, Context, Result, Tool
from tools.reader import numbers, read
from tools.reader.numerals import Number
from tools.toolbox import TOOLS, Toolbox

def wrapping(_: Arguments, context: Context) -> Result:
    assert context.catalog.products() and context.shopping.said
    return Result(text='{"price": "$4.37"}', note="")

app = GiftGenius(load_settings(), ScriptedModel([calls("wrap"), says("Wrapping costs $4.37.")]))
app.tools = Toolbox((*TOOLS, Tool("wrap", "Price the wrapping.", Arguments, wrapping, doing="Wrapping")))
log = app.conversations.create("Old")
state = app.play(log, actions.say("Can you wrap it?"))
(turn,) = timeline.last_turns(log.events, 1)
assert (turn.entries[0].title, turn.text) == ("Wrapping", "Wrapping costs $4.37.")
assert facts_in(build_request(state, INSTRUCTIONS, Toolbox().schemas(state.shopping)))
assert actions.choose and read("my dad is 60").age == 60
"""


def python(*arguments, typed=""):
    done = subprocess.run([sys.executable, *arguments], input=typed, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_every_old_path_leads_to_the_same_module():
    assert [old for old, new in moved.MODULES.items() if import_module(old) is not import_module(new)] == []


def test_every_old_name_is_there():
    places = [old.rpartition(".") for old in moved.NAMES]
    assert all(hasattr(import_module(module), name) for module, _, name in places)


def test_an_old_program_runs_and_its_tool_has_its_label_and_its_prices():
    assert python("-c", OLD_PROGRAM) == ""


def test_the_loop_loads_nothing_about_gifts():
    loaded = python("-c", "import sys, agent.loop, agent.store.app; print(*sys.modules)").split()
    ours = [name for name in loaded if name.startswith(("agent.", "tools.", "data."))]
    words = ("gift", "shopping", "group", "checkout", "catalog", "builtin", "patterns", "money")
    assert "agent.loop" in ours and [name for name in ours if any(word in name for word in words)] == []


@pytest.mark.parametrize(("typed", "booked"), [("y\n", True), ("n\n", False), ("", False)])
def test_the_example_agent_books_only_what_is_approved(typed, booked):
    printed = python(EXAMPLE, typed=typed)
    assert "Approve Library at 14:00?" in printed and "no LLM" in printed
    assert ("Booked: Library" in printed) == booked


def test_the_example_agent_runs_on_a_server_and_opens_in_the_gift_apps_inspector(monkeypatch, app):
    with FakeServer(calls(("book_room", {"name": "Attic", "hour": 9})), says("Booked.")) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        assert "Booked: Attic at 9:00" in python(EXAMPLE, typed="y\n")
    log = app.conversations.open(app.conversations.newest()[0].id)
    sent = [request.messages[-1].text for _, request in requests(log, app.conversations)]
    assert sent == [body["messages"][-1]["content"] for body in server.bodies]
    assert last_turns(log.events, 2)[0].entries[0].title == "Booking a room"
