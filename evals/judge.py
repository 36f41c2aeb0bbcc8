"""The grader's own idea of what a product is. It shares no code and no word list with the search."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path

from data.catalog.product import Product
from data.money import Money
from tools.shopping.brief import Topic

WORDS = tomllib.loads((Path(__file__).parent / "tasks" / "words.toml").read_text("utf-8"))


def has(text: str, phrases: Iterable[str]) -> bool:
    """Whether any phrase stands in the text as whole words, singular or plural."""
    plain = _plain(text)
    singulars = (re.sub(r"(?<=[cs]h)es$|(?<=\w\w[^s])s$", "", _plain(phrase)) for phrase in phrases)
    return any(re.search(rf"\b{re.escape(phrase)}(e?s)?\b", plain) for phrase in singulars if phrase)


def topics_asked(question: str) -> list[Topic]:
    sentences = " ".join(re.findall(r"[^.!?]*\?", question)) or question
    return [topic for topic, words in WORDS["asks"].items() if has(sentences, words)]


def is_among(label: str, entries: Iterable[str]) -> bool:
    """Whether a brief's list has this label: as a synonym, or with a word more or less ("red wine")."""
    return any(has(entry, _names(label)) or has(label, [entry]) for entry in entries)


def suits(product: Product, interest: str) -> bool:
    text = " | ".join([product.title, product.description, *product.interests])
    names = _names(interest)
    return has(text, [*names, *(word for name in names for word in WORDS["likes"].get(name, []))])


def is_ruled_out(product: Product, exclusion: str) -> bool:
    """Descriptions are left out here: "needs no batteries" is not a battery."""
    rule = next((rule for rule in WORDS["rule"] if exclusion in rule["when"]), {"words": [exclusion]})
    text = " | ".join([product.title, *product.interests])
    return has(text, rule.get("words", [])) or bool(set(product.traits) & set(rule.get("traits", [])))


def misfits(
    product: Product, budget: Decimal | None, currency: str, age: int | None, avoid: Iterable[str]
) -> list[str]:
    faults = [f"is ruled out ({exclusion})" for exclusion in avoid if is_ruled_out(product, exclusion)]
    if budget is not None and product.price.exceeds(limit := Money.of(budget, currency)):
        faults.append(f"costs {product.price}, over {limit}")
    if age is not None and not (product.min_age or 0) <= age <= (product.max_age or age):
        faults.append(f"is wrong for age {age}")
    return [f"{product.title} {fault}" for fault in faults]


def _names(label: str) -> list[str]:
    return [label, *(name for names in WORDS["same"] if label in names for name in names)]


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold().replace("-", " ").replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
