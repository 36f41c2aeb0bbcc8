import pytest

from agent.models.builtin.reader import read
from data.catalog.sample_source import sample_products
from tools.shopping.fit import rules_out


@pytest.mark.parametrize(
    ("text", "removed", "kept"),
    [
        ("no gift cards", "Independent music venue gift card", "Bowl turning class"),
        ("no scarves", "Hand-rolled silk square scarf", "Knitted silk tie"),
        ("never wears hats", "Corduroy five-panel cap", "Wooden beer cap map"),
        ("no t-shirts", "Embroidered retro bowling shirt", "Tin of bamboo golf tees"),
        ("has all the gym gear", "Dial-adjust dumbbell pair", "Canvas tennis racket tote"),
        ("already has Netflix", "Anime streaming annual pass", "Year of daily crosswords"),
        ("no kitchen gadgets", "Hand-forged Japanese chef's knife", "Laser golf rangefinder"),
        ("already has a Garmin", "GPS running watch", "Automatic field watch"),
    ],
)
def test_an_exclusion_removes_what_was_meant_and_no_more(text: str, removed: str, kept: str) -> None:
    products = {product.title: product for product in sample_products()}
    (term,) = read(text).avoid
    assert rules_out(term, products[removed])
    assert not rules_out(term, products[kept])
