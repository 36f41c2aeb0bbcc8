"""Whether a product is inside the brief. Search and the cards both ask here."""

from datetime import date, timedelta
from functools import cache, lru_cache

from data.catalog.product import Product
from data.text import mentions, stems, word_list
from tools.brief import Brief

ADULT = 18
TYPICAL_ADULT = 35


def misfit(product: Product, brief: Brief, today: date) -> str | None:
    """Why the product cannot be offered, or None if it can."""
    if product.stock == 0:
        return "is out of stock"
    if brief.budget_max and product.price.exceeds(brief.budget_max):
        return f"costs more than the budget of {brief.budget_max}"
    if product.id in brief.rejected:
        return "was turned down by the shopper"
    if product.id in brief.given:
        return "was already given to them"
    if not _suits_age(product, brief):
        return "does not suit their age"
    if {"female": "masculine", "male": "feminine"}.get(brief.gender or "") in traits(product):
        return "is made for another gender"
    if brief.closeness == "distant" and "romantic" in traits(product):
        return "is too personal"
    if ships_to(product, brief.country) is False:
        return f"does not ship to {brief.country}"
    if brief.needed_by and (arrives := arrival(product, today)) and arrives > brief.needed_by:
        return f"would arrive after {brief.needed_by}"
    return next((f"is ruled out by 'no {term}'" for term in brief.avoid if rules_out(term, product)), None)


def arrival(product: Product, today: date) -> date | None:
    return None if product.delivery_days is None else today + timedelta(days=product.delivery_days)


def ships_to(product: Product, country: str | None) -> bool | None:
    return country in product.ships_to if country and product.ships_to else None


def rules_out(term: str, product: Product) -> bool:
    words, vague = stems(term), stems(word_list("taboos")["vague"])
    subject = words - vague
    about = stems(" ".join((product.title, product.category, *product.interests)))
    if not subject:
        return "gear" in traits(product)
    if (_traits_named(subject) or _traits_named(words)) & traits(product):
        return True
    for trait, names in word_list("taboos")["forms"].items():
        if (form := words & stems(names)) and (trait != "food" or "alcohol" in traits(product)):
            return subject - form <= about and (trait in traits(product) or not product.interests)
    return any(name <= about for name in (subject, *_other_names(subject)))


@lru_cache(maxsize=5000)
def traits(product: Product) -> frozenset[str]:
    """A product's own traits or, where its source has none to give, those that its name gives away."""
    if product.min_age is not None and product.interests:
        return frozenset(product.traits)
    name = f"{product.title} {product.category}"
    return frozenset(product.traits) | {
        trait
        for trait, words in word_list("taboos")["traits"].items()
        if any(stems(word) <= stems(name) for word in words["telltale"].split(","))
        and not ("unless" in words and mentions(name, words["unless"].split(", ")))
    }


def _suits_age(product: Product, brief: Brief) -> bool:
    youngest = product.min_age or (ADULT if {"alcohol", "blade"} & traits(product) else 0)
    oldest = product.max_age
    if brief.age is not None:
        return youngest <= brief.age and (oldest is None or brief.age <= oldest)
    if brief.may_be_a_child:
        return youngest < ADULT
    return oldest is None or oldest >= TYPICAL_ADULT


@cache
def _traits_named(words: frozenset[str]) -> frozenset[str]:
    """The traits that an exclusion names: "flashy jewelry" names two, "big brands" none."""
    names = {
        (trait, stems(name))
        for trait, listed in word_list("taboos")["traits"].items()
        for name in listed["said"].split(",")
    }
    named = {(trait, name) for trait, name in names if name <= words}
    covered = frozenset().union(*(name for _, name in named))
    return frozenset(trait for trait, _ in named) if 2 * len(covered) >= len(words) else frozenset()


@cache
def _other_names(words: frozenset[str]) -> tuple[frozenset[str], ...]:
    """Catalog words for the same thing: "movies" rules out films, "sneakers" trainers."""
    groups = [f"{tag},{names}" for tag, names in word_list("interests")["same"].items()]
    tags = [stems(group.split(",")[0]) for group in groups if words in map(stems, group.split(","))]
    things = [list(map(stems, group.split(","))) for group in word_list("taboos")["same_thing"]]
    return (*tags, *(name for group in things if words in group for name in group))
