"""The inspector, in Chromium at a projector's size."""

import re

from playwright.sync_api import expect

from tests.browser import button, send
from tests.shopper import REQUEST


def test_stepping_playing_the_model_scrubbing_and_forking(open_page):
    page = open_page()
    page.get_by_text("Inspector", exact=True).click()
    page.get_by_text("Step mode", exact=True).click()
    expect(page.get_by_role("switch", name="Step mode")).to_be_checked()
    send(page, REQUEST)
    for coming in ("call the model", "run update", "run search"):
        expect(page.get_by_text(f"The loop will {coming}")).to_be_in_viewport(ratio=1)
        page.keyboard.press("ArrowRight")
    for shown in ("ask_model(", "Step 2 will be sent", "What came back from step 1", '{"today"'):
        expect(page.get_by_text(shown)).to_be_in_viewport(ratio=1)

    page.get_by_text("You be the model", exact=True).click()
    page.get_by_role("textbox", name="reason").first.fill("Only $19.99.")
    page.keyboard.press("Enter")
    expect(page.get_by_label("The JSON that is sent")).to_have_value(re.compile("19.99"))
    button(page, "Send as the model").click()
    button(page, "Next").click()
    expect(page.get_by_text("Step 3 will be sent")).to_be_visible()
    page.get_by_text("Guards", exact=True).click()
    expect(page.get_by_text("refused", exact=True)).to_be_in_viewport()

    page.get_by_role("link", name="Scrub, fork or export").click()
    for view in ("Request", "Reply", "Memory", "Timing", "Fork"):
        page.get_by_text(view, exact=True).click()
    page.get_by_label("Another message").fill("?!")
    button(page, "Fork and run").click()
    expect(page.get_by_text("has no words in it")).to_be_in_viewport()

    page.get_by_role("link", name="Chat").click()
    expect(page.get_by_role("switch", name="Step mode")).to_be_checked()
    page.get_by_test_id("stExpandSidebarButton").click()
    button(page, "New conversation").click()
    for experiment in ("Step mode", "You be the model"):
        expect(page.get_by_role("switch", name=experiment)).not_to_be_checked()
    expect(page.get_by_test_id("stException")).to_have_count(0)
