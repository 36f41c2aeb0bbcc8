import pytest

from tests.browser import Server, chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_page(browser):
    """Starts the app with these settings, and opens one of its pages."""
    servers, pages = [], []

    def open_(path="", **environment):
        servers.append(Server(**environment))
        pages.append(browser.new_page())
        pages[-1].goto(servers[-1].url + path)
        return pages[-1]

    yield open_
    for page in pages:
        page.close()
    for server in servers:
        server.kill()
