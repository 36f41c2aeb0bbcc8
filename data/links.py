"""Addresses that come from a catalog or a shop. Only http(s) ones are ever kept."""

import ipaddress

from pydantic import HttpUrl, ValidationError


def web_link(text: str | None) -> str | None:
    url = _parsed(text)
    return str(url) if url else None


def picture_link(text: str | None, own_host: str | None = None) -> str | None:
    """The browser loads a picture unasked, so it may not point into a private network, except at its own shop."""
    url = _parsed(text)
    return str(url) if url and (url.host == own_host or not _is_private(url.host or "")) else None


def is_loopback(host: str | None) -> bool:
    return host in ("localhost", "127.0.0.1", "::1")


def _parsed(text: str | None) -> HttpUrl | None:
    if not text:
        return None
    try:
        url = HttpUrl(f"https:{text}" if text.startswith("//") else text)
    except ValidationError:
        return None
    return None if url.username or url.password else url


def _is_private(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host.strip("[]")).is_global
    except ValueError:
        name = host.rstrip(".")
        return "." not in name or name.endswith((".localhost", ".local", ".internal", ".lan", ".home.arpa"))
