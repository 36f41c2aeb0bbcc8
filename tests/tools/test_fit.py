from datetime import date

import pytest

from data.catalog.product import Product
from data.money import Money
from tools.shopping.brief import Brief
from tools.shopping.fit import misfit, rules_out

TODAY = date(2026, 3, 2)


def product(title="Thing", price=20, **fields):
    return Product(**{"id": "test:thing"} | fields, title=title, price=Money.of(price))


@pytest.mark.parametrize(
    ("term", "title"),
    [
        ("alcohol", "Whisky stones"),
        ("booze", "Crystal wine glasses"),
        ("jewelry", "Silver necklace"),
        ("animal products", "Leather wallet"),
        ("vegan", "Merino socks"),
        ("tech-related", "Bluetooth speaker"),
        ("mugs", "Enamel mug"),
        ("kindle", "Waterproof e-reader"),
        ("anything scented", "Lavender incense"),
    ],
)
def test_exclusions_work_by_meaning_on_products_with_no_tags(term, title):
    assert rules_out(term, product(title))


@pytest.mark.parametrize(
    ("term", "title"),
    [("alcohol", "Ginger beer kit"), ("jewelry", "Brass key ring"), ("vegan", "Faux leather bag")],
)
def test_lookalikes_are_not_ruled_out(term, title):
    assert not rules_out(term, product(title))


def test_owning_the_gear_leaves_the_rest_of_the_hobby():
    tagged = {"id": "sample:thing", "interests": ("skiing",), "min_age": 12}
    assert rules_out("ski gear", product("Goggles", traits=("gear",), **tagged))
    assert not rules_out("ski gear", product("Lift pass", **tagged))
    assert not rules_out("golf gear", product("Goggles", traits=("gear",), **tagged))


@pytest.mark.parametrize(
    ("gift", "brief", "why"),
    [
        (product(price=51), Brief(budget_max=Money.of(50)), "budget"),
        (product(price=40), Brief(budget_max=Money.of(3000, "JPY")), "budget"),
        (product(stock=0), Brief(), "stock"),
        (product(min_age=8), Brief(age=7), "age"),
        (product(max_age=6), Brief(relationship="father"), "age"),
        (product("Gin tasting"), Brief(relationship="nephew"), "age"),
        (product(ships_to=("US",)), Brief(country="FR"), "ship"),
        (product(delivery_days=5), Brief(needed_by=date(2026, 3, 6)), "arrive"),
        (product(), Brief(rejected=("test:thing",)), "turned down"),
    ],
)
def test_each_misfit_is_named(gift, brief, why):
    assert why in misfit(gift, brief, TODAY)


def test_a_budget_in_pounds_is_converted_before_it_is_compared():
    assert misfit(product(price=55), Brief(budget_max=Money.of(50, "GBP")), TODAY) is None
