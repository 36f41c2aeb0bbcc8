"""The real app in Chromium: launching, the first visible step, and a classroom."""

import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from playwright.sync_api import Browser, Page, expect

from agent import actions
from agent.events import calls_in
from agent.service import GiftGenius
from agent.store.log import Log
from bench.measure import REQUESTS, report
from data.settings import Settings
from tests.browser import Server, button, chromium, send

CONVERSATIONS, IN_BROWSERS = 50, 10
# Timed inside the page, from the click to the first step in the DOM.
STOPWATCH = """() => {
    document.addEventListener("click", () => window.sent = performance.now(), {capture: true, once: true});
    new MutationObserver(() => {
        if (!window.took && document.body.textContent.includes("Noting what you said")) window.took = performance.now() - window.sent;
    }).observe(document.body, {childList: true, subtree: true});
}"""


def main() -> None:
    app = GiftGenius(Settings())
    app.catalog.index().settled.wait()  # as a first launch would leave things
    with chromium() as browser:
        report(
            "A later launch, until the page takes a message",
            median(_launch(browser) for _ in range(5)),
            "s",
            4,
        )
        server = Server()
        try:
            times = [_first_step(browser, server, request) for request in REQUESTS[:11]][1:]
            report("Send to first visible step, median", median(times), "ms", 300)
            _classroom(browser, server, app)
        finally:
            server.kill()


def _launch(browser: Browser) -> float:
    with browser.new_page() as page:
        started, server = time.perf_counter(), Server()
        try:
            page.goto(server.url)
            page.wait_for_function("document.querySelector('[data-testid=stChatInputTextArea]')")
            return time.perf_counter() - started
        finally:
            server.kill()


def _first_step(browser: Browser, server: Server, request: str) -> float:
    with browser.new_page() as page:
        page.goto(server.url)
        page.get_by_test_id("stChatInputTextArea").fill(request)
        page.wait_for_timeout(2000)  # someone typing
        page.evaluate(STOPWATCH)
        page.get_by_test_id("stChatInputSubmitButton").click()
        return float(page.wait_for_function("window.took").json_value())


def _classroom(browser: Browser, server: Server, app: GiftGenius) -> None:
    """Each shopper has a budget of their own, by which a crossed conversation would show."""
    pages = [browser.new_page() for _ in range(IN_BROWSERS)]
    for page in pages:
        page.goto(server.url)
        expect(page.get_by_test_id("stChatInputTextArea")).to_be_visible()
    started = time.perf_counter()
    with ThreadPoolExecutor(CONVERSATIONS) as pool:
        for number, page in enumerate(pages):
            send(page, _request(number))
        scripted = [pool.submit(_shop, app, number) for number in range(IN_BROWSERS, CONVERSATIONS)]
        for label in ("Choose", "Approve"):
            for page in pages:
                button(page, label).first.click(timeout=120_000)
        names = [_finished(page, number) for number, page in enumerate(pages)] + [
            job.result() for job in scripted
        ]
    report(
        f"{CONVERSATIONS} conversations to a draft, {IN_BROWSERS} of them in pages",
        time.perf_counter() - started,
        "s",
    )
    faults = sum(not _is_whole(Log(app.database, name), number) for number, name in enumerate(names))
    report("Of those: failed, lost an event or crossed", faults, "", 0)


def _request(number: int) -> str:
    return f"My dad loves hiking and coffee, up to ${40 + number}"


def _shop(app: GiftGenius, number: int) -> str:
    log = app.conversations.create(_request(number))
    for message in (_request(number), "the first one"):
        app.play(log, actions.say(message))
    assert log.state.pending
    app.play(log, actions.approve(log.state.pending.id))
    return log.id


def _finished(page: Page, number: int) -> str:
    expect(page.get_by_text("Checkout draft created")).to_have_count(1, timeout=120_000)
    expect(page.get_by_test_id("stChatMessage").first).to_contain_text(_request(number))
    expect(page.locator("[data-testid=stException], [data-testid=stAlertContentError]")).to_have_text([])
    return page.url.partition("c=")[2]


def _is_whole(log: Log, number: int) -> bool:
    """Read afresh from the database, which refuses a log with a gap."""
    state = log.refresh()
    budget, results = (
        state.shopping.brief.budget_max,
        sum(event.kind == "tool_returned" for event in log.events),
    )
    own = state.shopping.said[0].text == _request(number) and budget and budget.amount == 40 + number
    return bool(
        own
        and len(state.shopping.drafts) == 1
        and not state.run.stop
        and results == sum(len(calls_in(event)) for event in log.events)
    )


if __name__ == "__main__":
    main()
