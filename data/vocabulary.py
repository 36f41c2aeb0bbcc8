"""The word lists in data/words/reader, loaded and compiled on first use."""

import csv
import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, Literal, NamedTuple

from babel import Locale

Language = Literal["en", "fr"]
Languages = tuple[Language, ...]
BOTH: Languages = ("en", "fr")

WORD = re.compile(r"[^\W\d_]+|\d+")
EDGE = r"(?!(?<=[a-z])[a-z])"  # anywhere but inside a word; unlike \b, it suits "$" and "50ish"
PUNCTUATION = dict(zip("’‘ʼ´`“”«»–—−…", "'''''\"\"\"\"---.", strict=True))
CODED = ("places", "days", "months", "ages", "implied_relations")  # their names are not what people say


class Entry(NamedTuple):
    name: str  # in English
    needs_cue: bool  # "running" alone is a hobby; "run" needs "loves to"


@lru_cache(maxsize=4096)
def _fold(char: str) -> str:
    return PUNCTUATION.get(char) or unicodedata.normalize("NFKD", char)[0].lower()[0]


def fold(text: str) -> str:
    """Lower case, with plain letters, digits, spaces and quotes. Offsets do not move."""
    return text.lower() if text.isascii() else "".join(map(_fold, text))


def singular(word: str) -> str:
    """Crude on purpose: a stemmer would confuse "anime" with "animals" and "boxes" with "boxing"."""
    return word[:-1] if len(word) > 3 and word[-1] in "sx" else word


def _key(phrase: str) -> tuple[str, ...]:
    return tuple(map(singular, WORD.findall(fold(phrase.replace("œ", "oe")))))


@cache
def load(name: str) -> dict[str, Any]:
    return tomllib.loads(files("data").joinpath(f"words/reader/{name}.toml").read_text("utf-8"))


def _expand(language: Language, name: str) -> str:
    lines = load(f"{language}/cues")[name].splitlines()
    return re.sub(r"<(\w+)>", lambda use: f"(?:{_expand(language, use[1])})", "|".join(lines))


@cache
def cue(languages: Languages, name: str) -> re.Pattern[str]:
    """One of the patterns in cues.toml."""
    return re.compile(f"{EDGE}(?:{'|'.join(_expand(each, name) for each in languages)}){EDGE}")


def _forms(language: Language, table: str) -> dict[str, list[str]]:
    """A table's names, each with the ways to say it. Babel supplies the countries."""
    if table == "countries":
        territories = Locale(language).territories.items()
        names = {code: [name] for code, name in territories if code.isalpha() and code not in ("EU", "UN")}
        return names | {code: names[code] + more for code, more in _forms(language, "places").items()}
    if table == "travel":
        english = Locale("en").territories
        return {
            english[code].lower(): [f"{forms[0]}?"] for code, forms in _forms(language, "countries").items()
        }
    written: dict[str, str] = load(f"{language}/terms")[table]
    rows = {name: forms.split(", ") if forms else [] for name, forms in written.items()}
    if language == "fr" or table in CODED:
        return rows
    return {name: forms if f"{name}?" in forms else [name, *forms] for name, forms in rows.items()}


@cache
def phrases(languages: Languages, table: str) -> dict[tuple[str, ...], Entry]:
    """One of the tables in terms.toml, by singular words. The first language and the first row win."""
    found: dict[tuple[str, ...], Entry] = {}
    for language in languages:
        for name, forms in _forms(language, table).items():
            for form in forms:
                found.setdefault(_key(form), Entry(name, form.endswith("?")))
    return found


@cache
def _french() -> dict[str, str]:
    tables = ("travel", "professions", "things", "interests", "occasions", "relations", "replies")
    return {name: forms[0].rstrip("?") for table in tables for name, forms in _forms("fr", table).items()}


def term_in(language: str, term: str) -> str:
    """An interest, exclusion, relationship or occasion in the shopper's language; itself if unknown."""
    return _proper_names().get(term) or (in_french(term) if language == "fr" else term)


@cache
def fandom_rows() -> list[dict[str, str]]:
    lines = files("data").joinpath("words/fandoms.psv").read_text("utf-8").splitlines()
    return list(csv.DictReader(lines, delimiter="|"))


@cache
def _proper_names() -> dict[str, str]:
    """A brief holds its interests in lower case."""
    return {
        row["name"].lower(): row["name"]
        for row in fandom_rows()
        if row["name"].lower() not in row["ordinary"].split(",")
    }


def in_french(term: str) -> str:
    french, name = _french(), term.strip().lower()
    if name in french:
        return french[name]
    owner, _, person = name.rpartition("'s ")
    if owner in french and person in french:
        feminine = owner in load("en/terms")["genders"]["female"].split(", ")
        article = "de l'" if fold(french[owner])[0] in "aeiou" else "de la " if feminine else "du "
        return f"{french[person]} {article}{french[owner]}"
    if name.endswith(" gear"):
        return f"matériel de {in_french(name.removesuffix(' gear'))}"
    entry = phrases(("en",), "things").get(_key(name)) or phrases(("en",), "interests").get(_key(name))
    return french.get(entry.name, term) if entry else term


def in_english(term: str) -> str:
    """A French interest or thing, as search needs it. Anything else stays as it is."""
    is_english = any(_key(term) in phrases(("en",), table) for table in ("interests", "things"))
    entry = phrases(("fr",), "interests").get(_key(term)) or phrases(("fr",), "things").get(_key(term))
    return entry.name if entry and not is_english else term


def is_a_term(text: str) -> bool:
    """Whether it is a hobby, a thing, a country or an occasion, however it is capitalised."""
    return any(
        _key(text) in phrases(BOTH, table)
        for table in ("interests", "things", "travel", "occasions", "professions")
    )


def occasion_in(text: str, whole: bool = False) -> str | None:
    words, known = _key(text), phrases(BOTH, "occasions")
    runs = (
        [words] if whole else [words[at:end] for at in range(len(words)) for end in range(len(words), at, -1)]
    )
    return next((known[run].name for run in runs if run in known), None)


def role_in(relationship: str | None) -> str:
    """Of "son's teacher", the teacher."""
    return (relationship or "").rpartition("'s ")[2]


def relationship_named(text: str) -> str | None:
    """ "My mum" and "ma mère" are the mother. Only the whole of a known phrase counts."""
    bare = re.sub(r"^(?:my|our|the|an?|another|m(?:on|a|es)|une?) ", "", fold(text.strip()))
    entry = phrases(BOTH, "relations").get(_key(bare))
    return entry.name if entry else None


@lru_cache(maxsize=512)
def ways_to_say(relationship: str | None) -> list[str]:
    forms = (form for language in BOTH for form in _forms(language, "relations").get(relationship or "", ()))
    return [relationship, *(form.rstrip("?") for form in forms)] if relationship else []
