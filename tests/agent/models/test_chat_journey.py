"""The whole journey in script mode: a real process, talking to a fake server."""

import json
import os
import subprocess
import sys

from tests.fake_server import BRIEF, SEARCH, FakeServer, calls, first_found, says

COMMAND = [sys.executable, "-c", "from ui.cli import main; main()", "chat", "--json"]


def test_from_a_vague_request_to_one_draft():
    question = ("ask_user", {"question": "What is your budget, and what does he like?", "options": ["Skip"]})
    script = [
        calls(("update_brief", {"relationship": "father"})),
        calls(question),
        calls(BRIEF),
        calls(SEARCH),
        first_found,
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        FakeServer(*script, otherwise=says("Your draft is ready.")) as server,
        subprocess.Popen(COMMAND, env=os.environ | server.environment, **pipes) as process,
    ):

        def send(**line):
            print(json.dumps({"conversation": "dad"} | line), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        asked = send(say="I need a gift for my dad")
        assert (asked["status"], asked["text"]) == ("question", question[1]["question"])

        shown = send(say="Up to $50. He loves hiking and coffee.")
        assert shown["brief"]["budget_max"] == "50.00"
        assert len(shown["gifts"]) == 3 and all(float(gift["price"]) <= 50 for gift in shown["gifts"])

        gift = shown["gifts"][1]
        server.add(calls(("create_checkout_draft", {"items": [{"id": gift["id"], "quantity": 1}]})))
        waiting = send(say="The second one")
        assert (waiting["status"], waiting["approval"]["total"], waiting["drafts"]) == (
            "approval",
            gift["price"],
            [],
        )

        done = send(approve=waiting["approval"]["id"])
        assert (done["status"], [draft["total"] for draft in done["drafts"]]) == ("idle", [gift["price"]])

        again = send(approve=waiting["approval"]["id"])
        assert again["error"] and again["drafts"] == done["drafts"]

        assert process.communicate(timeout=60)[0] == ""
    assert process.returncode == 0
    assert done["model"].startswith("fake-model") and not server.refused
