"""Amounts as integer minor units, and conversion at the ECB's reference rates."""

from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from importlib.resources import files

from babel.numbers import format_currency, get_currency_precision
from currency_converter import CurrencyConverter

from data.frozen import Frozen

DEFAULT_CURRENCY = "USD"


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
        return Money.of(_rates().convert(self.amount, self.currency, currency), currency)

    def exceeds(self, other: "Money") -> bool:
        return self.to(other.currency).minor > other.minor

    def times(self, quantity: int) -> "Money":
        return Money(minor=self.minor * quantity, currency=self.currency)

    def beside(self, currency: str | None) -> str:
        """The price, then roughly what it is in the shopper's currency: "$42.00 (≈ €38.39)"."""
        return f"{self} (≈ {self.to(currency)})" if currency and currency != self.currency else str(self)

    def __str__(self) -> str:
        return format_currency(self.amount, self.currency, locale="en_US")


def currencies() -> list[str]:
    """Those with a reference rate."""
    return sorted(_rates().currencies)


def rate_date() -> date:
    day: date = _rates().bounds[DEFAULT_CURRENCY].last_date
    return day


@cache
def _rates() -> CurrencyConverter:
    # The library's default file holds every day since 1999 and takes 0.3 s to read.
    return CurrencyConverter(str(files("currency_converter") / "eurofxref.csv"), decimal=True)
