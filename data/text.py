"""Words reduced to stems, so that "Gardens" finds "gardening", and the shipped word lists."""

import hashlib
import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from py_rust_stemmers import SnowballStemmer

SENTENCE = re.compile(r"(?:[^.!?\n。！？]|\.(?=\S))+[.!?\n。！？]*")
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]")
_stem = lru_cache(maxsize=100_000)(SnowballStemmer("english").stem_word)
_FILLER = frozenset(["a", "an", "and", "the", "of", "for", "with", "to", "in", "on", "or", "s"])


def plain(text: str) -> str:
    """Lower case, with no accents or curly apostrophes."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    return letters if letters.isascii() else "".join(c for c in letters if not unicodedata.combining(c))


@lru_cache(maxsize=20_000)
def stems(text: str) -> frozenset[str]:
    return frozenset(_stem(word) for word in re.findall(r"\w+", plain(text)) if word not in _FILLER)


def mentions(text: str, phrases: list[str]) -> bool:
    """Whether any of the phrases stands in the text as whole words."""
    return _pattern(tuple(phrases)).search(plain(text)) is not None


def printable(text: str) -> str:
    """With no control characters but the line break, and none that turns the text round."""
    return INVISIBLE.sub("", re.sub(r"\r\n?|[\v\f]", "\n", text)).replace("\t", " ").strip()


def content_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def word_list(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "words" / f"{name}.toml").read_text("utf-8"))


@cache
def _pattern(phrases: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(re.escape(plain(phrase)) for phrase in phrases)})(?!\w)")
