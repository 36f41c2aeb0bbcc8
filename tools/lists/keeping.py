"""What a conversation adds to the book: a person who is to be remembered, and an approved draft."""

from collections.abc import Iterable
from datetime import date

from data.catalog.product import Product
from data.money import Money
from tools.checkout.order import Order
from tools.lists.book import Book
from tools.lists.person import Gift, Person, new_id
from tools.lists.recalling import list_for
from tools.shopping.brief import Brief


def gift_of(product: Product, today: date, price: Money | None = None) -> Gift:
    return Gift(
        title=product.shown.title,
        id=product.id,
        price=price or product.price,
        url=product.url,
        year=today.year,
    )


def with_brief(book: Book, brief: Brief, orders: Iterable[Order], today: date) -> tuple[Book, Person]:
    """Doing it twice changes nothing."""
    known = book.behind(brief)
    if not known and brief.person:  # erased since, and now wanted again
        brief = brief.model_copy(
            update={"origins": {k: v for k, v in brief.origins.items() if v != "remembered"}}
        )
    person = (known or Person(id=new_id(), brief=Brief())).with_news(brief, today)
    book, linked = book.with_person(person), brief.model_copy(update={"person": person.id})
    for order in () if known else orders:  # someone known has had theirs noted already
        book = with_order(book, order, [linked], today)
    return book, book.people[person.id]


def with_order(book: Book, order: Order, briefs: Iterable[Brief], today: date) -> Book:
    """Only for those already known: a draft is no consent, and the erased stay erased."""
    for brief in briefs:
        for line in (line for line in order.lines if line.recipient == brief.who):
            if not (person := book.behind(brief)):
                continue
            gift = gift_of(line.product, today, line.subtotal)
            on = book.lists.get(brief.list_id or "") or list_for(book, person, brief.occasion, today)
            if on and person.id in on.entries and gift.price and gift.price.converts_to(on.currency):
                book = book.with_entry(on.id, person.id, on.entries[person.id].with_draft(gift))
            elif gift.id not in person.gifts:
                book = book.with_person(person.model_copy(update={"past": (*person.past, gift)}))
    return book
