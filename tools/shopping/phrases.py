"""The sentences that code says to the shopper, in their language."""

from typing import Any

from data.text import word_list


def phrase(key: str, language: str, **values: object) -> Any:
    """A sentence from words/replies.toml, or a list of them."""
    entry = word_list("replies")[key][language]
    return entry.format(**values) if isinstance(entry, str) else entry
