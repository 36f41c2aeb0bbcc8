"""`giftgenius list`: each person on each gift list."""

import json
from datetime import date

from rich.console import Console

from agent.store.log import LOCAL
from data.database import Database
from data.settings import load_settings
from tools.lists.rows import lines
from tools.lists.wording import Wording
from tools.shopping.people import People
from ui.commands.terminal import text


def show(console: Console, as_json: bool) -> None:
    book, wording = People(Database(load_settings()), LOCAL).book(), Wording("en", date.today())
    for on in book.lists.values():
        if not as_json:
            console.print(text(f"{wording.standing(on)} {wording.warning(on)}", "bold"))
        for line in lines(book, on):
            if as_json:
                print(json.dumps(line))
            else:
                budget = line["budget"] and f"budget {line['budget']}"
                console.print(
                    text(
                        f"  {line['name']}: "
                        + ", ".join(filter(None, (line["status"], line["gift"], budget)))
                    )
                )
    if not (as_json or book.lists):
        console.print(wording.say("list_none"))
