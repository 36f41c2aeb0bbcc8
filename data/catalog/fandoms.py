"""Fandoms, teams and brands: the names that some gift ideas take."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from data.text import mentions, word_list
from data.vocabulary import WORD, fandom_rows, fold

ANY = "any"
LONGEST = 8  # words
Key = tuple[str, ...]


@dataclass(frozen=True)
class Fandom:
    name: str
    sort: str = ANY
    interest: str = ""  # the sample's closest tag


def fandom_called(phrase: str) -> Fandom | None:
    """Even by an ordinary word, such as "queen"."""
    return entry[0] if (entry := _table().get(_key(phrase))) else None


@lru_cache(maxsize=4096)
def fandoms_in(text: str) -> tuple[tuple[int, int, Fandom], ...]:
    """Where each starts and ends. An ordinary word counts only where the words around it make it a name."""
    words, found = list(WORD.finditer(fold(text))), list[tuple[int, int, Fandom]]()
    for first, word in enumerate(words):
        for last in reversed(range(first, min(first + LONGEST, len(words)))):
            fandom, is_ordinary = _table().get(
                tuple(each[0] for each in words[first : last + 1]), (None, False)
            )
            start, end = word.start(), words[last].end()
            if (
                fandom
                and (not found or start >= found[-1][1])
                and (not is_ordinary or is_a_name(text, start, end))
            ):
                found.append((start, end, fandom))
    return tuple(found)


def interests_in(text: str) -> list[tuple[int, int, str]]:
    """As a brief holds them: "zelda" stays as it was said, and a "swiftie" likes taylor swift."""
    return [
        (
            start,
            end,
            (text[start:end] if {*_key(text[start:end])} < {*_key(each.name)} else each.name).lower(),
        )
        for start, end, each in fandoms_in(text)
    ]


def is_a_name(text: str, start: int, end: int) -> bool:
    cues, before = word_list("fandoms"), re.split(r"[.!?\n]", text[:start])[-1]
    led_by = fold(" " + before.strip())
    if mentions(" ".join(text[end:].split()[:1]), cues["just_after"]) or _ends_in(
        led_by, cues["just_before"]
    ):
        return True
    return (
        text[start].isupper() and mentions(before, cues["liking"]) and not _ends_in(led_by, cues["not_after"])
    )


def sort_in(sentence: str) -> str:
    sorts: dict[str, list[str]] = word_list("fandoms")["sorts"]
    return next((sort for sort, cues in sorts.items() if mentions(sentence, cues)), ANY)


def without_its_sort(phrase: str) -> str:
    """Of "the band Velvet Harbour", the name."""
    return " ".join(word for word in phrase.removeprefix("the ").split() if sort_in(word) == ANY)


def _ends_in(text: str, cues: list[str]) -> bool:
    return text.endswith(tuple(f" {fold(cue)}" for cue in cues))


def _key(phrase: str) -> Key:
    words = WORD.findall(fold(phrase))
    return tuple(words[words[:1] == ["the"] :])


@cache
def _table() -> dict[Key, tuple[Fandom, bool]]:
    """By each way to say it, with whether that is an ordinary word too."""
    table: dict[Key, tuple[Fandom, bool]] = {}
    for row in fandom_rows():
        fandom, ordinary = (
            Fandom(row["name"], row["sort"], row["interest"]),
            {*map(_key, row["ordinary"].split(","))},
        )
        table |= {
            key: (fandom, key in ordinary)
            for form in (row["name"], *row["also"].split(","))
            if (key := _key(form))
        }
    return table
