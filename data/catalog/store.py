"""The catalog in the database, which is the only authority on price and stock."""

import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from pydantic import ValidationError
from sqlmodel import col, delete, func, insert, select, update

from data.catalog.embeddings import Embedder
from data.catalog.index import Index
from data.catalog.origin import Origin
from data.catalog.product import Product
from data.catalog.sample_source import SAMPLE, named_idea, sample_fingerprint, sample_products
from data.database import Database
from data.errors import Problem, Unreachable
from data.money import Money
from data.tables import ProductRow, SourceRow


@dataclass
class Live:
    """What the live sources found for each phrase, and the names of those that failed."""

    found: dict[str, list[Product]] = field(default_factory=dict)
    failed: list[str] = field(default_factory=list)


class Catalog:
    def __init__(self, database: Database, embedder: Embedder) -> None:
        self.database = database
        self.embedder = embedder
        self._index: Index | None = None
        self._indexed: dict[str, SourceRow] = {}
        self._indexing = threading.Lock()
        if not any(row.name == SAMPLE and row.fingerprint == sample_fingerprint() for row in self.sources()):
            self.replace(SAMPLE, sample_products(), sample_fingerprint())

    def get(self, product_id: str) -> Product | None:
        with self.database.read() as session:
            row = session.get(ProductRow, product_id)
            return next(_whole([row.body]), None) if row else named_idea(product_id)

    def products(self, source: str | None = None) -> list[Product]:
        wanted = SourceRow.name == source if source else col(SourceRow.enabled)
        with self.database.read() as session:
            bodies = session.exec(select(ProductRow.body).join(SourceRow).where(wanted))
            return sorted(_whole(bodies), key=lambda product: product.id)

    def sources(self) -> list[SourceRow]:
        with self.database.read() as session:
            return list(session.exec(select(SourceRow).order_by(SourceRow.name)))

    def source(self, name: str) -> SourceRow:
        if name not in (known := {row.name: row for row in self.sources()}):
            raise Problem(f"There is no source called {name!r}. There are: {', '.join(known)}.")
        return known[name]

    def counts(self) -> dict[str, int]:
        with self.database.read() as session:
            return dict(
                session.exec(select(ProductRow.source, func.count()).group_by(ProductRow.source)).all()
            )

    def index(self) -> Index:
        """The search index, brought up to date with whatever any process has changed."""
        with self._indexing:
            now = {row.name: row for row in self.sources() if row.enabled and Origin.of(row).kind != "mcp"}
            if not self._index or _imports(now) != _imports(self._indexed):
                if self._index:
                    self._index.retire()
                self._index = Index(
                    [product for name in now for product in self.products(name)], self.embedder
                )
            else:
                for name, before in self._indexed.items():
                    if now[name].revision != before.revision:
                        self._patch(self._index, before)
            self._indexed = now
            return self._index

    def search_live(self, phrases: list[str], ceiling: Money | None) -> Live:
        vendors = {
            row.name: origin
            for row in self.sources()
            if row.enabled and (origin := Origin.of(row)).kind == "mcp"
        }
        if not (vendors and phrases):
            return Live()
        from data.catalog.vendors import search_all  # the MCP SDK takes a second to load

        live = Live()
        for name, answer in search_all(vendors, phrases, ceiling).items():
            if answer is None:
                live.failed.append(name)
                continue
            self.update(*(product for products in answer.values() for product in products))
            for phrase, products in answer.items():
                live.found.setdefault(phrase, []).extend(products)
        return live

    def recheck(self, product: Product) -> Product:
        """As its shop or vendor has it now. A file's products are as they were imported."""
        origin = Origin.of(self.source(product.source))
        if origin.is_shop:
            from data.catalog.shops import look_up
        elif origin.kind == "mcp":
            from data.catalog.vendors import look_up
        else:
            return product
        try:
            now = look_up(origin, product)
        except Problem as problem:
            raise Unreachable(f"{product.source}: {problem}") from None
        if now and now.price.currency != product.price.currency:
            raise Unreachable(
                f"{product.source} now sells in {now.price.currency}. Refresh it on the Catalog page."
            )
        changes = (
            {name: getattr(now, name) for name in ("price", "stock", "ref", "variants", "warnings")}
            if now
            else {"stock": 0}
        )
        if (current := product.model_copy(update=changes)) != product:
            self.update(current)
        return current

    def replace(
        self, source: str, products: Iterable[Product], fingerprint: str, origin: Origin | None = None
    ) -> None:
        """Swap in all of a source's products, or none."""
        bodies = {product.id: product.model_dump_json(exclude_defaults=True) for product in products}
        with self.database.write(alone=source) as session:
            row = session.get(SourceRow, source, with_for_update=True) or SourceRow(
                name=source, fingerprint=fingerprint
            )
            row.fingerprint, row.origin = fingerprint, origin.model_dump_json() if origin else None
            row.revision += 1
            session.add(row)
            session.exec(delete(ProductRow).where(col(ProductRow.source) == source))
            if rows := [
                {"id": id_, "source": source, "body": body, "revision": row.revision}
                for id_, body in bodies.items()
            ]:
                session.connection().execute(insert(ProductRow), rows)

    def update(self, *products: Product) -> None:
        """Record new prices or stock, or what a live source has offered."""
        with self.database.write() as session:
            for product in products:
                if source := session.get(SourceRow, product.source, with_for_update=True):
                    source.revision += 1
                    body = product.model_dump_json(exclude_defaults=True)
                    session.merge(
                        ProductRow(id=product.id, source=source.name, body=body, revision=source.revision)
                    )

    def switch(self, name: str, on: bool) -> None:
        source = self.source(name)
        with self.database.write() as session:
            session.exec(update(SourceRow).where(col(SourceRow.name) == source.name).values(enabled=on))

    def remove(self, name: str) -> None:
        if self.source(name).name == SAMPLE:
            raise Problem("The sample is part of the app. Switch it off instead.")
        with self.database.write() as session:
            session.exec(delete(SourceRow).where(col(SourceRow.name) == name))

    def _patch(self, index: Index, since: SourceRow) -> None:
        changed = select(ProductRow.body).where(
            ProductRow.source == since.name, ProductRow.revision > since.revision
        )
        with self.database.read() as session:
            for product in _whole(session.exec(changed)):
                index.patch(product)


def _whole(bodies: Iterable[str]) -> Iterator[Product]:
    """A damaged row is left out, until its source is next imported."""
    for body in bodies:
        try:
            yield Product.model_validate_json(body)
        except ValidationError:
            continue


def _imports(sources: dict[str, SourceRow]) -> dict[str, str]:
    return {name: row.fingerprint for name, row in sources.items()}
