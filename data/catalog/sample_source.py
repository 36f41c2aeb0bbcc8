"""The gift ideas that ship with the app."""

import csv
from pathlib import Path
from urllib.parse import urlencode

from data.catalog.product import Product
from data.money import Money
from data.text import content_hash

SAMPLE = "sample"
SAMPLE_NOTICE = "Model-written sample catalog: typical prices, made-up stock and delivery."
FILES = sorted((Path(__file__).parent / "sample").glob("*.psv"))


def sample_fingerprint() -> str:
    return content_hash("".join(file.read_text("utf-8") for file in FILES))


def sample_products() -> list[Product]:
    tables = (csv.DictReader(file.read_text("utf-8").splitlines(), delimiter="|") for file in FILES)
    return [_product(row) for table in tables for row in table]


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
