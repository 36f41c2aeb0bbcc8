"""The guards that a tool call meets, by name. A Refusal says which one spoke."""

from typing import Literal

Check = Literal[
    "known tool", "arguments", "said", "brief first", "questions", "ids", "fit", "amounts", "count", "stock"
]

CHECKS: dict[Check, str] = {
    "known tool": "The tool exists",
    "arguments": "The arguments fit the schema",
    "said": "The budget and age are the shopper's",
    "brief first": "The brief is complete and up to date",
    "questions": "The question is needed, and within the limit",
    "ids": "A tool returned each id",
    "fit": "Each gift is inside the brief",
    "amounts": "Quoted amounts came from a tool or the shopper",
    "count": "The number of gifts is right",
    "stock": "The order can be filled",
}
