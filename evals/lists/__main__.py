import json
import sys
import tempfile
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from agent import actions
from agent.service import GiftGenius
from agent.store.log import Log
from agent.views.timeline import last_turns
from data.settings import Settings
from data.text import plain
from tools.lists.book import Book
from tools.lists.rows import lines

HELD_OUT = Path(__file__).with_name("held-out.jsonl")


def faults(turn: dict[str, Any], book: Book, log: Log, said: str) -> Iterator[str]:
    rows = [line for on in book.lists.values() for line in lines(book, on)]
    if turn.get("count", len(rows)) != len(rows):
        yield f"{len(rows)} people, not {turn['count']}"
    for who, wanted in turn.get("rows", {}).items():
        row = next((row for row in rows if _is(who, row["name"], row["relationship"])), None)
        for name, value in wanted.items():
            if not (row and _agrees(name, value, row[name])):
                yield f"{who}: {name} is {row and row[name]}, not {value}"
    yield from (
        f"the reply lacks {words}" for words in turn.get("says", ()) if plain(str(words)) not in plain(said)
    )
    shopping = log.state.shopping
    if (who := turn.get("for")) and not (
        shopping.cards and _is(who, shopping.brief.name, shopping.brief.relationship)
    ):
        yield f"no cards for {who}"


def play(app: GiftGenius, conversation: dict[str, Any]) -> Iterator[tuple[str, str, list[str]]]:
    """Each turn's message, reply and faults. Every conversation has a book of its own."""
    log = app.conversations.create(conversation["id"], visitor=conversation["id"])
    for turn in conversation["turns"]:
        state = app.play(log, actions.say(turn["say"]))
        said = last_turns(log.events, 1, app.language(state))[0].text
        yield turn["say"], said, list(faults(turn, app.people(log.visitor).book(), log, said))


def main(file: Path = HELD_OUT) -> None:
    with tempfile.TemporaryDirectory() as home:
        app = GiftGenius(Settings(home=Path(home), database_url=None, live_search="off"))
        app.catalog.index().settled.wait()
        played = [list(play(app, json.loads(line))) for line in file.read_text("utf-8").splitlines()]
    turns = [turn for conversation in played for turn in conversation]
    for message, reply, wrong in turns:
        print(f"> {message}\n< {reply}\n! {'; '.join(wrong)}\n\n" * bool(wrong), end="")
    print(f"Turns right: {sum(not wrong for *_, wrong in turns)} of {len(turns)}")
    print(
        f"Conversations right throughout: {sum(not any(t[2] for t in each) for each in played)} of {len(played)}"
    )


def _is(who: str, name: str | None, relationship: str | None) -> bool:
    return plain(who) in (*plain(name or "").split(), plain(name or ""), relationship)


def _agrees(name: str, wanted: object, found: str | None) -> bool:
    if name in ("budget", "spent"):
        return Decimal(str(wanted or 0)) == Decimal(found or 0)
    return plain(str(wanted)) in plain(found or "")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
