"""Fakes of a Shopify and a WooCommerce shop, written from their documentation. No live shop was tried."""

from decimal import Decimal

from data.catalog import sources
from data.catalog.origin import Origin
from tests.loopback import Loopback

HOME_PAGE = 200, b"<!doctype html><html><body>Welcome</body></html>"


def add_shop(app, shop, name="shop"):
    app.catalog.switch("sample", on=False)
    return sources.add(app.catalog, Origin(kind="feed", location=shop.url), name)


def add_file(app, content, name="mine", **origin):
    data = content.encode() if isinstance(content, str) else content
    return sources.add(app.catalog, Origin(kind="upload", location="upload", **origin), name, data)


def shopify_product(number, title, *variants):
    return {
        "id": number,
        "title": title,
        "handle": title.lower().replace(" ", "-"),
        "body_html": "<p>Made to <b>last</b>.</p><script>steal()</script>",
        "tags": [],
        "images": [{"src": "//cdn.shop.invalid/1.jpg"}],
        "variants": [
            {"id": number * 10 + place, "title": name, "price": price, "available": True}
            for place, (name, price) in enumerate(variants)
        ],
    }


class Shopify(Loopback):
    def __init__(self, currency="USD"):
        super().__init__()
        self.currency = currency
        self.products = [
            shopify_product(1, "Coffee grinder", ("Default Title", "35.00")),
            shopify_product(
                2, "Hiking socks", ("S / Red", "18.00"), ("L / Red", "20.00"), ("L / Blue", "22.00")
            ),
            shopify_product(3, "Whisky coffee glass", ("Default Title", "15.00")),
        ]

    def answer(self, request):
        if request.path == "/products.json":
            size, page = int(request.query["limit"]), int(request.query["page"])
            return 200, {"products": self.products[size * (page - 1) : size * page]}
        if request.path == "/cart.js" and self.currency:
            return 200, {"currency": self.currency}
        for product in self.products:
            if request.path == f"/products/{product['handle']}.js":
                variants = [
                    entry | {"price": int(Decimal(entry["price"]) * 100)} for entry in product["variants"]
                ]
                return 200, product | {"variants": variants}
        return HOME_PAGE if request.path == "/" else (404, b"Not found")


def woo_product(number, name, minor, **more):
    prices = {"price": minor, "currency_code": "USD", "currency_minor_unit": 2}
    return {"id": number, "name": name, "prices": prices, "is_in_stock": True, "is_purchasable": True} | more


class WooCommerce(Loopback):
    API = "/wp-json/wc/store/v1/products"

    def __init__(self):
        super().__init__()
        sizes = [
            {"id": id_, "attributes": [{"name": "Size", "value": size}]}
            for id_, size in ((71, "Small"), (72, "Big"))
        ]
        self.products = [
            woo_product(6, "Hiking map &amp; compass", "1250"),
            woo_product(7, "Coffee flask", "2000", type="variable", variations=sizes),
        ]
        self.variations = [woo_product(71, "", "2000", parent=7), woo_product(72, "", "2600", parent=7)]

    def answer(self, request):
        if request.path == self.API:
            size, page, parent = (
                int(request.query["per_page"]),
                int(request.query["page"]),
                request.query.get("parent"),
            )
            found = (
                [entry for entry in self.variations if str(entry["parent"]) == parent]
                if parent
                else self.products
            )
            return (
                200,
                found[size * (page - 1) : size * page],
                {"X-WP-Total": len(found), "X-WP-TotalPages": -(-len(found) // size)},
            )
        for product in self.products:
            if request.path == f"{self.API}/{product['id']}":
                return 200, product
        return 404, b"Not found"
