"""Who in the book a request is for, and for which of their lists."""

from datetime import date

from data.text import mentions, word_list
from tools.contract import Refusal
from tools.lists.book import Book
from tools.lists.gift_list import GiftList
from tools.lists.occasions import Occasion
from tools.lists.person import Person


def surely_meant(book: Book, relationship: str | None, name: str | None, said: str) -> list[Person]:
    """There is one "mother", but "a friend" is a known one only if the shopper says so."""
    if name:
        return book.called(name, relationship) or book.mistyped(name)
    words, alike = (
        word_list("topics"),
        [p for p in book.people.values() if relationship and p.brief.relationship == relationship],
    )
    if relationship in words["only_one"] or mentions(said, words["same_person"]):
        return alike
    listed = [person for person in alike if any(person.id in each.waiting for each in book.lists.values())]
    return [] if relationship in word_list("lists")["many"] else listed


def the_one(found: list[Person], who: str, book: Book, language: str) -> Person | None:
    if len(found) > 1:
        labels = [book.label(person.id, language) for person in found]
        raise Refusal(
            f"{who} could be several people. Ask which, then give that label as their name.",
            "said",
            who=who,
            which_person=labels[:8],
        )
    return found[0] if found else None


def list_for(
    book: Book, person: Person, occasion: str | None, today: date, preferred: str | None = None
) -> GiftList | None:
    """A birthday gift does not come out of the Christmas budget."""
    lists = [
        each for each in book.lists_by_date(today, person.id) if each.entries[person.id].status != "given"
    ]
    lists = [each for each in lists if not Occasion.is_long_over(each.day, today)]
    if occasion and (wanted := Occasion.named(occasion).known):
        lists = [each for each in lists if Occasion.named(each.name).known in (wanted, None)]
    return next((each for each in lists if each.id == preferred), next(iter(lists), None))
