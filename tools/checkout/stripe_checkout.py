"""Stripe Checkout Sessions. The shopper pays, if they wish to, on Stripe's page."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlencode

import stripe

from data.money import Money
from data.settings import SHIPS_TO
from data.text import content_hash
from tools.checkout import Declined, Unknown
from tools.checkout.order import Order
from tools.checkout.sessions import Json, KeyRefused, Session

# Those whose minor unit is the same at Stripe as here. ISK, HUF, TWD and UGX, among others, have special rules.
CURRENCIES = "USD EUR GBP CAD AUD NZD CHF SEK NOK DKK PLN CZK SGD HKD MXN BRL INR ZAR JPY KRW VND CLP XOF XAF"


class Stripe:
    name = "Stripe"

    def __init__(self, key: str, address: str, return_to: str, ships_to: str = SHIPS_TO) -> None:
        self._key, self._return_to, self._ships_to = (
            key,
            return_to,
            ships_to.upper().replace(",", " ").split(),
        )
        # Idempotency keys belong to one account and mode. A secret key starts with both.
        self.destination = f"stripe {address} {content_hash(key[:24])[:6]}"
        self.notice = "draft_stripe" if "_live_" in key else "draft_stripe_test"
        stripe.enable_telemetry = False
        self._sessions = stripe.StripeClient(
            key,
            base_addresses={"api": address},
            max_network_retries=2,
            http_client=stripe.RequestsClient(timeout=15),
        ).v1.checkout.sessions

    def request(self, order: Order) -> Json:
        """With no expires_at: one worked out afresh would make each retry a different request."""
        if (currency := order.total.currency) not in CURRENCIES.split():
            raise Declined(f"The Stripe checkout is not set up for {currency}, so no draft was made.")
        items = [
            {
                "quantity": line.quantity,
                "price_data": {
                    "currency": currency.lower(),
                    "unit_amount": line.product.price.minor,
                    "product_data": {"name": line.name[:250]},
                },
            }
            for line in order.lines
        ]
        note = {"metadata": {"gift_note": order.gift_note}} if order.gift_note else {}
        is_posted = any(line.product.kind not in ("digital", "donation") for line in order.lines)
        address = {"shipping_address_collection": {"allowed_countries": self._ships_to}} if is_posted else {}
        # Some accounts have Managed Payments on by default. It is for digital goods, and demands tax codes.
        return {
            "mode": "payment",
            "line_items": items,
            "managed_payments": {"enabled": False},
            **address,
            **note,
        }

    def way_back(self, conversation_id: str) -> Json:
        return dict.fromkeys(
            ("success_url", "cancel_url"), f"{self._return_to}/?{urlencode({'c': conversation_id})}"
        )

    def open(self, key: str, request: Any) -> Session:
        with self._explained():
            return _session(self._sessions.create(request, {"idempotency_key": key}))

    def fetch(self, session_id: str) -> Session:
        with self._explained():
            return _session(self._sessions.retrieve(session_id))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (stripe.AuthenticationError, stripe.PermissionError):
            raise KeyRefused("Stripe did not accept GIFTGENIUS_STRIPE_KEY, so no draft was made.") from None
        except stripe.InvalidRequestError as error:
            why = (error.user_message or "").replace(self._key, "[key]")[:300]
            raise Declined(f"Stripe refused the order, so no draft was made. {why}") from None
        except stripe.StripeError as error:  # Stripe replays a stored 500, so that too stays unknown
            raise Unknown(
                f"Stripe answered HTTP {error.http_status}" if error.http_status else "Stripe did not answer"
            ) from None


def _session(found: stripe.checkout.Session) -> Session:
    if getattr(found, "status", "open") != "open":
        raise Declined("That Stripe checkout is no longer open. Choose the gift again for a new one.")
    total = Money.model_validate({"minor": found.amount_total, "currency": str(found.currency).upper()})
    return Session(found.id, total, found.url)
