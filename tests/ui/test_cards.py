"""The card grid, the shortlist and real shops, in Chromium. The shops are a loopback stand-in."""

from playwright.sync_api import expect

from tests.browser import button, send
from tests.fake_catalog import FakeCatalog

CARDS = "[class*=st-key-gift-]"


def is_clear_of_the_bars(page, element):
    """Playwright's viewport check cannot see the message box, which floats over the page."""
    page.wait_for_function(
        """each => {
            const box = each.getBoundingClientRect(), bar = document.querySelector('[data-testid=stBottom]');
            return box.top >= 50 && box.bottom <= bar.getBoundingClientRect().top;
        }""",
        arg=element.element_handle(),
    )
    return True


def test_from_the_switch_to_the_sellers_link(open_page):
    with FakeCatalog() as shop:
        page = open_page(GIFTGENIUS_LIVE_SEARCH=shop.url)
        switch = page.get_by_test_id("stSidebar").get_by_text("Search real shops")
        expect(page.get_by_text("Never the conversation or a name")).to_be_visible()
        switch.click()  # an address starts it on
        expect(page.get_by_label("Search real shops")).not_to_be_checked()
        send(page, "My sister loves Studio Ghibli, up to $50")
        expect(button(page, "Choose")).to_have_count(5)
        assert not shop.requests and all(
            is_clear_of_the_bars(page, page.locator(CARDS).nth(n)) for n in range(3)
        )
        expect(page.locator(CARDS).first).to_contain_text("Top pick")
        button(page, "Save to the shortlist").first.click()
        expect(button(page, "Compare 1 saved")).to_be_visible()

        switch.click()
        shirt = page.locator(CARDS).filter(has_text="Forest Spirit T-shirt")
        expect(shirt.locator("img")).to_have_js_property("naturalWidth", 400)
        large = shop._variants(shop.item("T-shirt"))[2]
        expect(shirt.get_by_role("link", name="Moss and Lantern")).to_have_attribute(
            "href", shop._variants(shop.item("T-shirt"))[0]["url"]
        )
        shirt.get_by_role("button", name="Save to the shortlist").click()
        button(page, "Compare 2 saved").click()
        with page.expect_download() as download:
            button(page, "Download as a page").click()
        sent = download.value.path().read_text("utf-8")
        assert "Forest Spirit T-shirt" in sent and "duckduckgo" in sent and "<script" not in sent
        page.keyboard.press("Escape")

        page.set_viewport_size({"width": 390, "height": 760})
        page.reload()
        shirt.get_by_role("combobox").click()  # it scrolls into view, which closes its list
        page.keyboard.type("XL", delay=200)
        page.get_by_role("option", name="XL").click()
        shirt.get_by_role("button", name="Choose").click()
        expect(page.get_by_text("changed from $28.00 to $32.00")).to_be_visible()
        assert is_clear_of_the_bars(page, button(page, "Approve"))
        for key in ("Tab", "Tab", "Enter"):  # past the folded steps, to Approve
            page.keyboard.press(key)
        link = page.get_by_role("link", name="Open Moss and Lantern")
        expect(link).to_have_attribute("href", large["checkout_url"])
