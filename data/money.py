"""Amounts as integer minor units, and conversion at the ECB's reference rates."""

from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from importlib.resources import files

from babel.numbers import format_currency, get_currency_precision
from currency_converter import CurrencyConverter

from data.frozen import Frozen

DEFAULT_CURRENCY = "USD"
# Fixed by law or by their central banks, and not in the ECB's list: so many to one unit of another currency.
PEGS = {
    "XOF": (Decimal("655.957"), "EUR"),
    "XAF": (Decimal("655.957"), "EUR"),
    "AED": (Decimal("3.6725"), "USD"),
    "SAR": (Decimal("3.75"), "USD"),
    "QAR": (Decimal("3.64"), "USD"),
}


class Money(Frozen):
    minor: int
    currency: str

    @classmethod
    def of(cls, amount: Decimal | int | str, currency: str = DEFAULT_CURRENCY) -> "Money":
        minor = Decimal(amount).scaleb(get_currency_precision(currency))
        return cls(minor=int(minor.to_integral_value(ROUND_HALF_UP)), currency=currency)

    @property
    def amount(self) -> Decimal:
        return Decimal(self.minor).scaleb(-get_currency_precision(self.currency))

    def to(self, currency: str) -> "Money":
        if currency == self.currency:
            return self
        return Money.of(self.amount * rate(self.currency, currency), currency)

    def converts_to(self, currency: str) -> bool:
        return currency == self.currency or (has_rate(self.currency) and has_rate(currency))

    def exceeds(self, other: "Money") -> bool:
        return self.to(other.currency).minor > other.minor

    def times(self, quantity: int) -> "Money":
        return Money(minor=self.minor * quantity, currency=self.currency)

    def beside(self, currency: str | None, language: str = "en") -> str:
        """The price, then roughly what it is in the shopper's currency: "$42.00 (≈ €38.39)"."""
        if currency and currency != self.currency and self.converts_to(currency):
            return f"{self.written(language)} (≈ {self.to(currency).written(language)})"
        return self.written(language)

    def written(self, language: str) -> str:
        return format_currency(self.amount, self.currency, locale=language)

    def __str__(self) -> str:
        return self.written("en")


def currencies() -> list[str]:
    """Those with a reference rate."""
    return sorted({*_rates().currencies, *PEGS})


def has_rate(currency: str) -> bool:
    return currency in _rates().currencies or currency in PEGS


@cache
def rate(source: str, target: str) -> Decimal:
    (per_source, source), (per_target, target) = (
        PEGS.get(code, (Decimal(1), code)) for code in (source, target)
    )
    return Decimal(_rates().convert(1, source, target)) * per_target / per_source


def rate_date() -> date:
    day: date = _rates().bounds[DEFAULT_CURRENCY].last_date
    return day


@cache
def _rates() -> CurrencyConverter:
    # The library's default file holds every day since 1999 and takes 0.3 s to read.
    return CurrencyConverter(str(files("currency_converter") / "eurofxref.csv"), decimal=True)
