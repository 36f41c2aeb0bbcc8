from decimal import Decimal

import pytest

from agent.models.builtin.reader import numbers


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$1,200", [("1200", "USD")]),
        ("25,50 €", [("25.5", "EUR")]),
        ("25€50", [("25.5", "EUR")]),
        ("1\u202f299,00\xa0€", [("1299", "EUR")]),
        ("＄５０", [("50", "USD")]),
        ("1.5k", [("1500", None)]),
        ("twenty-five dollars", [("25", "USD")]),
        ("a hundred and fifty bucks", [("150", "USD")]),
        ("quatre-vingt-dix euros", [("90", "EUR")]),
        ("une cinquantaine d'euros", [("50", "EUR")]),
        ("50 quid or a tenner", [("50", "GBP"), ("10", "GBP")]),
        ("¥5000", [("5000", "JPY")]),
        ("C$40, $50 CAD", [("40", "CAD"), ("50", "CAD")]),
        ("50-100 bucks", [("50", "USD"), ("100", "USD")]),
        ("3-400 bucks", [("300", "USD"), ("400", "USD")]),
        ("between 20 and 30 euros", [("20", "EUR"), ("30", "EUR")]),
        ("he's 60 and 100 dollars is fine", [("60", None), ("100", "USD")]),
        ("dad 60 $50", [("60", None), ("50", "USD")]),
        ("50€ 30 ans", [("50", "EUR"), ("30", None)]),
        ("5 e-books", [("5", None)]),
        ("un pull neuf", []),
    ],
)
def test_values_and_currencies(text: str, expected: list[tuple[str, str | None]]) -> None:
    found = [(number.value, number.currency) for number in numbers(text)]
    assert found == [(Decimal(value), currency) for value, currency in expected]


def test_offsets_are_into_the_text_as_passed() -> None:
    text = "🎁 İl a… SOIXANTE ans, sœur, 25,50 €"
    assert [text[number.start : number.end] for number in numbers(text)] == ["SOIXANTE", "25,50"]
