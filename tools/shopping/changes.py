"""How a brief changed, in the words that the chat shows."""

from collections.abc import Iterator

from data.frozen import Frozen
from data.phrases import phrase
from data.vocabulary import term_in
from tools.shopping.brief import Brief

SHOWN = (
    *("name", "relationship", "age", "gender", "profession", "occasion", "situation", "closeness"),
    *("country", "needed_by", "kind", "feel", "budget_max"),
)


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


def changes_between(old: Brief, new: Brief, language: str = "en") -> Iterator[Change]:
    def line(label: str, value: object) -> str:
        return str(phrase("change", language, label=phrase(f"label_{label}", language), value=value))

    for name in SHOWN:
        before, now = old.written(name, language), new.written(name, language)
        if before != now:
            text = line(name, now or phrase("change_none", language))
            text += phrase("change_derived", language) * (new.origins.get(name) == "derived" and bool(now))
            text += phrase("change_was", language, before=before) if before else ""
            yield Change(text=text, loosens=loosens(old, new, name))
    for name in ("interests", "avoid"):
        for label, one, other in ((name, new, old), (f"{name}_dropped", old, new)):
            if entries := [entry for entry in getattr(one, name) if entry not in getattr(other, name)]:
                value = ", ".join(term_in(language, entry) for entry in entries)
                yield Change(text=line(label, value), loosens=label == "avoid_dropped")
