"""The real app in a process of its own, and Chromium to look at it."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Error, Locator, Page, expect, sync_playwright

QUIET = [
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
expect.set_options(timeout=30_000)


class Server:
    def __init__(self, **environment: str) -> None:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = os.environ | environment
        self.start()

    def start(self) -> None:
        command = [
            str(Path(sys.executable).with_name("giftgenius")),
            "--port",
            str(self.port),
            "--no-browser",
        ]
        self.process = subprocess.Popen(command, env=self.environment, stdout=subprocess.DEVNULL)
        while self.process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.1)
        raise RuntimeError("The app exited before it served a page.")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


@contextmanager
def chromium() -> Iterator[Browser]:
    found = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=found, args=QUIET)
        except Error:
            if os.environ.get("REQUIRE_BROWSER"):
                raise
            pytest.skip("No browser: install Chromium, or run `playwright install chromium`.")
        yield browser
        browser.close()


def send(page: Page, text: str) -> None:
    page.get_by_test_id("stChatInputTextArea").fill(text)
    page.get_by_test_id("stChatInputSubmitButton").click()


def button(page: Page, name: str) -> Locator:
    """By its words, whatever icon stands before them."""
    return page.get_by_role("button").filter(has=page.get_by_text(name, exact=True)).filter(visible=True)
