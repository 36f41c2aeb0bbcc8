"""Exercise 3, solved."""

from agent.domain import Domain
from agent.models.scripted import calls, says
from examples.own_agent import run
from tools.contract import Arguments, Proposal, Result, Tool, as_json

SHELF = ("Emma", "Middlemarch", "Persuasion")
loans: dict[str, str] = {}  # titles, by the key of their approval


class Book(Arguments):
    title: str


def find_book(book: Book, context: object) -> Result:
    return Result(text=as_json([title for title in SHELF if book.title.lower() in title.lower()]))


def propose(book: Book, context: object) -> Proposal:
    return Proposal(text=book.title)


def lend(key: str, approved: Proposal, context: object) -> Result:
    return Result(text=f"Lent: {loans.setdefault(key, approved.terms())}")


FIND = Tool("find_book", "Search the shelf.", Book, find_book, "Searching the shelf", read_only=True)
BORROW = Tool("borrow", "Ask to borrow a book.", Book, propose, "Borrowing", on_approval=lend)
LIBRARIAN = Domain("You lend books.", (FIND, BORROW))

if __name__ == "__main__":
    script = [calls("find_book", title="emma"), calls("borrow", title="Emma"), says("That is all.")]
    run("Library", LIBRARIAN, "May I borrow Emma?", script)
