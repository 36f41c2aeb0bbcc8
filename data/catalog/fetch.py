"""Fetches from an address that the person running the app gave, and from nowhere that it should not lead."""

import ipaddress
import json
import socket
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import httpx2

from data.catalog.importing.files import MAX_BYTES, TOO_BIG
from data.errors import Problem, Unreachable
from data.retrying import retry_after

Progress = Callable[[str], object]
TRIES, MAX_REDIRECTS = 4, 5
LOCKED = "The shop is locked with a password. Unlock it, or import its product export."
FORBIDDEN = (
    "The shop does not let programs read its catalog. On WooCommerce, a security plug-in or a firewall usually "
    "blocks /wp-json/wc/store/, and the owner can allow it. Or import the shop's product export."
)
REFUSALS = {
    401: LOCKED,
    402: "The shop is frozen, and sells nothing for now.",
    403: FORBIDDEN,
    423: LOCKED,
    429: "The shop is limiting requests. Try again in a few minutes.",
    430: "The shop's security turned the request down. Import its product export instead.",
}


@dataclass
class Page:
    status: int
    headers: httpx2.Headers
    body: bytes

    def json(self) -> Any:
        """None for a missing page, or one that is not JSON."""
        try:
            return json.loads(self.body, parse_float=Decimal) if self.status == 200 else None
        except (ValueError, RecursionError):
            return None


def typed_address(text: str) -> str:
    """As people paste it: "shop.example/" is https://shop.example."""
    text = text.strip()
    try:
        url = httpx2.URL(text if "://" in text else f"https://{text}")
    except httpx2.InvalidURL:
        url = httpx2.URL()
    if url.scheme not in ("http", "https") or not url.host or "%" in url.host or (url.port or 0) > 65535:
        raise Problem("That is not a web address. An address looks like https://shop.example")
    if url.userinfo:
        raise Problem("An address cannot hold a password, as it is stored and shown.")
    return str(url.copy_with(fragment=None)).rstrip("/")


class Fetcher:
    """`patience` is the longest that one page may take, and the longest wait that a shop may ask for."""

    def __init__(
        self, address: str, patience: float = 60, pause: float = 0.25, progress: Progress = str
    ) -> None:
        self.home = httpx2.URL(address)
        self.progress = progress
        self._patience, self._pause, self._ready_at = patience, pause, 0.0
        self._client = httpx2.Client(timeout=min(patience, 20), headers={"User-Agent": "GiftGenius"})

    def close(self) -> None:
        self._client.close()

    def get(self, address: str) -> Page:
        """The page, also if it is missing. Any other refusal is a Problem."""
        for attempt in range(TRIES):
            time.sleep(max(0.0, self._ready_at - time.monotonic()))
            page = self._follow(httpx2.URL(address))
            wait = self._pause
            if busy := page.status in (429, 500, 502, 503, 504):
                wait = retry_after(page.headers) or self._pause * 2**attempt
            self._ready_at = time.monotonic() + (self._pause if wait > self._patience else wait)
            if not busy or wait > self._patience:
                break
            self.progress(f"The shop is busy. Waiting {wait:g} s")
        if page.status in REFUSALS or page.status >= 500:
            raise Unreachable(
                REFUSALS.get(page.status, f"The shop failed with HTTP {page.status}. Try again later.")
            )
        return page

    def _follow(self, url: httpx2.URL) -> Page:
        try:
            for _ in range(MAX_REDIRECTS):
                page = self._read(self._request(url))
                if page.status not in (301, 302, 303, 307, 308) or "location" not in page.headers:
                    return page
                url = url.join(page.headers["location"])
                if url.path.rstrip("/").endswith(("/password", "/wp-login.php")):
                    raise Unreachable(LOCKED)
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError, UnicodeError) as error:
            raise Unreachable(
                f"{url.host} did not answer ({type(error).__name__}). Check the address."
            ) from None
        raise Unreachable("The address redirects too many times.")

    def _request(self, url: httpx2.URL) -> httpx2.Request:
        request = self._client.build_request("GET", url)
        if url.scheme in ("http", "https") and (url.host, url.port) == (self.home.host, self.home.port):
            return request
        # Connect to the very address that was checked: a second look-up could give another.
        request.url = url.copy_with(host=public_address(url))
        request.extensions["sni_hostname"] = url.raw_host.decode()
        return request

    def _read(self, request: httpx2.Request) -> Page:
        deadline, body = time.monotonic() + self._patience, bytearray()
        with closing(self._client.send(request, stream=True)) as response:
            length = response.headers.get("content-length", "")
            if length.isdecimal() and int(length) > MAX_BYTES:
                raise Problem(TOO_BIG)
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > MAX_BYTES:
                    raise Problem(TOO_BIG)
                if time.monotonic() > deadline:
                    raise Unreachable(f"The page took longer than the limit of {self._patience:g} s.")
            return Page(response.status_code, response.headers, bytes(body))


def public_address(url: httpx2.URL) -> str:
    if url.scheme in ("http", "https"):
        found = [ipaddress.ip_address(entry[4][0]) for entry in socket.getaddrinfo(url.host, None)]
        if all((getattr(ip, "ipv4_mapped", None) or ip).is_global and not ip.is_multicast for ip in found):
            return str(found[0])
    raise Unreachable(
        "The address redirects to somewhere that is not on the public web, so it was not followed."
    )
