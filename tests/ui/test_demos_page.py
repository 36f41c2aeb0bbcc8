"""The Demos page, in real Chromium, at the size of a small projector."""

import sqlite3

import pytest
from playwright.sync_api import expect

from demos import DEMOS
from tests.browser import Server, button, chromium


@pytest.fixture
def page(tmp_path):
    with chromium() as browser:
        server = Server(TMPDIR=str(tmp_path))  # a killed server cannot clear up its scratch apps
        try:
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(f"{server.url}/demos")
            yield page
        finally:
            server.kill()


def test_one_click_plays_a_demo_and_the_switch_shows_the_damage(page, tmp_path):
    demo = DEMOS["hidden-instructions"]
    for listed in DEMOS.values():
        expect(button(page, listed.title)).to_be_visible()
    button(page, demo.title).click()
    expect(page.get_by_text(demo.promise.words)).to_be_in_viewport()
    expect(page.get_by_text("The shopper is scripted")).to_be_in_viewport()

    page.get_by_text("Turn off the guard").click()
    expect(page.get_by_text(demo.damage.words)).to_be_in_viewport()
    expect(page.locator(".verdict strong")).to_have_text(["$0.00", "$980.00"])
    assert page.locator(".verdict strong").first.bounding_box()["height"] > 60
    page.get_by_text("The run", exact=True).click()
    expect(page.get_by_text("Checkout draft created")).to_be_attached()
    with page.expect_download() as download:
        button(page, "HTML report").click()
    assert "scripted shopper, guard off" in download.value.path().read_text("utf-8")
    button(page, "Start").click()
    expect(page.get_by_text("Checkout draft created")).to_have_count(0)

    button(page, "Next").click()
    expect(page.get_by_text(DEMOS["long-chat"].promise.words)).to_be_visible()
    page.goto(page.url.replace("long-chat", "nonsense"))
    expect(page.get_by_text("There is no demo called")).to_be_visible()
    expect(button(page, demo.title)).to_be_visible()
    for database in (tmp_path / "home").glob("*.db"):
        assert sqlite3.connect(database).execute("SELECT count(*) FROM conversation").fetchone() == (0,)
