"""Everything that code says to a shopper comes from a message catalog: data/locales/LANGUAGE.toml."""

import tomllib
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from babel.dates import format_date
from babel.lists import format_list

from data.money import Money

LOCALES = Path(__file__).parent / "locales"


@cache
def messages(language: str) -> dict[str, Any]:
    """What a language's catalog lacks is said in English."""
    file = LOCALES / f"{language}.toml"
    own = tomllib.loads(file.read_text("utf-8")) if file.exists() else {}
    return own if language == "en" else messages("en") | own


def phrase(key: str, language: str, /, **values: object) -> Any:
    """A sentence, or a list of them. Amounts, dates and lists are written as the language writes them."""
    entry = messages(language)[key]
    if not values:
        return entry
    written = {name: _written(value, language) for name, value in values.items()}
    return entry.format(**written) if isinstance(entry, str) else [each.format(**written) for each in entry]


def _written(value: object, language: str) -> object:
    match value:
        case Money():
            return value.written(language)
        case date():
            return format_date(value, "EEEE d MMMM", language)
        case list() | tuple():
            return format_list([str(_written(each, language)) for each in value], locale=language)
    return value
