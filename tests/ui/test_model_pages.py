"""The chat on a model over HTTP, in Chromium. The server is fake, and its replies are scripted."""

from playwright.sync_api import expect

from tests.browser import button, send
from tests.fake_server import BRIEF, SEARCH, FakeServer, calls, first_found, says
from tests.shopper import REQUEST


def test_a_change_shows_with_undo_and_cards_that_break_it_are_withdrawn(open_page):
    tighter = calls(("update_brief", {"budget_max": 5}))
    with FakeServer(calls(BRIEF, SEARCH), first_found, tighter, says("Noted."), says("Back.")) as server:
        page = open_page(**server.environment)
        send(page, REQUEST)
        expect(button(page, "Choose")).to_have_count(3)
        send(page, "make it 5")
        expect(page.get_by_text("Budget: up to $5.00, was up to $50.00")).to_be_visible()
        expect(button(page, "Choose")).to_have_count(0)
        expect(button(page, "Undo")).to_have_count(1)
        button(page, "Undo").click()
        expect(button(page, "Choose")).to_have_count(3)
        expect(button(page, "Undo")).to_have_count(0)


def test_a_key_goes_only_to_the_server_that_it_was_typed_for(open_page):
    def use(name, address, key):
        page.get_by_text("Another address").click()
        expect(page.get_by_label("Address", exact=True)).to_have_value("")
        for label, value in (("Model name", name), ("Address", address), ("API key", key)):
            page.get_by_label(label, exact=True).fill(value)
        button(page, "Use this model").click()

    with FakeServer(otherwise=says("From one.")) as one, FakeServer(otherwise=says("From two.")) as two:
        page = open_page()
        page.get_by_test_id("stSidebar").get_by_text("Built-in planner (no LLM)").click()
        use("first", one.url, "key-for-the-first")
        send(page, "hello")
        expect(page.get_by_text("From one.")).to_be_visible()

        page.get_by_test_id("stSidebar").get_by_text("first at").click()
        use("", two.url, "key-for-the-second")
        expect(page.get_by_text("name is not valid")).to_be_visible()
        expect(page.get_by_label("Address", exact=True)).to_have_value(two.url)
        page.get_by_label("Model name", exact=True).fill("second")
        page.get_by_text("Guided mode", exact=True).click()
        button(page, "Use this model").click()
        expect(page.get_by_text("Guided mode is on")).to_be_visible()
        send(page, "hello again")
        expect(page.get_by_text("From two.")).to_be_visible()
    assert [{request.headers["Authorization"] for request in server.requests} for server in (one, two)] == [
        {"Bearer key-for-the-first"},
        {"Bearer key-for-the-second"},
    ]
