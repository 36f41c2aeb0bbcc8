"""The back end that the settings ask for."""

from data.database import Database
from data.errors import Problem
from data.settings import Settings
from tools.checkout import Checkout
from tools.checkout.local import LocalCheckout
from tools.checkout.sessions import Merchant, SessionCheckout


def open_checkout(settings: Settings, database: Database) -> Checkout:
    if settings.checkout == "local":
        return LocalCheckout(database)
    return (
        _stripe(settings, database)
        if settings.checkout == "stripe"
        else SessionCheckout(database, _acp(settings))
    )


def _stripe(settings: Settings, database: Database) -> Checkout:
    if not (key := settings.stripe_key and settings.stripe_key.get_secret_value()):
        raise Problem("GIFTGENIUS_CHECKOUT=stripe needs GIFTGENIUS_STRIPE_KEY.")
    if not key.startswith(("sk_test_", "rk_test_")) and not settings.stripe_live:
        raise Problem(
            "That is not a Stripe test key. To open real checkouts, set GIFTGENIUS_STRIPE_LIVE=true."
        )
    try:
        from tools.checkout.stripe_checkout import Stripe
    except ImportError:
        raise Problem("The Stripe checkout is an extra. Install it with: pip install '.[stripe]'") from None
    stripe = Stripe(key, settings.stripe_url, settings.url, settings.stripe_ships_to)
    return SessionCheckout(database, stripe, stripe.way_back)


def _acp(settings: Settings) -> Merchant:
    from tools.checkout.acp import AcpMerchant

    if not (settings.acp_url and settings.acp_key):
        raise Problem("GIFTGENIUS_CHECKOUT=acp needs GIFTGENIUS_ACP_URL and GIFTGENIUS_ACP_KEY.")
    return AcpMerchant(settings.acp_url, settings.acp_key.get_secret_value())
