"""Turns a change to the book into what the conversation keeps of it: its words, its patch and fresh briefs."""

from tools.lists.book import Book
from tools.lists.gift_list import GiftList
from tools.lists.merging import patch_between
from tools.lists.wording import Wording
from tools.shopping.brief import Brief
from tools.shopping.context import Context
from tools.shopping.effects import Listed
from tools.shopping.fit import misfit

NAMED = 4  # in the line beside Undo


def listed(key: str, before: Book, after: Book, context: Context, list_id: str | None = None) -> Listed:
    wording, shopping = Wording(context.language, context.today), context.shopping
    lines = wording.what_changed(before, after)
    touched = [each for id_, each in after.lists.items() if each != before.lists.get(id_)]
    told = [
        f"{context.say('change', label=subject[:1].upper() + subject[1:], value=words)}."
        for subject, words in lines.items()
    ]
    subjects = ", ".join(list(lines)[:NAMED]) + "…" * (len(lines) > NAMED)
    briefs = {
        brief.who: _refreshed(brief, before, after, context)
        for brief in (*shopping.briefs.values(), shopping.brief)
        if brief.who
    }
    current = briefs.get(shopping.brief.who, shopping.brief)
    return Listed(
        key=key,
        patch=patch_between(before, after),
        label=context.say("change", label=context.say("label_list"), value=subjects) if lines else "",
        says="\n".join([*told, *filter(None, map(wording.warning, touched))]),
        list_id=list_id or next((each.id for each in touched), None),
        briefs={who: brief for who, brief in briefs.items() if brief != shopping.briefs.get(who)},
        withdrawn=tuple(
            card.product.id
            for card in shopping.cards
            if misfit(
                card.product, current.model_copy(update={"given": (), "given_titles": ()}), context.today
            )
        ),
        bought=bought_in(after, touched),
    )


def bought_in(book: Book, lists: list[GiftList]) -> tuple[str, ...]:
    """The people and gifts of which "bought" is true."""
    entries = [(person, entry) for each in lists for person, entry in each.entries.items() if entry.bought]
    return tuple(words for person, entry in entries for words in (book.labels[person], entry.gift) if words)


def _refreshed(brief: Brief, before: Book, after: Book, context: Context) -> Brief:
    """A brief in this conversation follows its person's budget, tastes and gifts, where those have just changed."""
    person = after.behind(brief) or next(
        (p for id_, p in after.people.items() if id_ not in before.people and p.brief.who == brief.who), None
    )
    if not person:
        return brief
    on = next(
        (each for each in after.lists_by_date(context.today, person.id) if brief.list_id in (None, each.id)),
        None,
    )
    now = after.recalled(person.id, context.today, on)
    was = (
        before.recalled(person.id, context.today, before.lists.get(on.id) if on else None)
        if person.id in before.people
        else Brief()
    )
    values = {
        name: getattr(now, name)
        for name in ("budget_max", "age", "given", "given_titles", "notes", "list_id")
        if getattr(now, name) != getattr(was, name)
    }
    for name in ("interests", "avoid"):
        kept = [
            each
            for each in getattr(brief, name)
            if each in getattr(now, name) or each not in getattr(was, name)
        ]
        values[name] = tuple(
            dict.fromkeys([*kept, *(each for each in getattr(now, name) if each not in getattr(was, name))])
        )
    return as_kept(brief.model_copy(update=values), now)


def as_kept(brief: Brief, recalled: Brief) -> Brief:
    """What the book now holds is no news any more, so saving this brief again cannot bring back what is edited away."""
    same = [key for key in recalled.origins if ":" in key or getattr(brief, key) == getattr(recalled, key)]
    return brief.model_copy(
        update={
            "person": recalled.person,
            "remembered": True,
            "origins": brief.origins | dict.fromkeys(same, "remembered"),
        }
    )
