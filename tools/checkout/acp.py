"""A checkout session at an Agentic Commerce Protocol merchant. It is opened and read, and never completed."""

import json
import time
from collections import Counter
from urllib.parse import quote

import httpx2

from data.money import Money
from data.retrying import retry_after
from tools.checkout import Declined, Unknown
from tools.checkout.order import Order
from tools.checkout.sessions import Json, KeyRefused, Session

VERSION = "2026-04-17"
TRIES, LONGEST_WAIT = 3, 5.0


class AcpMerchant:
    name = "The merchant"
    notice = "draft_acp"

    def __init__(self, address: str, key: str) -> None:
        self.destination, self._key = f"acp {address}", key
        headers = {
            "Authorization": f"Bearer {key}",
            "API-Version": VERSION,
            "Content-Type": "application/json",
        }
        self._client = httpx2.Client(base_url=address, headers=headers, timeout=15)

    def request(self, order: Order) -> Json:
        """The schema gives an item no quantity, so two of a thing are two items."""
        items = [
            {
                "id": product.ref or product.key or product.id,
                "name": line.name,
                "unit_amount": product.price.minor,
            }
            for line in order.lines
            for product in [line.product] * line.quantity
        ]
        note = {"order_notes": order.gift_note} if order.gift_note else {}
        return {"line_items": items, "currency": order.total.currency.lower(), "capabilities": {}, **note}

    def open(self, key: str, request: Json) -> Session:
        found = self._send("POST", "/checkout_sessions", json.dumps(request), {"Idempotency-Key": key})
        session, in_cart = self._session(found), Counter[str]()
        for line in found["line_items"]:
            in_cart[line["item"]["id"]] += line["quantity"]
        if in_cart != Counter(item["id"] for item in request["line_items"]):
            raise Declined(
                "The merchant's session holds other items or quantities than you approved, so no draft was made."
            )
        return session

    def fetch(self, session_id: str) -> Session:
        return self._session(self._send("GET", f"/checkout_sessions/{quote(session_id, safe='')}", None, {}))

    def _send(self, method: str, path: str, body: str | None, headers: dict[str, str]) -> Json:
        wait = 0.0
        for attempt in range(TRIES):
            time.sleep(wait)
            wait = 0.25 * 2**attempt
            try:
                response = self._client.request(method, path, content=body, headers=headers)
            except httpx2.HTTPError:
                why = "The merchant did not answer"
                continue
            why, status = f"The merchant answered HTTP {response.status_code}", response.status_code
            if response.is_success:
                return dict(response.json())
            if status in (401, 403):
                raise KeyRefused("The merchant did not accept GIFTGENIUS_ACP_KEY, so no draft was made.")
            # 409 is our own request still in flight, and an idempotency conflict may hide an open session.
            if (
                status < 500
                and status not in (408, 409, 429)
                and not (status == 422 and "idempotency" in response.text)
            ):
                is_json = "json" in response.headers.get("content-type", "")
                raise self._declined(response.json().get("message", why) if is_json else why)
            if (wait := retry_after(response.headers) or wait) > LONGEST_WAIT:
                break
        raise Unknown(why)

    def _session(self, found: Json) -> Session:
        errors = [
            m
            for m in found.get("messages", [])
            if m.get("type") == "error" and m.get("code") == "out_of_stock"
        ]
        if errors or found["status"] in ("canceled", "expired", "completed"):
            raise self._declined(errors[0].get("content") if errors else f"Its session is {found['status']}.")
        amount = next(total["amount"] for total in found["totals"] if total["type"] == "total")
        return Session(
            found["id"], Money(minor=amount, currency=found["currency"].upper()), found.get("continue_url")
        )

    def _declined(self, why: object) -> Declined:
        return Declined(
            f"The merchant refused the order, so no draft was made. {str(why).replace(self._key, '[key]')[:300]}"
        )
