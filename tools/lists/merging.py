"""Changes to a book as patches, so that one can be undone later, or laid over what another tab has done."""

from tools.lists.book import Book
from tools.lists.patches import Edit, Json, applied, difference
from tools.lists.patches import Patch as Patch


def patch_between(before: Book, after: Book) -> Patch:
    return tuple(difference(_as_json(before), _as_json(after)))


def merged(patch: Patch, book: Book) -> tuple[Book, list[Edit]]:
    """With the edits that were left out. A person who is on a list is not taken from under it."""
    if not patch:
        return book, []
    document, conflicts = applied(patch, _as_json(book))
    for each in document["lists"].values():
        for person in [id_ for id_ in each["entries"] if id_ not in document["people"]]:
            conflicts.append(
                Edit(path=("lists", each["id"], "entries", person), after=each["entries"].pop(person))
            )
    return Book.model_validate(document), conflicts


def _as_json(book: Book) -> Json:
    return book.model_dump(mode="json", exclude_none=True)
