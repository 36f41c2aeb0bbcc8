"""Mends a message's typos."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from rapidfuzz.distance import OSA

from agent.models.builtin.learned.language import is_in_use
from data.catalog.fandoms import fandoms_in
from data.vocabulary import BOTH, WORD, Languages, fold, load, phrases, singular

TABLES = ("relations", "occasions", "interests", "things", "professions")


def respell(text: str, languages: Languages) -> str:
    names = {at for start, end, _ in fandoms_in(text) for at in range(start, end)}
    return re.sub(
        r"(?<![\w'’])[^\W\d_]+",
        lambda word: word[0] if word.start() in names else _mend(word[0], languages),
        text,
    )


@cache
def _known() -> set[str]:
    terms = {word for table in TABLES for key in phrases(BOTH, table) for word in key}
    cues = " ".join(text for language in BOTH for text in load(f"{language}/cues").values())
    return terms | set(map(singular, WORD.findall(cues)))


@cache
def _targets(languages: Languages) -> dict[str, list[str]]:
    """What a typo may stand for, by first letter."""
    words = {word for table in TABLES for key in phrases(languages, table) for word in key}
    words.update(*(WORD.findall(load(f"{language}/cues")["often_mistyped"]) for language in languages))
    targets = defaultdict(list)
    for word in sorted(words):
        targets[word[0]].append(word)
    return targets


@lru_cache(maxsize=8192)
def _mend(said: str, languages: Languages) -> str:
    word = fold(said)
    for language in languages:
        if meant := load(f"{language}/terms")["spellings"].get(word):
            return str(meant)
    if len(word) < 5 or singular(word) in _known() or is_in_use(word, languages):
        return said
    for typed, plural in ((singular(word), word[len(singular(word)) :]), (word, "")):
        for target in _targets(languages).get(word[0], ()):
            if OSA.distance(typed, target, score_cutoff=1) == 1 and _is_slip(typed, target):
                return target + plural
    return said


def _is_slip(typed: str, target: str) -> bool:
    """With no dictionary, trust only the edits that seldom turn one real word into another."""
    if set(typed) == set(target):  # letters swapped, doubled or undoubled
        return len(target) >= 5
    if typed[-1] != target[-1]:  # more likely another form of the word
        return False
    return len(target) >= (6 if len(typed) < len(target) else 8)
