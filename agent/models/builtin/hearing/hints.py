"""What a request says beside the brief: the giver's craft, or a turn in someone's life. See words/kinds.toml."""

import re

from data.text import mentions, word_list
from tools.shopping.brief import Brief

CLAUSE = re.compile(r"[.,;!?]| (?:but|mais) ")


def hinted(text: str, table: str) -> list[str]:
    return [name for name, cues in word_list("kinds")[table].items() if mentions(text, cues)]


def _crafts(text: str) -> list[str]:
    """ "I can't sew" names none."""
    able = (each for each in CLAUSE.split(text) if not mentions(each, word_list("kinds")["unable"]))
    return hinted(", ".join(able), "crafts")


def searches_hinted(text: str, brief: Brief) -> list[str]:
    if brief.kind == "homemade":
        return _crafts(text)
    return [] if brief.interests else hinted(text, "circumstances")


def speaks_of_making(text: str) -> bool:
    return mentions(text, word_list("kinds")["making"]) or bool(_crafts(text))
