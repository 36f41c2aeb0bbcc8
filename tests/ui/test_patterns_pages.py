"""The plan card and the comparison, in real Chromium, on the built-in planner."""

from playwright.sync_api import expect

from tests.browser import Server, button, chromium, send


def test_a_plan_is_edited_and_approved_and_the_patterns_are_compared():
    with chromium() as browser:
        server = Server()
        try:
            page = browser.new_page()
            page.goto(server.url)
            plan_to_draft(page)
            page.goto(f"{server.url}/compare")
            compare(page)
        finally:
            server.kill()


def plan_to_draft(page):
    send(page, "Mum, my brother and two colleagues, $200 in all")
    page.get_by_label("Share", exact=True).first.fill("80")
    page.get_by_label("Likes", exact=True).first.fill("gardening")
    page.get_by_text("Remove", exact=True).last.click()
    button(page, "Update the plan").click()
    expect(page.get_by_text("mother $80.00, brother $60.00, coworker 1 $60.00.")).to_be_visible()
    expect(page.get_by_text("Remove", exact=True)).to_have_count(3)
    button(page, "Go ahead").click()
    card = page.locator(".st-key-approval")
    expect(card).to_contain_text("gardening")
    before = card.get_by_text("brother: 1 ×").inner_text()
    button(page, "Swap: brother").click()
    expect(card.get_by_text("brother: 1 ×")).not_to_have_text(before)
    button(page, "Approve").click()
    expect(page.get_by_text("Checkout draft created.")).to_have_count(1)


def compare(page):
    page.get_by_label("Message").fill("My dad loves hiking and coffee, up to $50")
    button(page, "Compare").click()
    expect(page.get_by_text("5 gifts for")).to_have_count(4)
    for steps, count in (("1 model step", 1), ("2 model steps", 3)):
        expect(page.get_by_text(steps)).to_have_count(count)
    page.get_by_label("Message").fill("I'll take the second one")
    page.keyboard.press("Enter")
    expect(page.get_by_text("An order to approve")).to_have_count(3)
    page.reload()
    expect(page.get_by_text("up to $50”")).to_be_visible()
    expect(page.locator("a[href*='inspect?c=']")).to_have_count(4)
