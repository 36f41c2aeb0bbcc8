"""What a request says beside the brief: the giver's craft, or a turn in someone's life. See words/kinds.toml."""

import re

from data.text import mentions, word_list
from tools.shopping.brief import Brief

CLAUSE = re.compile(r"[.,;!?]| (?:but|mais) ")


def hinted(text: str, table: str) -> list[str]:
    """ "I can't sew" hints at nothing."""
    words = word_list("kinds")
    text = ", ".join(
        each for each in CLAUSE.split(text) if table != "crafts" or not mentions(each, words["unable"])
    )
    return [name for name, cues in words[table].items() if mentions(text, cues)]


def searches_hinted(text: str, brief: Brief) -> list[str]:
    if brief.kind == "homemade":
        return hinted(text, "crafts")
    return [] if brief.interests else hinted(text, "circumstances")


def speaks_of_making(text: str) -> bool:
    return mentions(text, word_list("kinds")["making"]) or bool(hinted(text, "crafts"))
