from collections import Counter

import pytest

from data.catalog.sample_source import sample_products
from data.money import Money
from data.text import stems, word_list

pytestmark = pytest.mark.from_scratch

PRODUCTS = sample_products()


def found(index, phrase):
    evidence, _ = index.scores(phrase)
    return [product for product, score in zip(index.products, evidence, strict=True) if score]


def test_the_sample_is_large_distinct_and_broad():
    assert len({p.id for p in PRODUCTS}) == len({stems(p.title) for p in PRODUCTS}) == len(PRODUCTS) >= 600
    assert sum(count >= 3 for count in Counter(tag for p in PRODUCTS for tag in p.interests).values()) >= 100
    assert all(5 <= p.price.amount <= 400 and p.description and p.category and p.interests for p in PRODUCTS)
    assert sum(15 <= p.price.amount <= 100 for p in PRODUCTS) > len(PRODUCTS) / 2


def test_the_word_lists_and_the_sample_agree():
    tags = {tag for p in PRODUCTS for tag in p.interests}
    assert {trait for p in PRODUCTS for trait in p.traits} <= {
        *word_list("taboos")["traits"],
        "gear",
        "situational",
    }
    assert {*word_list("interests")["same"], *word_list("interests")["related"]} <= tags
    assert all(p.min_age >= 18 for p in PRODUCTS if "alcohol" in p.traits)


@pytest.mark.parametrize("name", ["none", "Xenova/no-such-model"])
def test_search_falls_back_to_keywords_and_says_so(make_app, monkeypatch, name):
    def unavailable(name, folder):
        raise OSError("no network")

    monkeypatch.setattr("data.catalog.embeddings._download", unavailable)
    index = make_app(embedding_model=name).catalog.index()
    index.settled.wait()
    assert "keywords only" in index.notice
    assert any("gardening" in product.interests for product in found(index, "Gardens"))


def test_embeddings_find_what_keywords_cannot(make_app):
    by_keywords = make_app().catalog.index()
    by_meaning = make_app(embedding_model="Xenova/all-MiniLM-L6-v2").catalog.index()
    by_meaning.settled.wait()
    assert by_meaning.notice is None
    assert not found(by_keywords, "kittens")
    assert any("cats" in product.interests for product in found(by_meaning, "kittens"))
    assert not found(by_meaning, "qzxv")


def test_a_changed_price_reaches_search_and_survives_a_restart(make_app):
    catalog = make_app().catalog
    cheaper = catalog.index().products[0].model_copy(update={"price": Money.of(1)})
    catalog.update(cheaper)
    assert catalog.index().products[0] == make_app().catalog.get(cheaper.id) == cheaper


def test_money_is_kept_in_minor_units():
    assert (Money.of("25.505").minor, Money.of(5000, "JPY").minor) == (2551, 5000)
    assert "≈ €" in Money.of(42).beside("EUR")
