"""The catalog commands, and the Catalog page in Chromium. Shops and merchants are fakes on this machine."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from data.errors import Problem
from tests.browser import button, send
from tests.fake_merchants import Acp
from tests.fake_shops import Shopify
from tests.loopback import LOST
from tests.shopper import REQUEST
from ui.cli import cli

ODD = "Thing;Outlay\n=Tea [red]pot;12,50\n"


def catalog(*arguments):
    return CliRunner().invoke(cli, ["catalog", *arguments], catch_exceptions=False).stdout


def test_the_commands():
    Path("my gifts.csv").write_text(ODD)
    with pytest.raises(Problem, match="cannot be read: No such file"):
        catalog("add", "missing.csv")
    mapping = ["--column", "title=Thing", "--column", "price=Outlay", "--currency", "eur"]
    assert "Imported 1 product as my-gifts" in catalog("add", "my gifts.csv", *mapping)
    Path("my gifts.csv").write_text(ODD.replace("12", "13"))
    catalog("refresh")
    catalog("off", "sample")
    listed = json.loads(catalog("list", "--json"))
    assert [listed[name] for name in ("title", "price", "currency", "source")] == [
        "=Tea [red]pot",
        "13.50",
        "EUR",
        "my-gifts",
    ]
    catalog("remove", "my-gifts")
    assert catalog("sources").startswith("sample (off)") and catalog("list", "--json") == ""


def test_from_a_pasted_address_to_the_shops_cart(open_page):
    page = open_page("/catalog")
    page.route("https://cdn.shop.invalid/**", lambda route: route.fulfill(status=404))
    with Shopify() as shop:
        page.get_by_label("Address of a Shopify").fill(shop.url)
        button(page, "Preview").click()
        button(page, "Import").click()
        expect(page.get_by_text("Imported 3 products")).to_be_visible()
        page.get_by_text("sample", exact=True).click()
        expect(page.get_by_role("switch", name="sample")).not_to_be_checked()
        page.get_by_role("link", name="Chat").click()
        send(page, "My dad loves hiking, $30")
        expect(page.locator("img[src='https://cdn.shop.invalid/1.jpg']")).to_have_count(1)
        button(page, "Choose").click()
        expect(page.get_by_text("Pick an option for Hiking socks first")).to_be_visible()
        page.get_by_role("combobox", name="Option").click()
        page.get_by_role("option", name="L / Blue: $22.00").click()
        button(page, "Choose").click()
        button(page, "Approve").click()
        expect(page.get_by_role("link", name="Open 127.0.0.1")).to_have_attribute(
            "href", f"{shop.url}/cart/22:1"
        )


def test_an_upload_is_mapped_previewed_and_never_replaces_unasked(open_page):
    def preview(content):
        page.locator("input[type=file]").set_input_files(
            {"name": "odd.csv", "mimeType": "text/csv", "buffer": content.encode()}
        )
        expect(page.get_by_text("odd.csv", exact=True)).to_be_visible()
        button(page, "Preview").click()

    page = open_page("/catalog")
    page.get_by_text("A file", exact=True).click()
    expect(page.get_by_label("The shop's address")).to_be_visible()
    page.get_by_label("Currency").fill("EUR")
    preview(ODD)
    for field, header in (("Title", "Thing"), ("Price", "Outlay")):
        page.get_by_role("combobox", name=field, exact=True).click()
        page.get_by_role("option", name=header).click()
    button(page, "Preview").click()
    button(page, "Import").click()
    expect(page.get_by_text("Imported 1 product as odd")).to_be_visible()
    expect(page.get_by_label("Currency")).to_have_value("")

    preview("Name,Price\nKite,$9\n")
    expect(button(page, "Replace odd (1 product)")).to_be_visible()
    button(page, "Keep both").click()
    expect(page.get_by_text("Imported 1 product as odd-2")).to_be_visible()
    button(page, "Remove…").first.click()
    button(page, "Remove").click()
    expect(button(page, "Remove…")).to_have_count(1)


def test_an_unknown_outcome_waits_for_the_shopper(open_page):
    with Acp() as merchant:
        page = open_page(**{f"GIFTGENIUS_{name.upper()}": value for name, value in merchant.settings.items()})
        merchant.faults = [merchant.loses_reply, LOST, LOST]
        send(page, REQUEST)
        button(page, "Choose").first.click()
        button(page, "Approve").click()
        expect(page.get_by_text("unknown whether a draft was made")).to_be_visible()
        assert len(merchant.requests) == 3
        button(page, "Try again").click()
        expect(page.get_by_role("link", name="Open pay.invalid")).to_be_visible()
        assert len(merchant.sessions) == len(merchant.keys) == 1
