"""Fandoms, teams and brands: the names that some gift ideas take."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from data.text import mentions, word_list
from data.vocabulary import WORD, fandom_rows, fold

ANY = "any"
LONGEST = 8  # words
NAME_ENDS = r"(?= ?[\"”».,;:!?(]| (?:and|but|et|mais|which|that|who|for) |$)"
INTRODUCED = (
    # "a band called the mountain goats"
    re.compile(
        rf"(?P<sort>\w+) (?:called|appelée?|qui s'appelle) [\"“«]? ?(?P<name>[\w'’&-]+(?: [\w'’&-]+){{0,4}}?){NAME_ENDS}"
    ),
    # "his favourite band is Belle and Sebastian", whose "and" joins no two things
    re.compile(
        r"(?P<sort>band|show|groupe) (?:is |est )?(?P<name>[A-Z]\w+(?: (?:(?:and the|and|&|of|the) )?[A-Z]\w+)+)"
    ),
)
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
    for called in (each for pattern in INTRODUCED for each in pattern.finditer(text)):
        start, end = called.span("name")
        if (sort := sort_in(called["sort"])) != ANY and all(
            end <= other[0] or other[1] <= start for other in found
        ):
            found.append(
                (
                    start,
                    end,
                    Fandom(called["name"].title() if called["name"].islower() else called["name"], sort),
                )
            )
    return tuple(sorted(found, key=lambda each: each[0]))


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
            for form in (row["name"], row["name"].replace("'", ""), *row["also"].split(","))
            if (key := _key(form))
        }
    return table
