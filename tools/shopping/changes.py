"""How a brief changed, in the words that the chat shows."""

from collections.abc import Iterator

from data.frozen import Frozen
from tools.shopping.brief import Brief

LABELS = {
    "name": "Name",
    "relationship": "For",
    "age": "Age",
    "gender": "Gender",
    "profession": "Work",
    "occasion": "Occasion",
    "closeness": "Closeness",
    "country": "Deliver to",
    "needed_by": "Needed by",
}


class Change(Frozen):
    text: str
    loosens: bool = False


def loosens(old: Brief, new: Brief, limit: str) -> bool:
    before, now = old.limits().get(limit), new.limits().get(limit)
    if before is None or now is None:
        return before is not None
    if limit == "budget_max" and old.budget_max and new.budget_max:
        comparable = new.budget_max.converts_to(old.budget_max.currency)
        return not comparable or new.budget_max.exceeds(old.budget_max)
    return bool(now > before)  # type: ignore[operator]


def changes_between(old: Brief, new: Brief) -> Iterator[Change]:
    values = [(label, name, getattr(old, name), getattr(new, name)) for name, label in LABELS.items()]
    values.append(("Budget", "budget_max", old.budget_in_words(), new.budget_in_words()))
    for label, name, before, now in values:
        if before != now:
            derived = " (worked out from your words)" * (new.origins.get(name) == "derived" and bool(now))
            was = "" if before is None else f", was {before}"
            text = f"{label}: {'none' if now is None else now}{derived}{was}"
            yield Change(text=text, loosens=loosens(old, new, name))
    for name, gained, lost in (
        ("interests", "Likes", "No longer likes"),
        ("avoid", "Avoid", "No longer avoiding"),
    ):
        for label, one, other in ((gained, new, old), (lost, old, new)):
            if entries := [entry for entry in getattr(one, name) if entry not in getattr(other, name)]:
                yield Change(text=f"{label}: {', '.join(entries)}", loosens=(label, name) == (lost, "avoid"))
