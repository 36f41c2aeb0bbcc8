"""Keeps text from shoppers, models and catalogs as text wherever Streamlit reads Markdown."""

import re

WORD_JOINER = "\u2060"


def escape(text: object) -> str:
    """One line, with no LaTeX, image, link, icon or emphasis."""
    # Addresses become links even when escaped, so an invisible character breaks them up. Not ids: they get copied.
    line = re.sub(r"(?i)(:(?=/|\S+:|material)|@|www)", rf"\1{WORD_JOINER}", " ".join(str(text).split()))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", line)


def link(label: object, address: str) -> str:
    """To an address that is known to be http(s), which arrives as it was given."""
    target = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", "".join(address.split()))
    return f"[{escape(label)}]({target})"
