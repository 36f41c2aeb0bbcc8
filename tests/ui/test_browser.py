"""The page, in real Chromium. Any LLM here is a scripted loopback server."""

import sqlite3

import pytest
from playwright.sync_api import expect

from tests.browser import Server, button, send
from tests.fake_server import FakeServer, calls, delta, drips, status
from tests.shopper import REQUEST


@pytest.fixture
def server(browser):
    server = Server()
    yield server
    server.kill()


@pytest.fixture
def page(browser, server):
    page = browser.new_page()
    page.goto(server.url)
    yield page
    page.close()


def stored_drafts(tmp_path):
    return (
        sqlite3.connect(tmp_path / "home" / "giftgenius.db")
        .execute("SELECT count(*) FROM draft")
        .fetchone()[0]
    )


def test_from_a_vague_request_to_one_draft(page, server, tmp_path):
    expect(page.get_by_text("Answering: Built-in planner (no LLM)")).to_be_visible()
    send(page, "I need a gift for my dad")
    button(page, "Up to $50").click()
    expect(button(page, "Skip")).to_be_visible()
    expect(button(page, "Cooking")).to_be_visible()
    send(page, "hiking and coffee")
    expect(button(page, "Choose")).to_have_count(5)
    expect(page.get_by_text("Model-written sample catalog")).to_be_visible()
    page.get_by_text("Searching the catalog").filter(visible=True).last.click()  # the folded line
    page.get_by_text("Searching the catalog", exact=True).filter(visible=True).click()
    expect(page.get_by_test_id("stCode").first).to_contain_text('"tool": "search_gifts"')
    button(page, "Choose").nth(1).click()
    expect(button(page, "Approve")).to_be_in_viewport()

    page.reload()
    expect(button(page, "Approve")).to_be_visible()
    server.kill()
    server.start()
    page.reload()
    assert stored_drafts(tmp_path) == 0
    button(page, "Approve").dblclick()

    expect(page.get_by_text("Checkout draft created")).to_have_count(1)
    with page.expect_download() as download:
        button(page, "Download the draft").click()
    assert "No money moved" in download.value.path().read_text("utf-8")
    assert stored_drafts(tmp_path) == 1


def test_editing_rejecting_and_tidying_up(page, browser, tmp_path):
    send(page, REQUEST)
    button(page, "Choose").first.click()
    button(page, "Edit").click()
    page.get_by_label("Quantity of").fill("3")
    page.get_by_label("Gift note").fill("Happy birthday")
    button(page, "Update order").click()
    expect(page.get_by_text("Gift note: Happy birthday")).to_be_visible()
    expect(page.get_by_text("over your budget")).to_be_visible()

    phone = browser.new_page(viewport={"width": 380, "height": 800}, color_scheme="dark")
    phone.goto(page.url)
    button(phone, "Reject").click()
    expect(button(page, "Approve")).to_have_count(0)  # the first tab follows
    assert phone.evaluate("document.documentElement.scrollWidth") <= 380
    phone.close()
    assert stored_drafts(tmp_path) == 0

    page.reload()  # its last redraw for the other tab would clear the refusal below
    page.get_by_text("Edit the brief").click()
    page.get_by_label("Age", exact=True).fill("60")
    page.get_by_label("Spend at least").fill("30")
    page.get_by_label("Spend at most").fill("20")
    button(page, "Save").click()
    expect(page.get_by_test_id("stSidebar").get_by_text("The least to spend is more")).to_be_visible()
    page.get_by_label("Spend at least").fill("")
    button(page, "Save").click()
    expect(page.get_by_text("Edited the brief: father; age 60; up to $20.00")).to_be_visible()
    page.get_by_label("Age", exact=True).fill("")
    page.get_by_label("For", exact=True).fill("aunt")
    button(page, "Save").click()
    expect(page.get_by_text("Edited the brief: aunt; up to $20.00")).to_be_visible()
    expect(page.get_by_text("Gender female", exact=False).last).to_be_visible()

    address = page.url
    sidebar = page.get_by_test_id("stSidebar")
    menu = sidebar.get_by_test_id("stPopoverButton").filter(visible=True)
    assert menu.bounding_box()["x"] + menu.bounding_box()["width"] < sidebar.bounding_box()["width"]
    menu.click()
    page.get_by_label("Title", exact=True).fill("For Dad")
    page.keyboard.press("Enter")
    expect(button(page, "For Dad")).to_be_visible()
    button(page, "Delete…").click()
    button(page, "Delete").click()
    expect(button(page, "For Dad")).to_have_count(0)
    page.goto(address)
    expect(page.get_by_text("That conversation was not found")).to_be_visible()


def pick_model(page, address, key=""):
    page.get_by_test_id("stSidebar").get_by_text("Built-in planner (no LLM)").click()
    page.get_by_text("Another address").click()
    page.get_by_label("Model name").fill("scripted")
    page.get_by_label("Address", exact=True).fill(address)
    page.get_by_label("API key", exact=True).fill(key)
    button(page, "Use this model").click()
    expect(page.get_by_text("Answering: scripted at")).to_be_visible()


def test_text_streams_stays_text_and_can_be_stopped(page, server, tmp_path):
    markup = (
        "$5 or $6 ![x](http://127.0.0.1:1/x.png) [go](http://127.0.0.1:1/y) www.example.com **b** :red[c]"
    )
    script = [drips(delta(content="Let me think ")), drips(delta(content="Still here "))]
    script += [calls(("ask_user", {"question": markup, "options": [markup, "www.example.com"]})), status(401)]
    with FakeServer(*script) as model:
        pick_model(page, model.url, key="a-secret-typed-key")
        send(page, markup)
        expect(page.get_by_text("Let me think")).to_be_visible()
        assert model.requests[0].headers["Authorization"] == "Bearer a-secret-typed-key"

        server.kill()  # in mid-run
        server.start()
        page.reload()
        expect(page.get_by_text("Still here")).to_be_visible()
        button(page, "Stop").click()
        expect(page.get_by_text("Stopped, as you asked")).to_be_visible()

        button(page, "Retry").click()
        expect(button(page, "Skip")).to_be_visible()
        expect(
            page.locator(
                ".katex, [data-testid=stChatMessage] :is(img, a), [data-testid=stSidebar] :is(img, a)"
            )
        ).to_have_count(0)

        send(page, REQUEST)
        expect(page.get_by_text("did not accept the API key").last).to_be_visible()
        button(page, "Continue with the built-in planner").click()
        expect(button(page, "Choose").first).to_be_visible()
    assert not any(b"a-secret-typed-key" in file.read_bytes() for file in (tmp_path / "home").iterdir())


def test_a_french_conversation_stays_french_through_its_buttons(page):
    send(page, "Un cadeau pour ma mère qui adore jardiner, 40 €")
    button(page, "Moins cher").click()
    expect(page.get_by_text("En voici de moins chères.")).to_be_visible()
    button(page, "Pas celui-ci").first.click()
    expect(page.get_by_text("J'ai mis une nouvelle idée")).to_be_visible()
    button(page, "Choisir").first.click()
    button(page, "Valider").click()
    draft = page.locator("[class*=st-key-draft-]")
    expect(draft).to_contain_text("Brouillon de commande créé.")
    expect(draft).to_contain_text("€")
