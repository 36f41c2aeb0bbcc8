"""Two visitors, in two browser contexts."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browser import button, send
from tests.shopper import REQUEST


def test_visitors_are_kept_apart_and_cannot_act_as_the_host(open_page, browser):
    key = "the-hosts-secret-key"
    ann = open_page(GIFTGENIUS_PUBLIC="true", GIFTGENIUS_MODEL="builtin", OPENAI_API_KEY=key)
    send(ann, REQUEST)
    button(ann, "Remember this person").click()
    button(ann, "Choose").first.click()
    expect(button(ann, "Approve")).to_be_visible()
    ann.reload()
    expect(button(ann, "Approve")).to_be_visible()
    home, conversation = ann.url.partition("?")[0], re.search(r"c=\w+", ann.url)[0]

    with browser.new_context() as context:
        bob = context.new_page()
        for path in (f"?{conversation}", f"inspect?{conversation}", f"?{conversation}&v=local"):
            bob.goto(home + path)
            expect(bob.get_by_text("That conversation was not found")).to_be_visible()
            expect(bob.get_by_text("loves hiking")).to_have_count(0)
        bob.get_by_test_id("stSidebar").get_by_text("Built-in planner (no LLM)").first.click()
        expect(bob.get_by_label("API key")).to_have_count(0)
        bob.get_by_text("Inspector", exact=True).click()
        button(bob, "Limits").click()
        bob.get_by_label("Steps", exact=True).fill("500")
        button(bob, "Set").click()
        expect(bob.get_by_text("only the host can raise them")).to_be_visible()
        assert key not in bob.content()
        bob.get_by_role("link", name="People").click()
        expect(bob.get_by_text("Nobody is remembered")).to_be_visible()
        bob.get_by_role("link", name="Catalog").click()
        expect(bob.get_by_role("switch", name="sample")).to_be_disabled()
        expect(button(bob, "Preview")).to_have_count(0)

    ann.goto(ann.get_by_role("link", name="People").get_attribute("href"))  # as a new tab would
    expect(ann.get_by_text("Someone is here only because you asked")).to_be_visible()
    ann.reload()
    expect(ann.get_by_text("Someone is here only because you asked")).to_be_visible()


def test_with_a_log_in_set_up_nothing_shows_before_it(open_page):
    Path(".streamlit").mkdir()
    Path(".streamlit/secrets.toml").write_text(
        '[auth]\ncookie_secret = "made-up"\n[auth.google]\nclient_id = "made-up"\n'
    )
    page = open_page(GIFTGENIUS_PUBLIC="true")
    expect(button(page, "Log in with google")).to_be_visible()
    expect(page.get_by_test_id("stChatInputTextArea")).to_have_count(0)
