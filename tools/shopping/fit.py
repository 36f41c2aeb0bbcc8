"""Whether a product is inside the brief. Search and the cards both ask here."""

from collections import defaultdict
from datetime import date, timedelta
from functools import cache, lru_cache

from data.catalog.product import Kind, Product
from data.catalog.sample_source import SAMPLE, other_titles
from data.phrases import phrase
from data.text import mentions, stems, word_list
from data.vocabulary import term_in
from tools.shopping.brief import Brief

ADULT = 18
TYPICAL_ADULT = 35
NOT_EQUIPMENT = {"book", "tickets", "voucher", "subscription"}


def misfit(product: Product, brief: Brief, today: date, language: str = "en") -> str | None:
    """Why the product cannot be offered, or None if it can."""

    def why(key: str, **values: object) -> str:
        return str(phrase(f"misfit_{key}", language, **values))

    if product.stock == 0:
        return why("stock")
    if brief.currency and not product.price.converts_to(brief.currency):
        return why("currency", its=product.price.currency, theirs=brief.currency)
    if brief.budget_max and product.price.exceeds(brief.budget_max):
        return why("budget", budget=brief.budget_max)
    if product.id in brief.rejected:
        return why("rejected")
    if product.id in brief.given or any(
        stems(title) and stems(title) <= _title_words(product) for title in brief.given_titles
    ):
        return why("given")
    if not _suits_age(product, brief):
        return why("age")
    if {"female": "masculine", "male": "feminine"}.get(brief.gender or "") in traits(product):
        return why("gender")
    if brief.closeness == "distant" and "romantic" in traits(product):
        return why("closeness")
    if _is_tactless(product, brief):
        return why("situation")
    if brief.kind and not _is_of_kind(product, brief.kind):
        return why("kind", kind=brief.written("kind", language))
    if ships_to(product, brief.country) is False:
        return why("country", country=brief.country)
    if brief.needed_by and (arrives := arrival(product, today)) and arrives > brief.needed_by:
        return why("late", day=str(brief.needed_by))
    term = next((term for term in brief.avoid if rules_out(term, product)), None)
    return why("avoid", it=term_in(language, term)) if term else None


def _title_words(product: Product) -> frozenset[str]:
    return stems(f"{product.title} {other_titles(product)}")


def kind_of(product: Product) -> str:
    by_trait = (
        kind for trait, kind in word_list("kinds")["kind_of_trait"].items() if trait in traits(product)
    )
    return product.kind or next(by_trait, "object")


def _is_of_kind(product: Product, kind: Kind) -> bool:
    """Whatever takes no time to arrive comes by email, be it a class or a donation."""
    is_emailed = kind == "digital" and product.delivery_days == 0 and product.kind != "homemade"
    return is_emailed or kind_of(product) == kind


def _is_tactless(product: Product, brief: Brief) -> bool:
    if not brief.situation or brief.situation in (*product.suits, *product.unsuited):
        return brief.situation in product.unsuited
    words = word_list("kinds")
    if _is_labelled(product) and (like := words["unsuited_like"].get(brief.situation, brief.situation)):
        return like in product.unsuited
    return not traits(product).isdisjoint(words["unsuited_traits"][brief.situation])


def arrival(product: Product, today: date) -> date | None:
    return None if product.delivery_days is None else today + timedelta(days=product.delivery_days)


def ships_to(product: Product, country: str | None) -> bool | None:
    return country in product.ships_to if country and product.ships_to else None


def rules_out(term: str, product: Product) -> bool:
    words, vague = stems(term), stems(word_list("taboos")["vague"])
    subject = words - vague
    about = stems(" ".join((product.title, other_titles(product), product.category, *product.interests)))
    if not _is_labelled(product):
        about |= stems(product.description)
    if not subject:
        return "gear" in traits(product)
    if (traits_named(subject) or traits_named(words)) & traits(product):
        return True
    for trait, names in word_list("taboos")["forms"].items():
        if (form := words & stems(names)) and (trait != "food" or "alcohol" in traits(product)):
            # A shop does not say what is gear, so everything is, but for books and experiences.
            presumed = not (_is_labelled(product) or traits(product) & NOT_EQUIPMENT)
            return subject - form <= about and (trait in traits(product) or presumed)
    return any(name <= about for name in (subject, *_other_names(subject)))


@lru_cache(maxsize=5000)
def traits(product: Product) -> frozenset[str]:
    """A product's own traits or, where its source has none to give, those that its words give away."""
    if _is_labelled(product):
        return frozenset(product.traits)
    name, table = " | ".join((product.title, product.category, *product.interests)), word_list("taboos")
    found = {
        trait
        for text, wanted in ((name, table["traits"]), (product.description, table["made_of"]))
        for trait in _telltales_in(stems(text))
        if trait in wanted
        and not (
            (unless := table["traits"][trait].get("unless"))
            and mentions(f"{name} | {text}", unless.split(", "))
        )
    }
    return frozenset(product.traits) | found


def _is_labelled(product: Product) -> bool:
    """Only the sample lists every product's traits and ages. A shop's tags say neither."""
    return product.source == SAMPLE


def _telltales_in(words: frozenset[str]) -> set[str]:
    by_word = _telltales()
    return {
        trait for word in words & by_word.keys() for telltale, trait in by_word[word] if telltale <= words
    }


@cache
def _telltales() -> dict[str, list[tuple[frozenset[str], str]]]:
    """Each telltale and its trait, filed under one of its words."""
    by_word = defaultdict(list)
    for trait, listed in word_list("taboos")["traits"].items():
        for telltale in map(stems, listed["telltale"].split(",")):
            by_word[min(telltale)].append((telltale, trait))
    return dict(by_word)


def _youngest(product: Product) -> int:
    if _is_labelled(product):
        return product.min_age or 0
    floors = word_list("taboos")["youngest"]
    if product.min_age is not None:
        return max(product.min_age, ADULT * ("alcohol" in traits(product) and product.max_age is None))
    return int(max(floors.get(trait, 0) for trait in (*traits(product), "unknown")))


def _suits_age(product: Product, brief: Brief) -> bool:
    youngest = _youngest(product)
    oldest = product.max_age
    age = word_list("topics")["implied_ages"].get(brief.relationship) if brief.age is None else brief.age
    if age is not None:
        return bool(youngest <= age and (oldest is None or age <= oldest))
    if brief.may_be_a_child:
        return youngest < ADULT
    return oldest is None or oldest >= TYPICAL_ADULT


@cache
def traits_named(words: frozenset[str]) -> frozenset[str]:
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
    tags = (
        [] if "book" in traits_named(words) and words != stems("reading") else tags
    )  # a reader may want no more books
    things = [list(map(stems, group.split(","))) for group in word_list("taboos")["same_thing"]]
    return (*tags, *(name for group in things if words in group for name in group))
