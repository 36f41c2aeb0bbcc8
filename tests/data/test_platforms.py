"""Each platform's export, by its own rules. The files are model-written, after public descriptions of the formats."""

import io
import zipfile

import pytest

from data.catalog.importing.builder import build
from data.catalog.importing.files import read_file
from data.errors import Problem
from tests.data.test_import import workbook

PIC = "https://img.invalid/a.jpg"
SQUARESPACE = f"""Product ID [Non Editable],Variant ID [Non Editable],Product Page,Product URL,Title,Option Value 1,Price,Sale Price,On Sale,Stock,Visible,Hosted Image URLs
1,a,store,smock,Smock,S,40.00,20.00,No,0,Yes,{PIC} https://img.invalid/b.jpg
,b,,,,M,42.00,35.00,Yes,Unlimited,,
2,c,store,jug,Jug,Tall,12.00,0.00,No,2,No,
,d,,,,Short,10.00,0.00,No,2,,
"""
WIX = """handleId,fieldType,name,productImageUrl,price,surcharge,visible,discountMode,discountValue,inventory,productOptionDescription1
a,Product,Kite,k~mv2.jpg;l~mv2.jpg,20,,true,PERCENT,10,0,#f00:Red;#00f:Blue;Gold
a,Variant,,,,,true,,,OutOfStock,#f00:Red
a,Variant,,,,5,true,,,3,#00f:Blue
a,Variant,,,,9,false,,,3,Gold
b,Product,Top,,8,,true,AMOUNT,1.5,InStock,Oak;Ash
"""
ETSY = f"""TITLE,PRICE,CURRENCY_CODE,QUANTITY,IMAGE1,VARIATION 1 VALUES,VARIATION 2 VALUES
Ring,18,USD,4,{PIC},"Gold,Tin","6,7"
"""
PRESTASHOP = """Product ID;Active (0/1);Name *;Price tax excluded;Unit price;Discount percent;Discount to (yyyy-mm-dd);Quantity;Visibility
1;1;Pot;30.000000;;10;;4;both
2;1;Pan;20.000000;;50;2020-01-01;0;both
3;1;Lid;5.000000;;;;1;none
"""
SQUARE = """Token,Item Name,Variation Name,Price,Online Sale Price,Archived,Square Online Item Visibility,Current Quantity North,Current Quantity South
a,Beans,250g,9.00,,N,visible,0,0
b,Beans,1kg,30.00,27.00,N,visible,0,2
c,Loaf,Regular,6.00,,N,visible,,
d,Old,Regular,6.00,,Y,visible,,
"""
BIGCOMMERCE = f"""Item,ID,Name,Options,Inventory Tracking,Current Stock,Price,Sale Price,Is Visible,Internal Image URL (Export)
Product,1,Bag,,variant,0,30.00,0,TRUE,
Variant,7,,Type=Rectangle|Name=Size|Value=10 LType=Swatch|Name=Colour|Value=Navy[#102040],,2,,,,
Variant,8,,Type=Rectangle|Name=Size|Value=20 LType=Swatch|Name=Colour|Value=Navy[#102040],,0,36.00,,,
Image,9,,,,,,,,{PIC}
Product,2,Cap,,none,0,15.00,12.00,TRUE,
"""
OLD_BIGCOMMERCE = """Item Type,Product ID,Product Name,Product Code/SKU,Price,Product Visible?,Track Inventory,Current Stock Level
Product,1,Tee,T,20.00,Y,by option,0
  SKU,2,[RB]Size=S,T-S,,,,1
  SKU,3,[RB]Size=XL,T-X,,,,1
  Rule,4,,T-X,[ADD]3.00,Y,,
"""
WOO_FRENCH = """ID,Type,UGS,Nom,Publié,En stock ?,Tarif promo,Tarif régulier,Parent,Nom de l’attribut 1,Valeur(s) de l’attribut 1,Nom de l’attribut 2,Valeur(s) de l’attribut 2
1,variable,p,Pull,1,1,,,,Couleur,"Bleu, Gris",Taille,"S, M"
2,variation,,Pull - Bleu,1,1,"35,50",40,p,Couleur,Bleu,Taille,
3,simple,,Bonnet,1,backorder,,12,,,,,
"""
# A language that no table knows: only the order of the columns tells what they are.
WHOLE = {1: "simple", 3: "Muki", 4: "1", 6: "visible", 11: "taxable", 13: "1", 24: "7", 25: "9", 29: PIC}
WOO_UNKNOWN = "\n".join(
    ",".join(cell(at) for at in range(39))
    for cell in (lambda at: "sarake" + "x" * at, lambda at: WHOLE.get(at, ""))
)
SIZES = (
    "Name,Price,Stock\nRunning shirt S,20,0\nRunning shirt M,20,2\nRunning shirt - L,22,1\nVitamin M,5,1\n"
)


def read(text, currency="USD"):
    listings = read_file(text.encode() if isinstance(text, str) else text, {}, "https://shop.invalid")[1]
    return build("x", listings, currency)


def summary(harvest):
    """A sold-out option has a star."""
    return {
        each.title: (
            f"{each.price.amount}{'*' * (each.stock == 0)}",
            *(f"{o.name} {o.price.amount}{'*' * (o.stock == 0)}" for o in each.variants),
        )
        for each in harvest.products
    }


CASES = {
    "squarespace": (SQUARESPACE, {"Smock": ("35.00", "S 40.00*", "M 35.00")}),
    "wix": (WIX, {"Kite": ("22.50", "Red 18.00*", "Blue 22.50"), "Top": ("6.50", "Oak 6.50", "Ash 6.50")}),
    "etsy": (ETSY, {"Ring": ("18.00", "Gold / 6 18.00", "Gold / 7 18.00", "Tin / 6 18.00", "Tin / 7 18.00")}),
    "prestashop": (PRESTASHOP, {"Pot": ("27.00",), "Pan": ("20.00*",)}),
    "square": (SQUARE, {"Beans": ("27.00", "250g 9.00*", "1kg 27.00"), "Loaf": ("6.00",)}),
    "bigcommerce": (
        BIGCOMMERCE,
        {"Bag": ("30.00", "10 L / Navy 30.00", "20 L / Navy 36.00*"), "Cap": ("12.00",)},
    ),
    "old bigcommerce": (OLD_BIGCOMMERCE, {"Tee": ("20.00", "S 20.00", "XL 23.00")}),
    "woocommerce, any size": (
        WOO_FRENCH,
        {"Pull": ("35.50", "Bleu / S 35.50", "Bleu / M 35.50"), "Bonnet": ("12.00",)},
    ),
    "woocommerce, by position": (WOO_UNKNOWN, {"Muki": ("7.00",)}),
    "sizes in titles": (
        SIZES,
        {"Running shirt": ("20.00", "S 20.00*", "M 20.00", "L 22.00"), "Vitamin M": ("5.00",)},
    ),
    "sizes in a column": (
        "Item,Size,Price\nTee,S,9\n,M,10\nBoots,10,60\n",
        {"Tee": ("9.00", "S 9.00", "M 10.00"), "Boots": ("60.00", "10 60.00")},
    ),
    "rough prices": (
        "Name,Price\nMug,~$8\nPot,about 12\nPan,９\n",
        {"Mug": ("8.00",), "Pot": ("12.00",), "Pan": ("9.00",)},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_right_values(case):
    text, expected = CASES[case]
    assert summary(read(text)) == expected
    assert summary(read(("Export\n\n" + text).replace("\n", "\r\n").encode("utf-16"))) == expected


def test_pictures_and_links():
    images = [read(text).products[0].image for text in (SQUARESPACE, ETSY, BIGCOMMERCE, WOO_UNKNOWN, WIX)]
    assert images == [*[PIC] * 4, "https://static.wixstatic.com/media/k~mv2.jpg"]
    assert read(SQUARESPACE).products[0].url == "https://shop.invalid/store/p/smock"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (SQUARESPACE, "Skipped 1: not published"),
        (PRESTASHOP, "Check 2: the price excludes tax"),
        (ETSY, "one price and one count"),
        (WOO_FRENCH, "leaves a size or an option open"),
        (SIZES, "were taken for one product"),
        ("Name,Price,In the shed\nMug,5,0\n", "not read: In the shed"),
    ],
    ids=range(6),
)
def test_what_is_skipped_or_guessed_is_said(text, said):
    harvest = read(text)
    assert said in " ".join(harvest.skips() + harvest.notes())


def test_a_back_order_is_offered_with_a_warning_and_any_size_goes_in_no_cart():
    pull, bonnet = read(WOO_FRENCH).products
    assert "back order" in bonnet.warnings[0] and not any(option.ref for option in pull.variants)


@pytest.mark.parametrize(("stated", "currency"), [("EUR", "USD"), ("CAD", "CAD")])
def test_a_stated_currency_only_says_which_dollar(stated, currency):
    assert read("Name,Price\nMug,$5\n", stated).products[0].price.currency == currency


@pytest.mark.parametrize(("ends", "price"), [("31.12.2099", 5), ("01/02/2099", 5), ("1-2-2001", 9)])
def test_a_sales_date_as_a_spreadsheet_saves_it(ends, price):
    text = f"Type,Name,Sale price,Regular price,Date sale price ends\nsimple,Mug,5,9,{ends}\n"
    assert read(text).products[0].price.amount == price


def test_a_row_of_data_is_not_taken_for_the_header():
    with pytest.raises(Problem, match="The columns are: Thing, Outlay"):
        read("Thing,Outlay,State,Sort\nMug,5.00,Active,Gift\n")


@pytest.mark.parametrize(
    ("cells", "cause"),
    [(b"<row>" + b"<c/>" * 3_000_000 + b"</row>", "columns"), (b"<row><c/></row>" * 3_000_000, "cells")],
    ids=["wide", "long"],
)
def test_a_workbook_of_empty_cells_is_refused_before_it_is_parsed(cells, cause, monkeypatch):
    plain, packed = zipfile.ZipFile(io.BytesIO(workbook(["Name", "Price"]))), io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as book:
        for name in plain.namelist():
            book.writestr(name, plain.read(name).replace(b"</sheetData>", cells + b"</sheetData>"))
    monkeypatch.setattr("openpyxl.load_workbook", None)
    with pytest.raises(Problem, match=f"more {cause} than the limit"):
        read(packed.getvalue())
