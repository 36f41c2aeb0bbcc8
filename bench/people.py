"""The People page in Chromium, with 200 people on a list."""

import time
from datetime import date
from statistics import median

from playwright.sync_api import expect

from agent.service import GiftGenius
from bench.measure import report
from data.settings import Settings
from tests.browser import Server, button, chromium
from tools.lists.gift_list import GiftList
from tools.lists.rows import Cells
from tools.lists.sheets import read_sheet, with_sheet

PEOPLE = 200


def main() -> None:
    rows = (f"Person {n},friend,1990-{n % 12 + 1:02}-{n % 28 + 1:02},tea,{20 + n}" for n in range(PEOPLE))
    sheet = read_sheet("\n".join(["Name,Relationship,Birthday,Likes,Budget", *rows]).encode())
    app, on = GiftGenius(Settings()), GiftList(id="bench", name="Christmas")
    app.catalog.index().settled.wait()
    before, _ = app.people().change(
        lambda book: with_sheet(book.with_list(on), sheet, on.id, Cells(date.today())).book
    )
    server, times = Server(), []
    try:
        with chromium() as browser, browser.new_page() as page:
            page.goto(server.url)
            for _ in range(6):
                expect(page.get_by_test_id("stChatInputTextArea")).to_be_visible()
                page.wait_for_timeout(1000)
                started = time.perf_counter()
                page.get_by_role("link", name="People").click()
                button(page, "Save").wait_for()
                times.append(time.perf_counter() - started)
                page.get_by_role("link", name="Chat").click()
        report(f"Opening People with {PEOPLE} on the list, median", median(times[1:]), "s", 1.5)
    finally:
        server.kill()
        app.people().change(lambda _: before)


if __name__ == "__main__":
    main()
