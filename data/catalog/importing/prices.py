"""Prices as people write them: "1 299,00 €", "USD 15.00", "$1,299"."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from babel.numbers import get_currency_precision, is_currency

from data.catalog.importing.listing import Offer
from data.errors import Problem
from data.money import Money
from data.text import word_list

PRICE = re.compile(
    r"(?P<before>[^\d.,(−-]*?)(?P<number>[.,]?\d[\d.,]{0,20}?)(?:[.,][-–])?(?P<after>[^\d.,]*\.?)"
)
ROUGHLY = re.compile(
    r"(?i)^(?:[~≈～]|(?:about|around|approx|approximately|roughly|circa|ca|c|env|environ|aprox|etwa)\b\.?)\s*| ?(?:-?ish|or so|approx\.?)$"
)
GROUPED = re.compile(r"[1-9]\d{0,2}(?:([.,])\d{2,3}(?:\1\d{2,3})*(?<=\d{3}))")
DECIMALS = re.compile(r"\d([.,])\d{1,2}(?![\d.,])")
POINT_WRITERS = ("USD", "GBP", "AUD", "NZD", "INR", "CNY")  # where "1,299" has only one reading


class Unreadable(Exception):
    """One price is no use. The rest of the file may be."""


def currency_code(text: str) -> str:
    if not is_currency(code := text.strip().upper()):
        raise Problem(f"{text[:20]!r} is not a currency code. Codes look like USD, EUR or JPY.")
    return code


def currency_named(text: str) -> str | None:
    sign = text.strip(" .").upper()
    return sign if is_currency(sign) else word_list("columns")["signs"].get(sign)


class Prices:
    """Reads the prices of one file, which together show what its separators mean."""

    def __init__(self, offers: Iterable[Offer], currency: str | None) -> None:
        self._currency = currency
        self._decimal_marks = {found[1] for offer in offers if (found := DECIMALS.search(offer.price))}

    def read(self, offer: Offer) -> Money:
        if not offer.price:
            raise Unreadable("no price")
        amount, currency = self._written(ROUGHLY.sub("", offer.price), offer)
        if offer.surcharge:
            sign = -1 if offer.surcharge.startswith("-") else 1
            amount += sign * self._written(offer.surcharge.lstrip("+-"), offer, currency)[0]
        if offer.discount:
            off = self._written(offer.discount.rstrip("%"), offer, currency)[0]
            amount -= amount * off / 100 if offer.discount.endswith("%") else off
        if (money := Money.of(amount, currency)).minor <= 0:
            raise Unreadable("the price is zero")
        return money

    def _written(self, text: str, offer: Offer, currency: str | None = None) -> tuple[Decimal, str]:
        if not (parts := PRICE.fullmatch(re.sub(r"[\s'’]", "", unicodedata.normalize("NFKC", text[:60])))):
            raise Unreadable("the price is not one amount")
        currency = currency or self._currency_of(offer, parts["before"], parts["after"])
        return self._amount(parts["number"], currency, offer), currency

    def _currency_of(self, offer: Offer, before: str, after: str) -> str:
        shared = word_list("columns")["shared_signs"]
        signs = [sign.strip(".").upper() for sign in (before, after, offer.currency) if sign.strip(".")]
        if any(sign not in shared and not currency_named(sign) for sign in signs):
            raise Unreadable("the price has words or a currency that cannot be read")
        # "$" may be the Chilean peso if the importer says so, but never the euro.
        users = word_list("columns")["sign_users"]
        stated = (
            self._currency
            if all(self._currency in users.get(sign, [self._currency]) for sign in signs)
            else None
        )
        named = [*map(currency_named, signs), stated, *(shared.get(sign) for sign in signs), self._currency]
        if currency := next(filter(None, named), None):
            return str(currency)
        raise Problem(
            f"The price {offer.price!r} ({offer.place}) names no currency. Give one, as in --currency USD."
        )

    def _amount(self, number: str, currency: str, offer: Offer) -> Decimal:
        if (
            not offer.exact
            and (grouped := GROUPED.fullmatch(number))
            and self._groups(grouped[1], number, currency, offer)
        ):
            return Decimal(number.replace(grouped[1], ""))
        whole, mark, fraction = (
            re.split(r"([.,])(?=\d+$)", number) if re.search(r"[.,]\d+$", number) else (number, ".", "0")
        )
        if mark in whole or not (whole.isdecimal() or not whole or GROUPED.fullmatch(whole)):
            raise Unreadable("the price is not one amount")
        return Decimal(f"{re.sub('[.,]', '', whole)}.{fraction}")

    def _groups(self, mark: str, number: str, currency: str, offer: Offer) -> bool:
        """Whether "1.299" is over a thousand."""
        places = get_currency_precision(currency)
        if (
            number.count(mark) > 1
            or places == 0
            or (mark == "," and currency in POINT_WRITERS and "," not in self._decimal_marks)
        ):
            return True
        if len(self._decimal_marks) == 1:
            return mark not in self._decimal_marks
        if places == 3:
            return False
        plainly = number.replace(mark, "")
        raise Problem(
            f"The price {offer.price!r} ({offer.place}) could mean {plainly} or about {number.partition(mark)[0]}. "
            f"Write it as {plainly}, or with two decimals."
        )
