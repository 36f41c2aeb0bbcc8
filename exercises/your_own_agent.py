"""Exercise 3: your own agent.

Make a librarian, as examples/own_agent.py makes a room booker. `find_book` only reads. `borrow` lends nothing
until a person approves, and lends once however often it is retried with the same key.

Then run `python -m exercises.your_own_agent`, and open the link that it prints.
"""

from agent.domain import Domain
from agent.models.scripted import calls, says
from examples.own_agent import run
from tools.contract import Arguments

SHELF = ("Emma", "Middlemarch", "Persuasion")
loans: dict[str, str] = {}  # titles, by the key of their approval


class Book(Arguments):
    title: str


LIBRARIAN = Domain("You lend books.", ())  # Your turn: write the two tools, and list them here.

if __name__ == "__main__":
    script = [calls("find_book", title="emma"), calls("borrow", title="Emma"), says("That is all.")]
    run("Library", LIBRARIAN, "May I borrow Emma?", script)
