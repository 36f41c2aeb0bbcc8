"""The inspector, in Chromium at a projector's size."""

from playwright.sync_api import expect

from tests.browser import button, send
from tests.shopper import REQUEST


def test_stepping_playing_the_model_scrubbing_and_forking(open_page):
    page = open_page()
    page.get_by_text("Inspector", exact=True).click()
    page.get_by_text("Step mode", exact=True).click()
    expect(page.get_by_role("switch", name="Step mode")).to_be_checked()
    send(page, REQUEST)
    expect(button(page, "Next step")).to_be_in_viewport(ratio=1)
    button(page, "Next step").click()
    expect(page.get_by_text("the loop will run update")).to_be_visible()
    button(page, "Next step").click()
    expect(page.get_by_text("the loop will run search")).to_be_visible()
    button(page, "Next step").click()
    expect(page.get_by_text("the loop will call the model")).to_be_visible()
    for view, shown in (("Request", "You are GiftGenius"), ("Results", "budget_max")):
        page.get_by_text(view, exact=True).click()
        expect(page.locator(".st-key-inspector")).to_contain_text(shown)

    page.get_by_text("You be the model", exact=True).click()
    page.get_by_label("Arguments").fill("{}")
    button(page, "Send as the model").click()
    button(page, "Next step").click()
    expect(page.get_by_text("Invalid arguments for present").first).to_be_visible()

    page.get_by_role("link", name="Scrub, fork or export").click()
    button(page, "Start").click()
    button(page, "Forward").click()
    for view in ("Code", "Reply", "Guards", "Timing", "Prompt size"):
        page.get_by_text(view, exact=True).click()
    expect(page.get_by_text("Fork from here")).to_be_visible()
    expect(page.get_by_test_id("stException")).to_have_count(0)
