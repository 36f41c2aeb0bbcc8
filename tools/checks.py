"""The guards that a tool call meets, by name. A Refusal says which one spoke."""

Check = str

CHECKS: dict[Check, str] = {
    "known tool": "The tool exists",
    "arguments": "The arguments fit the schema",
    "said": "The shopper's words support each limit",
    "brief first": "The brief is complete and up to date",
    "questions": "The question is needed, and within the limit",
    "ids": "A tool returned each id",
    "fit": "Each gift is inside the brief",
    "amounts": "The words invent no price and no order",
    "count": "The number of gifts is right",
    "stock": "The order can be filled",
}
