"""The gift list on the page, in Chromium."""

import json

from playwright.sync_api import expect
from typer.testing import CliRunner

from tests.browser import button, send
from ui.cli import cli

LIST = "Put these on my Christmas list: Priya, a friend who loves yoga, $40; Tom, a friend into chess, $25"


def type_in_table(page, row, column, text):
    """The table is a canvas, so it is driven from the keyboard."""
    page.get_by_test_id("stDataFrame").click(position={"x": 60, "y": 52 + 35 * row})
    for place in range(column):
        page.keyboard.press("ArrowRight")
        expect(page.get_by_test_id(f"glide-cell-{place + 2}-{row}")).to_have_attribute(
            "aria-selected", "true"
        )
    page.keyboard.press("Enter")
    page.locator("#portal textarea").fill(text)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Not saved yet")).to_be_visible()


def test_two_tabs_edit_the_list_and_a_person_is_erased(open_page, browser):
    page = open_page()
    send(page, LIST)
    expect(button(page, "Undo")).to_be_visible()
    page.get_by_role("link", name="People").click()
    expect(page.get_by_text("0 of 2", exact=True)).to_be_visible()
    with browser.new_page() as other:
        other.goto(page.url)
        type_in_table(page, 0, 4, "45")
        type_in_table(other, 1, 7, "22")
        for tab in (page, other):
            button(tab, "Save").click()
            expect(tab.get_by_text("Saved.")).to_be_visible()
        expect(other.get_by_text("Left of $70.00")).to_be_visible()
    lines = map(json.loads, CliRunner().invoke(cli, ["list", "--json"]).stdout.splitlines())
    assert [(line["name"], line["budget"], line["status"], line["spent"]) for line in lines] == [
        ("Priya", "45.00", "open", "0.00"),
        ("Tom", "25.00", "bought", "22.00"),
    ]

    page.get_by_role("combobox", name="Person").click()
    page.get_by_role("option", name="Tom").click()
    button(page, "Details").click()
    page.get_by_text("Erase this person").click()
    expect(page.get_by_text("Past conversations still hold")).to_be_visible()
    button(page, "Erase Tom").click()
    expect(page.get_by_text("0 of 1", exact=True)).to_be_visible()
    page.get_by_role("link", name="Chat").click()
    expect(page.get_by_test_id("stChatMessage").first).to_contain_text("Priya")
