"""Product files, all model-written."""

import io
import json
import random
import zipfile
from datetime import date, timedelta

import pytest
from openpyxl import Workbook

from data.catalog import sources
from data.catalog.origin import Origin
from data.errors import Problem
from data.money import Money
from tests.fake_shops import add_file, shopify_product, woo_product
from tests.shopper import Shopper

CLEAN = 'Name,Price,Description\nThéière,1299.00 EUR,"Fonte, émaillée"\nMug,8.50 EUR,Grès\n'
TODAY = date.today()
SHOPIFY_ROWS = """
cap,Wool cap,<p>Warm&nbsp;and<br>soft</p>,Hats,"Winter, Wool",TRUE,Red,shopify,0,deny,20.00,30.00,https://cdn.invalid/a.jpg
cap,,,,,,Blue,shopify,4,deny,25.00,,
cap,,,,,,,,,,,,https://cdn.invalid/b.jpg
pin,Pin,,,,true,Default Title,shopify,-2,continue,3,,javascript:alert(1)
old,Old,,,,FALSE,Default Title,,,deny,5,,
"""
OLD = "Handle,Title,Body (HTML),Type,Tags,Published,Option1 Value,Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Variant Price,Variant Compare At Price,Image Src"
NEW = "URL handle,Title,Description,Type,Tags,Published on online store,Option1 value,Inventory tracker,Inventory quantity,Continue selling when out of stock,Price,Compare-at price,Product image URL"
WOO = f"""ID,Type,SKU,Name,Published,In stock?,Stock,Sale price,Regular price,Date sale price ends,Parent,Attribute 1 name,Attribute 1 value(s)
1,variable,tee,Tee,1,1,,,,,,Size,"S, M"
2,variation,,Tee - S,1,1,3,9,12,,tee,Size,S
3,variation,,Tee - M,1,0,,,12,,id:1,Size,M
4,simple,,Belt,1,1,,5,30,{TODAY - timedelta(1)} 23:59:59,,,
5,simple,,Draft,-1,1,,,30,,,,
6,variation,,Lost,1,1,,,30,,nobody,,
"""
FEED = """<?xml version="1.0"?><rss xmlns:g="http://base.google.com/ns/1.0"><channel><title>Shop</title>
<item><g:id>a1</g:id><g:item_group_id>a</g:item_group_id><title>Kite - Red</title><g:color>Red</g:color>
<g:price>3000 JPY</g:price><g:sale_price>2500 JPY</g:sale_price><g:age_group>kids</g:age_group>
<g:shipping><g:price>1 JPY</g:price></g:shipping></item>
<item><g:id>a2</g:id><g:item_group_id>a</g:item_group_id><title>Kite - Blue</title><g:color>Blue</g:color>
<g:price>2,000 JPY</g:price><g:availability>out of stock</g:availability></item></channel></rss>"""


def products(app, content, **origin):
    add_file(app, content, **origin)
    return app.catalog.products("mine")


def workbook(*rows, style="General"):
    book, saved = Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
        sheet.cell(sheet.max_row, 2).number_format = style
    book.save(saved)
    return saved.getvalue()


def archive(name, content):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr(name, content)
    return saved.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace("\n", "\r").encode("utf-16"),
        "Catalogue 2026;;\n\n NAME ;PRICE;description\nThéière;1\u202f299,00 €;Fonte, émaillée\n;;\nMug;8,5 €;Grès\nTotal;1307,50;\n",
        "sep=;\nNom;Prix (€);Description\nThéière;1.299;Fonte, émaillée\nMug;8,50;Grès",
        "title\tprice_eur\tdescription\nThéière\t1,299.00\tFonte, émaillée\nMug\t8.5\tGrès\nMug\t8.5\tGrès\n",
        workbook(
            ["Prices"],
            [],
            ["Name", "Price", "Description"],
            ["Théière", 1299, "Fonte, émaillée"],
            ["Mug", 8.5, "Grès"],
            style="#,##0.00 [$€-40C]",
        ),
        json.dumps(
            [
                {"name": "Théière", "price": "EUR 1299", "description": "Fonte, émaillée"},
                {"name": "Mug", "price": 8.5, "currency": "eur", "description": "Grès"},
            ]
        ),
    ],
    ids=range(8),
)
def test_a_file_as_people_save_it_gives_the_same_products(app, saved):
    clean = products(app, CLEAN)
    assert [(p.title, p.price) for p in clean] == [
        ("Mug", Money.of("8.5", "EUR")),
        ("Théière", Money.of(1299, "EUR")),
    ]
    assert products(app, saved) == clean


@pytest.mark.parametrize("header", [OLD, NEW])
def test_shopify_exports(app, header):
    cap, pin = products(app, header + SHOPIFY_ROWS, currency="gbp")
    assert (cap.price, cap.stock, cap.description) == (Money.of(25, "GBP"), 4, "Warm and soft")
    assert [(option.name, option.stock) for option in cap.variants] == [("Red", 0), ("Blue", 4)]
    assert (cap.image, pin.image, pin.variants, pin.stock) == ("https://cdn.invalid/a.jpg", None, (), None)


def test_a_woocommerce_export(app):
    imported = add_file(app, WOO, currency="USD", shop="shop.invalid")
    tee, belt = imported.harvest.products
    assert [(o.name, o.price.minor, o.stock, o.ref) for o in tee.variants] == [
        ("S", 900, 3, "2"),
        ("M", 1200, 0, "3"),
    ]
    assert (belt.price, belt.shop.address) == (Money.of(30), "https://shop.invalid")
    assert imported.lines()[1:] == [
        "Skipped 1: not published (row 6).",
        "Skipped 1: a variation whose parent is missing (row 7).",
    ]


def test_a_google_feed(app):
    [kite] = products(app, FEED)
    assert (kite.title, kite.price, kite.min_age, kite.max_age) == (
        "Kite",
        Money(minor=2500, currency="JPY"),
        5,
        13,
    )
    assert [(o.name, o.price.minor, o.stock) for o in kite.variants] == [
        ("Red", 2500, None),
        ("Blue", 2000, 0),
    ]


@pytest.mark.parametrize(("days", "price"), [((-1, 1), 5), ((-9, -1), 10), ((1, 9), 10)])
def test_a_sale_counts_only_while_it_runs(app, days, price):
    dates = "/".join(f"{TODAY + timedelta(day)}T00:00+0100" for day in days)
    feed = f"id\ttitle\tprice\tsale_price\tsale_price_effective_date\nx\tPen\t10 USD\t5 USD\t{dates}"
    assert products(app, feed)[0].price == Money.of(price)


def test_saved_replies_and_acp_lines(app):
    reply = {"products": [shopify_product(1, "Cup", ("Default Title", "12.500"))]}
    assert products(app, json.dumps(reply), currency="KWD")[0].price == Money(minor=12500, currency="KWD")
    assert products(app, json.dumps([woo_product(1, "Cup &amp; lid", "1250")]))[0].title == "Cup & lid"
    lines = [
        {
            "id": "p",
            "title": "Cup",
            "variants": [{"id": "v", "title": "Cup", "price": {"amount": minor, "currency": "jpy"}}],
        }
        for minor in (900, 800)
    ]
    [cup] = products(app, "\n".join(map(json.dumps, lines)))
    assert (cup.price, cup.ref) == (Money(minor=800, currency="JPY"), "v")


@pytest.mark.parametrize(
    "price", ["", "call us", "10-20", "-5", "(5.00)", "2 for 10", "0.00", "1.2E+3", "1.2.3", "12,50"]
)
def test_a_row_with_no_usable_price_is_counted_and_never_guessed(app, price):
    imported = add_file(app, f"name,price\nGood,5\nBad,{price}\n", currency="USD")
    assert [product.title for product in imported.harvest.products] == ["Good"]
    assert imported.lines()[1].startswith("Skipped 1: ") and imported.lines()[1].endswith("(row 3).")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("name,price\nMug,5", "names no currency"),
        ("name;price\nMug;1.299 €", "could mean 1299 or about 1"),
        ("name,price_usd,price_eur\nMug,5,4", "More than one column could be the price"),
        ("Thing,Outlay\nMug,$5", "The columns are: Thing, Outlay"),
        ('name,price\nCup,$4\n"Mug,$5\nPen,$2', "Row 3 opens a quotation mark"),
        ("name,price\nMug,free", "no product that can be offered"),
        ('[{"name": "Mug", ', "JSON is broken at line 1"),
        ('{"products": [{"handle": "a", "variants": 3}]}', "not shaped like"),
        ("[" * 100_000, "not shaped like"),
        ("<rss><item>", "XML is broken"),
        ('<!DOCTYPE r [<!ENTITY a "b">]><rss>&a;</rss>', "XML entities"),
        ("<!DOCTYPE html><html></html>", "web page"),
        (archive("products.csv", CLEAN), "archive"),
        (archive("xl/workbook.xml", "<broken"), "damaged workbook"),
        (b"\x1f\x8b\x08\0\0\0\0\0\x81\x8d", "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_bad_file_names_its_cause_and_changes_nothing(app, content, cause):
    before = products(app, CLEAN)
    with pytest.raises(Problem, match=cause):
        add_file(app, content)
    assert app.catalog.products("mine") == before


@pytest.mark.parametrize(
    ("limit", "content"),
    [
        ("files.MAX_BYTES", CLEAN),
        ("builder.MAX_PRODUCTS", CLEAN),
        ("table.MAX_ROWS", CLEAN),
        ("table.MAX_UNPACKED", workbook(["a"])),
    ],
    ids=range(4),
)
def test_limits(app, monkeypatch, limit, content):
    monkeypatch.setattr(f"data.catalog.importing.{limit}", 1)
    with pytest.raises(Problem, match="limit"):
        add_file(app, content)


def test_damaged_files_are_read_or_refused_and_never_crash(app):
    chance, refused = random.Random(6), 0
    reply = json.dumps([woo_product(1, "Cup", "1250", variations=[{"id": 2, "attributes": []}])])
    for _ in range(300):
        damaged = bytearray(chance.choice([CLEAN, WOO, FEED, OLD + SHOPIFY_ROWS, reply]).encode())
        for _ in range(chance.randint(1, 5)):
            place = chance.randrange(len(damaged))
            damaged[place : place + chance.randint(0, 3)] = chance.choice(
                [b'"', b",", b"\n", b"\xff", b"9", b".", b"", b"/"]
            )
        try:
            assert all(product.price.minor > 0 for product in products(app, bytes(damaged), currency="USD"))
        except Problem:
            refused += 1
    assert 0 < refused < 300


def test_columns_can_be_mapped(app):
    [mug] = products(
        app, "Stock list\nThing,Outlay,Price\nMug,$5,9", columns={"title": "thing", "price": "Outlay"}
    )
    assert (mug.title, mug.price) == ("Mug", Money.of(5))


def test_repeating_adds_nothing_and_a_namesake_replaces_nothing(app, tmp_path):
    def add(path, content):
        (file := tmp_path / path).parent.mkdir(exist_ok=True)
        file.write_text(content, "utf-8")
        return sources.add(app.catalog, Origin(kind="file", location=str(file))).name

    names = [
        add("a/gifts.csv", CLEAN),
        add("a/gifts.csv", CLEAN),
        add("a/copy.csv", CLEAN),
        add("b/gifts.csv", FEED),
    ]
    assert names == ["gifts", "gifts", "gifts", "gifts-2"]
    (tmp_path / "b/gifts.csv").write_text(CLEAN + "Pen,2 EUR,", "utf-8")
    sources.refresh(app.catalog, "gifts-2")
    assert (app.catalog.counts()["gifts"], app.catalog.counts()["gifts-2"]) == (2, 3)


def test_old_conversations_keep_their_cards(app, make_app):
    app.catalog.switch("sample", on=False)
    add_file(app, CLEAN)
    shopper = Shopper(app)
    shopper.say("My mum loves mugs, 20 euros")
    app.catalog.remove("mine")
    assert [
        card.product.title for card in make_app().conversations.open(shopper.log.id).state.shopping.cards
    ] == ["Mug"]
    shopper.say("the first one")
    assert "no longer in the catalog" in shopper.turn.text


UNTAGGED = """name,price,description
Dinosaur whisky glass,$10,
Dinosaur pocket knife,$10,
Dinosaur necklace,$10,
Dinosaur wallet,$10,Full-grain leather
Dinosaur baby romper,$10,
Dinosaur jigsaw,$10,For ages 4 to 8
Dinosaur poster,$10,2-3 years warranty
"""


@pytest.mark.parametrize(
    ("request_", "offered"),
    [
        ("My nephew is 6 and loves dinosaurs, $20", {"wallet", "jigsaw", "poster"}),
        (
            "My sister, 30, loves dinosaurs. She's vegan, doesn't drink, no jewellery. $20",
            {"knife", "poster"},
        ),
        ("My niece is 6 months old, dinosaurs, $20", {"romper"}),
    ],
)
def test_exclusions_and_ages_need_no_tags(shopper, request_, offered):
    shopper.app.catalog.switch("sample", on=False)
    add_file(shopper.app, UNTAGGED)
    shopper.say(request_)
    assert {gift.title.split()[-1] for gift in shopper.gifts} == offered


@pytest.mark.parametrize(
    ("price", "budget", "found"),
    [("6000 XOF", "10 €", 1), ("7000 XOF", "10 €", 0), ("500 EGP", "$50", 0), ("500 EGP", "600 EGP", 1)],
)
def test_currencies_with_no_reference_rate(shopper, price, budget, found):
    shopper.app.catalog.switch("sample", on=False)
    add_file(shopper.app, f"name,price\nCoffee pot,{price}")
    shopper.say(f"My dad loves coffee, up to {budget}")
    assert len(shopper.gifts) == found and not any(entry.failed for entry in shopper.turn.entries)
