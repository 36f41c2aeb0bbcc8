"""Scores every product against a phrase, by its words and, once they are ready, by embeddings."""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from data.catalog.embeddings import KEYWORDS_ONLY, Embedder, Vectors
from data.catalog.fandoms import fandom_called
from data.catalog.product import Product
from data.catalog.sample_source import SAMPLE, other_titles
from data.money import Money, rate
from data.text import stems, word_list

ANYONE = "anyone"  # the sample's tag for gifts that need no known taste
# How strongly each kind of evidence says "this product is about that phrase".
MAIN_TAG, OTHER_TAG, IN_TITLE = 1.0, 0.88, 0.8
KNOWN_RELATIVE, SIMILAR = 0.66, 0.55
DIRECT = IN_TITLE  # below this, a product is only related to the phrase
# Unrelated texts reach a cosine of about 0.5, so similarity counts only above that, or with a shared word.
CLOSE_TAG, CLOSE_PRODUCT, CLOSE_WITH_SHARED_WORD = 0.68, 0.55, 0.38
FEW, PLENTY = 3, 200  # direct matches


class Index:
    def __init__(self, products: list[Product], embedder: Embedder) -> None:
        self.products = products
        self.rows = {product.id: row for row, product in enumerate(products)}
        self.currencies = Counter(product.price.currency for product in products)
        self._embedder = embedder
        places = {currency: place for place, currency in enumerate(self.currencies)}
        self._currency = np.array([places[product.price.currency] for product in products], dtype=np.intp)
        self._minor = np.array([_minor_on_sale(product) for product in products], dtype=np.float64)
        self._from_shops = np.array([product.source != SAMPLE for product in products], dtype=np.bool_)
        self.has_sample = not self._from_shops.all()
        self._by_main_tag = _postings([stems(tag) for tag in _main_tags(p)] for p in products)
        self._by_tag = _postings(
            [stems(tag) for tag in (*p.interests, p.category, p.kind or "")] for p in products
        )
        self._by_title = _postings(stems(p.title) for p in products)
        self._by_other_title = _postings(stems(other_titles(p)) for p in products)
        self._by_word = _postings(
            stems(p.title) | stems(p.description) | stems(" ".join(p.interests)) for p in products
        )
        self._tags = sorted({tag for product in products for tag in product.interests})
        self._vectors: Vectors | None = None
        self._retired = False
        self.progress = 0.0
        self.failure: str | None = None
        self.settled = threading.Event()
        threading.Thread(target=self._embed, daemon=True).start()

    @property
    def notice(self) -> str | None:
        """Why search is by keywords alone, while it is."""
        if self._vectors is not None:
            return None
        return f"Searching by keywords only: {self.failure or 'the search model is still loading'}."

    def retire(self) -> None:
        """A newer index has taken its place, so it need embed no more."""
        self._retired = True

    def patch(self, product: Product) -> None:
        """Take in a new price or stock without building everything again."""
        if (row := self.rows.get(product.id)) is not None:
            self.products[row], self._minor[row] = product, _minor_on_sale(product)

    def prices(self, currency: str, rows: NDArray[np.intp]) -> NDArray[np.float64]:
        """Roughly, in major units: infinite if sold out, and NaN where there is no exchange rate."""
        worth = np.array([_worth_of_minor_unit(own, currency) for own in self.currencies], dtype=np.float64)
        return self._minor[rows] * worth[self._currency[rows]]

    def scores(self, phrase: str) -> tuple[Vectors, Vectors]:
        """For each product: the evidence that it is about the phrase, and the cosine, to break ties."""
        evidence = np.zeros(len(self.products), dtype=np.float32)
        cosine = np.zeros_like(evidence)
        words = stems(phrase)
        if not words:
            return evidence, cosine

        def credit(rows: NDArray[np.intp] | NDArray[np.bool_], strength: float) -> None:
            evidence[rows] = np.maximum(evidence[rows], strength)

        for tag in {words, *_listed("same").get(words, ())}:
            credit(self._by_main_tag[tag], MAIN_TAG)
            credit(self._by_tag[tag], OTHER_TAG)
        if phrase == ANYONE:  # shops have no such tag, so anything of theirs will do
            credit(self._from_shops, SIMILAR)
        is_tag = evidence.any()
        relatives = [
            tag
            for name, tags in _listed("related").items()
            if name == words or (name < words and not is_tag)
            for tag in tags
        ]
        relatives += [stems(fandom.interest)] if (fandom := fandom_called(phrase)) and not is_tag else []
        if (
            0 < len(own := self._by_main_tag[words]) <= FEW
        ):  # past the allotment gifts come the gardening ones
            broader = Counter(tag for row in own for tag in self.products[row].interests[1:] if tag != ANYONE)
            relatives += [stems(tag) for tag, count in broader.most_common(1) if count > 1]
        for tag in relatives:
            credit(self._by_main_tag[tag], KNOWN_RELATIVE)
            credit(self._by_tag[tag], SIMILAR)
        shared = self._count(self._by_word, words)
        if self._vectors is not None:
            # Where the words alone find plenty, the rest of a large catalog is not worth reading.
            found = (evidence > 0) | (shared > 0)
            rows = np.flatnonzero(found) if np.count_nonzero(evidence >= DIRECT) >= PLENTY else slice(None)
            cosine[rows] = self._vectors[len(self._tags) :][rows] @ self._embedder.phrase(phrase)
        # "Running" is also in "running water": with embeddings, a word counts only if the meaning agrees.
        agrees = (cosine >= CLOSE_WITH_SHARED_WORD) | (self._vectors is None)
        credit((self._count(self._by_title, words) == len(words)) & agrees, IN_TITLE)
        if not (evidence.any() or shared.any()):  # not an English word, perhaps
            credit(self._count(self._by_other_title, words) == len(words), IN_TITLE)
        # The sample is tagged so fully that, for a phrase its tags know, loose matches are only noise.
        loose = self._from_shops | (not (is_tag or relatives))
        if not loose.any():
            return evidence, cosine
        by_tags = evidence.copy()

        for word in words:  # "muscle cars" is about cars
            credit(self._by_tag[frozenset([word])], SIMILAR)
        credit(
            (shared >= len(words) / 2 if self._vectors is not None else shared == len(words)) & agrees,
            SIMILAR,
        )
        credit(cosine >= CLOSE_PRODUCT, SIMILAR)
        if self._vectors is not None:
            to_tags = self._vectors[: len(self._tags)] @ self._embedder.phrase(phrase)
            for row in np.flatnonzero(to_tags >= CLOSE_TAG):
                credit(self._by_tag[stems(self._tags[row])], SIMILAR)
        return np.where(loose, evidence, by_tags), cosine

    def is_tag(self, phrase: str) -> bool:
        return stems(phrase) in self._by_tag

    def closeness(self, story: str) -> Vectors:
        """Of each product to a few sentences. All alike until the embeddings are ready."""
        if self._vectors is None or not story:
            return np.zeros(len(self.products), dtype=np.float32)
        return self._vectors[len(self._tags) :] @ self._embedder.phrase(story)

    def _count(self, postings: "Postings", words: frozenset[str]) -> NDArray[np.intp]:
        return np.bincount(np.concatenate([postings[word] for word in words]), minlength=len(self.products))

    def _advance(self, done: float) -> None:
        if self._retired:
            raise InterruptedError
        self.progress = done

    def _embed(self) -> None:
        texts = self._tags + [
            f"{p.title}. {', '.join(p.interests)}. {p.description[:200]}" for p in self.products
        ]
        try:
            if self._embedder.name == KEYWORDS_ONLY:
                self.failure = "embeddings are switched off"
            elif texts:
                self._vectors = self._embedder.many(texts, self._advance)
        except Exception:  # no network, no disk or no such model: keywords still work
            self.failure = f"the search model {self._embedder.name} could not be loaded"
        finally:
            self.settled.set()


class Postings(dict[object, NDArray[np.intp]]):
    """The rows of the products that have each key."""

    def __missing__(self, key: object) -> NDArray[np.intp]:
        return np.empty(0, dtype=np.intp)


def _main_tags(product: Product) -> tuple[str, ...]:
    """A fishing book suits a hospital stay, but only an angler's."""
    is_for_anyone = not set(product.interests).isdisjoint(word_list("kinds")["broad"])
    return (*product.interests[:1], *(product.suits if is_for_anyone else ()))


def _minor_on_sale(product: Product) -> float:
    return np.inf if product.stock == 0 else product.price.minor


def _worth_of_minor_unit(own: str, currency: str) -> float:
    unit = Money(minor=1, currency=own)
    if not unit.converts_to(currency):
        return np.nan
    return float(unit.amount * (rate(own, currency) if own != currency else 1))


def _postings(keys_by_product: Iterable[Iterable[object]]) -> Postings:
    rows = defaultdict(list)
    for row, keys in enumerate(keys_by_product):
        for key in keys:
            rows[key].append(row)
    return Postings({key: np.array(found, dtype=np.intp) for key, found in rows.items()})


@cache
def _listed(table: str) -> dict[frozenset[str], list[frozenset[str]]]:
    """From words/interests.toml: the tags that each phrase leads to."""
    tags = defaultdict(list)
    for tag, phrases in word_list("interests")[table].items():
        for phrase in phrases.split(","):
            tags[stems(phrase)].append(stems(tag))
    return dict(tags)
