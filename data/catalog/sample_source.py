"""The gift ideas that ship with the app."""

import csv
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from urllib.parse import urlencode

from data.catalog.fandoms import ANY, Fandom
from data.catalog.product import Product, Wording
from data.money import Money
from data.phrases import phrase
from data.text import content_hash

SAMPLE = "sample"
SAMPLE_NOTICE = phrase("sample_notice", "en")
FOLDER = Path(__file__).parent / "sample"
LANGUAGES = [folder.name for folder in FOLDER.iterdir() if folder.is_dir()]
NAMED = FOLDER / "named.psv"  # ideas that take a name. They are in no index, as each is made when asked for.
# Whose ideas follow a sort's own. Grown-ups love the Moomins too, and nobody wants a poster of a saucepan.
THEN = {"character": ("anime", ANY), "maker": (), "fashion": (), "beauty": (), "tech": ()}
FILES = sorted({*FOLDER.glob("*.psv")} - {NAMED})


def sample_fingerprint() -> str:
    return content_hash("".join(file.read_text("utf-8") for file in FILES))


def sample_products() -> list[Product]:
    return list(_parsed())


@cache
def _parsed() -> list[Product]:
    return [_product(row) for row in _rows(FILES)]


def ideas_for(fandom: Fandom) -> list[Product]:
    """Those made for its sort of name, and then those for any."""
    rows = [
        row
        for sort in (fandom.sort, *THEN.get(fandom.sort, (ANY,)))
        for row in _named().values()
        if sort in _list(row["takes"])
    ]
    return list(dict.fromkeys(_with_name(row["id"], fandom.name) for row in rows))


def named_idea(product_id: str) -> Product | None:
    """Its id holds all that it is made of: sample:fan-art-book~Studio_Ghibli."""
    idea, name = _split(product_id)
    return _with_name(idea, name) if name and idea in _named() else None


def translated(product: Product, language: str) -> Product:
    """Only the sample has translations: a folder for each language."""
    idea, name = _split(product.id)
    if not (wording := _translations(language).get(idea)):
        return product
    wording = wording.model_copy(update={"title": wording.title.replace("{name}", name)})
    return product.model_copy(update={"translation": wording})


def other_titles(product: Product) -> str:
    """For a word that the reader could not put into English."""
    wordings = (_translations(language).get(_split(product.id)[0]) for language in LANGUAGES)
    return " ".join(wording.title for wording in wordings if wording)


@cache
def _translations(language: str) -> dict[str, Wording]:
    return {row["id"]: Wording(**row) for row in _rows((FOLDER / language).glob("*.psv"))}


def _split(product_id: str) -> tuple[str, str]:
    """A sample idea's own id, and the name in it. Nothing for any other product."""
    source, _, rest = product_id.partition(":")
    idea, _, name = rest.partition("~")
    return (idea, name.replace("_", " ")) if source == SAMPLE else ("", "")


@cache
def _named() -> dict[str, dict[str, str]]:
    return {row["id"]: row for row in _rows([NAMED])}


@lru_cache(maxsize=2000)
def _with_name(idea: str, name: str) -> Product:
    row, name = _named()[idea], name.replace("_", " ")
    own = {"id": f"{idea}~{name.replace(' ', '_')}", "title": row["title"].replace("{name}", name)}
    return _product(row | own).model_copy(update={"interests": (name.lower(),)})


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
        icon=row["icon"],
        url="https://duckduckgo.com/?" + urlencode({"q": row["title"]}),
    )


def _list(cell: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in cell.split(",") if part.strip())
