"""A loopback stand-in for Shop MCP and the global catalog, with products written for these tests.

Where UCP_SCHEMAS names the protocol's schemas, every request and reply is validated against them.
"""

import json
import os
import re
from dataclasses import dataclass, field
from functools import cache
from itertools import product as combinations
from pathlib import Path

from jsonschema import Draft202012Validator
from referencing import Registry, Resource

from tests.loopback import Loopback

SCHEMAS = {
    "search_catalog": "catalog_search.json#/$defs/search",
    "lookup_catalog": "catalog_lookup.json#/$defs/lookup",
    "get_product": "catalog_lookup.json#/$defs/get_product",
}
PICTURE = """<svg xmlns="http://www.w3.org/2000/svg" width="400" height="300"><rect width="400" height="300" fill="#dde6dc"/>
<text x="200" y="160" font-size="28" text-anchor="middle" font-family="sans-serif">Stand-in photo</text></svg>"""


@dataclass
class Item:
    title: str
    amount: int
    about: str = "A well-made thing."
    seller: str = "Moss and Lantern"
    currency: str = "USD"
    options: dict = field(default_factory=dict)
    dearer: dict = field(default_factory=dict)  # by an option's label
    sold_out: set = field(default_factory=set)  # labels, or "" for all of it
    warning: str = ""


def shelf():
    return [
        Item(
            "Studio Ghibli Forest Spirit T-shirt",
            2800,
            "<p>Soft cotton.</p><script>alert(1)</script>",
            options={"Size": ["S", "M", "XL"]},
            dearer={"XL": 400},
        ),
        Item(
            "Studio Ghibli Sketch Collection Book",
            3500,
            "Two hundred pages of early drawings.",
            "Paper Heron",
        ),
        Item(
            "Studio Ghibli Wind-up Music Box",
            4200,
            "Plays one tune.",
            "Tin Robin",
            warning="Contains small parts.",
        ),
        Item("Studio Ghibli Enamel Mug", 1900, seller="Paper Heron"),
        Item("Studio Ghibli Soot Sprite Candle", 2200, "Cedar scented.", "Tin Robin"),
        Item("Studio Ghibli Castle Model", 9900),
        Item("Studio Ghibli Tea Towel", 1200, seller="Fen Cottage", currency="GBP"),
        Item("Studio Ghibli Baby Rattle", 1500, "For babies from birth."),
        Item("Hiking Trail Journal", 1800, seller="Paper Heron"),
        Item("Floor Polish", 900),
    ]


@cache
def _registry():
    schemas = [
        json.loads(file.read_text("utf-8")) for file in Path(os.environ["UCP_SCHEMAS"]).rglob("*.json")
    ]
    return Registry().with_resources((schema["$id"], Resource.from_contents(schema)) for schema in schemas)


def faults_in(document, tool, side):
    if not os.environ.get("UCP_SCHEMAS"):
        return []
    schema = {"$ref": f"https://ucp.dev/schemas/shopping/{SCHEMAS[tool]}_{side}"}
    return [
        error.message for error in Draft202012Validator(schema, registry=_registry()).iter_errors(document)
    ]


class FakeCatalog(Loopback):
    """It ignores the price filter and answers any query with something, as the real one may."""

    def __init__(self, is_global=False):
        super().__init__()
        self.items, self.is_global, self.invalid, self.calls = shelf(), is_global, [], []
        self.drops_selections = False

    def __exit__(self, *_):
        super().__exit__()
        assert not self.invalid

    def item(self, words):
        return next(item for item in self.items if words in item.title)

    def answer(self, request):
        if request.method == "GET":
            return 200, PICTURE.encode(), {"Content-Type": "image/svg+xml"}
        params = json.loads(request.body)["params"]
        tool, asked = params["name"], params["arguments"]["catalog"]
        self.calls.append((tool, asked))
        if faults := faults_in(asked, tool, "request") + self._broken_rules(request, params):
            self.invalid += faults
            return 400, {"jsonrpc": "2.0", "id": 1, "error": {"code": -32602, "message": faults[0]}}
        document = {"ucp": {"version": "2026-08-25"}} | getattr(self, tool)(asked)
        self.invalid += faults_in(document, tool, "response")
        return 200, {"jsonrpc": "2.0", "id": 1, "result": {"structuredContent": document}}

    def _broken_rules(self, request, params):
        """Shopify's own, which the schemas do not cover."""
        asked, meta = params["arguments"]["catalog"], params.get("_meta", {})
        rules = {
            "Accept": request.headers["Accept"] == "application/json, text/event-stream",
            "a profile, for the global catalog only": ("meta" in params["arguments"]) == self.is_global,
            "MCP headers": self.is_global
            or (request.headers["Mcp-Name"], request.headers["Mcp-Method"]) == (params["name"], "tools/call"),
            "MCP version": self.is_global
            or request.headers["MCP-Protocol-Version"]
            == meta.get("io.modelcontextprotocol/protocolVersion")
            == "2026-07-28",
            "three _meta keys": self.is_global or len(meta) == 3,
            "limit": 1 <= asked.get("pagination", {}).get("limit", 10) <= 50,
            "ships_to": set(asked["filters"].get("ships_to", {"country": 1})) == {"country"},
        }
        return [rule for rule, holds in rules.items() if not holds]

    def search_catalog(self, asked):
        words = set(re.findall(r"\w+", asked["query"].lower()))
        found = [
            item for item in self.items if words & set(re.findall(r"\w+", item.title.lower()))
        ] or self.items[-1:]
        messages = [
            {"type": "warning", "code": "safety", "path": f"$.products[{place}]", "content": item.warning}
            for place, item in enumerate(found)
            if item.warning
        ]
        return {
            "products": [self._product(item, self._variants(item)[:1]) for item in found],
            "messages": messages,
        }

    def lookup_catalog(self, asked):
        products = [
            self._product(item, [variant | {"inputs": [{"id": variant["id"], "match": "exact"}]}])
            for item in self.items
            for variant in self._variants(item)
            if variant["id"] in asked["ids"]
        ]
        return {"products": products}

    def get_product(self, asked):
        item = next(item for item in self.items if self._product(item, [])["id"] == asked["id"])
        variants = self._variants(item)
        variant = next(
            (each for each in variants if each["options"] == asked["selected"] and not self.drops_selections),
            variants[0],
        )
        return {"product": self._product(item, [variant]) | {"selected": variant["options"]}}

    def _product(self, item, variants):
        price = {"amount": item.amount, "currency": item.currency}
        return {
            "id": f"gid://shopify/p/{item.title.replace(' ', '')}",
            "title": item.title,
            "description": {"plain": item.about},
            "price_range": {"min": price, "max": price},
            "media": [{"type": "image", "url": f"{self.url}/photo.svg"}],
            "rating": {"value": 4.7, "scale_max": 5, "count": 31},
            "options": [
                {"name": name, "values": [{"label": each} for each in labels]}
                for name, labels in item.options.items()
            ],
            "variants": variants,
        }

    def _variants(self, item):
        shop, variants = f"https://{item.seller.lower().replace(' ', '-')}.example", []
        for place, labels in enumerate(combinations(*item.options.values())):
            number = 1000 * len(item.title) + 10 * sum(item.title.encode()) + place
            variants.append(
                {
                    "id": f"gid://shopify/ProductVariant/{number}",
                    "title": item.title,
                    "description": {"plain": item.about},
                    "price": {
                        "amount": item.amount + sum(item.dearer.get(each, 0) for each in labels),
                        "currency": item.currency,
                    },
                    "availability": {"available": item.sold_out.isdisjoint({"", *labels})},
                    "options": [
                        {"name": name, "label": label}
                        for name, label in zip(item.options, labels, strict=True)
                    ],
                    "seller": {"id": f"gid://shopify/Shop/{item.seller}", "name": item.seller},
                    "url": f"{shop}/products/{number}?variant={number}&_gsid=a_b&utm_source=shopify",
                    "checkout_url": f"{shop}/buy/{number}:1?ucp/version=2026-08-25&attribution/utm_source=shopify",
                }
            )
        return variants
