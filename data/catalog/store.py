"""The catalog in the database, which is the only authority on price and stock."""

import threading
from collections.abc import Iterable

from sqlmodel import col, delete, insert, select

from data.catalog.embeddings import Embedder
from data.catalog.index import Index
from data.catalog.product import Product
from data.catalog.sample_source import SAMPLE, sample_fingerprint, sample_products
from data.database import Database
from data.tables import ProductRow, SourceRow
from data.text import content_hash


class Catalog:
    def __init__(self, database: Database, embedder: Embedder) -> None:
        self.database = database
        self.embedder = embedder
        self._indexed: tuple[dict[str, str], Index] | None = None
        self._indexing = threading.Lock()
        # After a change to a sample product, the fingerprint still starts with the shipped one.
        shipped = sample_fingerprint()
        if not self._fingerprints().get(SAMPLE, "").startswith(shipped):
            self.replace(SAMPLE, sample_products(), shipped)

    def get(self, product_id: str) -> Product | None:
        with self.database.read() as session:
            row = session.get(ProductRow, product_id)
            return Product.model_validate_json(row.body) if row else None

    def products(self, source: str | None = None) -> list[Product]:
        wanted = SourceRow.name == source if source else col(SourceRow.enabled)
        query = select(ProductRow.body).join(SourceRow).where(wanted).order_by(ProductRow.id)
        with self.database.read() as session:
            return [Product.model_validate_json(body) for body in session.exec(query)]

    def sources(self) -> list[SourceRow]:
        with self.database.read() as session:
            return list(session.exec(select(SourceRow).order_by(SourceRow.name)))

    def index(self) -> Index:
        """The search index, rebuilt when any process has changed the catalog."""
        with self._indexing:
            fingerprints = self._fingerprints()
            if not self._indexed or self._indexed[0] != fingerprints:
                self._indexed = fingerprints, Index(self.products(), self.embedder)
            return self._indexed[1]

    def replace(self, source: str, products: Iterable[Product], fingerprint: str) -> None:
        """Swap in all of a source's products, or none."""
        rows = [{"id": p.id, "source": source, "body": p.model_dump_json()} for p in products]
        with self.database.write() as session:
            row = session.get(SourceRow, source) or SourceRow(name=source, fingerprint=fingerprint)
            row.fingerprint = fingerprint
            session.add(row)
            session.exec(delete(ProductRow).where(col(ProductRow.source) == source))
            session.exec(insert(ProductRow), params=rows)

    def update(self, product: Product) -> None:
        """Record a product's new price or stock."""
        body = product.model_dump_json()
        with self.database.write() as session:
            session.get_one(ProductRow, product.id).body = body
            source = session.get_one(SourceRow, product.source)
            imported = source.fingerprint.partition("+")[0]
            source.fingerprint = f"{imported}+{content_hash(source.fingerprint + body)}"

    def _fingerprints(self) -> dict[str, str]:
        return {source.name: f"{source.fingerprint}/{source.enabled}" for source in self.sources()}
