"""Where a source's products come from."""

from typing import Literal

from data.frozen import Frozen
from data.tables import SourceRow


class Origin(Frozen):
    kind: Literal["sample", "file", "upload", "feed", "shopify", "woocommerce", "mcp"]
    location: str = ""  # a path, a file's name, an address or a command
    currency: str | None = None  # for prices that name none
    columns: dict[str, str] = {}  # the header that holds each field, where the user said
    shop: str | None = None  # for links, where a file does not hold its shop's address

    @classmethod
    def of(cls, source: SourceRow) -> "Origin":
        return cls.model_validate_json(source.origin) if source.origin else cls(kind="sample")

    @property
    def is_shop(self) -> bool:
        return self.kind in ("shopify", "woocommerce")
