"""The gift ideas that ship with the app."""

import csv
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from urllib.parse import urlencode

from data.catalog.product import Product, Wording
from data.money import Money
from data.phrases import phrase
from data.text import content_hash

SAMPLE = "sample"
SAMPLE_NOTICE = phrase("sample_notice", "en")
FOLDER = Path(__file__).parent / "sample"
LANGUAGES = [folder.name for folder in FOLDER.iterdir() if folder.is_dir()]
FILES = sorted(FOLDER.glob("*.psv"))


def sample_fingerprint() -> str:
    return content_hash("".join(file.read_text("utf-8") for file in FILES))


def sample_products() -> list[Product]:
    return list(_parsed())


@cache
def _parsed() -> list[Product]:
    return [_product(row) for row in _rows(FILES)]


def translated(product: Product, language: str) -> Product:
    """Only the sample has translations: a folder for each language."""
    wording = _translations(language).get(product.id)
    return product.model_copy(update={"translation": wording}) if wording else product


def other_titles(product: Product) -> str:
    """For a word that the reader could not put into English."""
    wordings = (_translations(language).get(product.id) for language in LANGUAGES)
    return " ".join(wording.title for wording in wordings if wording)


@cache
def _translations(language: str) -> dict[str, Wording]:
    return {f"{SAMPLE}:{row['id']}": Wording(**row) for row in _rows((FOLDER / language).glob("*.psv"))}


def _rows(files: Iterable[Path]) -> Iterator[dict[str, str]]:
    for file in files:
        yield from csv.DictReader(file.read_text("utf-8").splitlines(), delimiter="|")


def _product(row: dict[str, str]) -> Product:
    youngest, _, oldest = row["ages"].rstrip("+").partition("-")
    return Product(
        id=f"{SAMPLE}:{row['id']}",
        title=row["title"],
        price=Money.of(row["price"]),
        description=row["description"],
        category=row["category"],
        interests=_list(row["interests"]),
        traits=_list(row["traits"]),
        kind=row["kind"],
        feel=_list(row["feel"]),
        suits=_list(row["suits"]),
        unsuited=_list(row["unsuited"]),
        min_age=int(youngest),
        max_age=int(oldest) if oldest else None,
        stock=int(row["stock"]),
        delivery_days=int(row["days"]),
        ships_to=_list(row["ships_to"]),
        tip=row["tip"],
        url="https://duckduckgo.com/?" + urlencode({"q": row["title"]}),
    )


def _list(cell: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in cell.split(",") if part.strip())
