"""Stateful fakes of Stripe and of an ACP merchant, written from their contracts. No live service was tried."""

import json
import threading
from collections import Counter
from urllib.parse import parse_qsl

from tests.loopback import Loopback


class Merchant(Loopback):
    """Both replay the first reply to a key, and refuse the same key with another body."""

    def __init__(self):
        super().__init__()
        self.sessions, self.replies, self.tax = {}, {}, 0
        self._lock = threading.Lock()

    @property
    def keys(self):
        return {request.headers["Idempotency-Key"] for request in self.requests if request.method == "POST"}

    def answer(self, request):
        if request.headers["Authorization"] != f"Bearer {self.KEY}":
            return self.error(401, "invalid_request_error", f"Bad key {request.headers['Authorization']}")
        if request.method == "GET":
            return 200, self.sessions[request.path.removeprefix(f"{self.PATH}/")]
        if request.path != self.PATH or not (key := request.headers["Idempotency-Key"]):
            return self.error(400, "invalid_request_error", "No such route, or no key")
        with self._lock:
            if key not in self.replies:
                session = self.session(f"cs_{len(self.sessions)}", request)
                self.sessions[session["id"]] = session
                self.replies[key] = request.body, (self.CREATED, session)
            body, reply = self.replies[key]
        return (
            reply if body == request.body else self.error(self.CONFLICT, "idempotency_error", "Another body")
        )

    def in_flight(self, request):
        self.answer(request)
        return *self.error(409, "idempotency_error", "In flight"), {"Retry-After": 0}


class Stripe(Merchant):
    KEY, PATH, CREATED, CONFLICT = "sk_test_0123456789abcdefghijklmn", "/v1/checkout/sessions", 200, 400

    @property
    def settings(self):
        return {"checkout": "stripe", "stripe_key": self.KEY, "stripe_url": self.url}

    def error(self, status, kind, message):
        return status, {"error": {"type": kind, "message": message}}

    def session(self, id_, request):
        form = dict(parse_qsl(request.body.decode()))
        assert form["mode"] == "payment" and form["success_url"] and "expires_at" not in form
        assert "?c=" in form["cancel_url"] and form["managed_payments[enabled]"].lower() == "false"
        assert form["shipping_address_collection[allowed_countries][0]"]
        items = [name.removesuffix("[quantity]") for name in form if name.endswith("[quantity]")]
        total = sum(
            int(form[f"{item}[quantity]"]) * int(form[f"{item}[price_data][unit_amount]"]) for item in items
        )
        currency = form["line_items[0][price_data][currency]"]
        return {
            "id": id_,
            "object": "checkout.session",
            "status": "open",
            "amount_total": total + self.tax,
            "currency": currency,
            "url": f"https://pay.invalid/{id_}",
        }

    def stores_a_500(self, request):
        self.answer(request)
        failure = *self.error(500, "api_error", "Oops"), {"Stripe-Should-Retry": "false"}
        self.replies[request.headers["Idempotency-Key"]] = request.body, failure
        return failure


class Acp(Merchant):
    KEY, PATH, CREATED, CONFLICT = "acp-secret-0123456789", "/checkout_sessions", 201, 422

    @property
    def settings(self):
        return {"checkout": "acp", "acp_key": self.KEY, "acp_url": self.url}

    def error(self, status, kind, message):
        return status, {"type": "invalid_request", "code": kind, "message": message}

    def session(self, id_, request):
        body = json.loads(request.body)
        assert (
            request.headers["API-Version"] == "2026-04-17"
            and request.headers["Content-Type"] == "application/json"
        )
        assert (
            {"line_items", "currency", "capabilities"}
            <= set(body)
            <= {"line_items", "currency", "capabilities", "order_notes"}
        )
        assert all(set(item) <= {"id", "name", "unit_amount"} for item in body["line_items"])
        total = sum(item["unit_amount"] for item in body["line_items"]) + self.tax
        return {
            "id": id_,
            "status": "not_ready_for_payment",
            "currency": body["currency"],
            "line_items": [
                {"id": f"line-{item}", "item": {"id": item}, "quantity": count, "totals": []}
                for item, count in Counter(item["id"] for item in body["line_items"]).items()
            ],
            "totals": [{"type": "total", "display_text": "Total", "amount": total}],
            "continue_url": f"https://pay.invalid/{id_}",
            "fulfillment_options": [],
            "messages": [],
            "links": [],
            "capabilities": {},
        }
