"""Whose brief a call is about. Leaving someone's brief leaves their limits, so it needs evidence too."""

from data.text import mentions, plain, word_list
from data.vocabulary import relationship_named, ways_to_say
from tools.contract import Refusal
from tools.lists.recalling import list_for, surely_meant, the_one
from tools.shopping.brief import Brief
from tools.shopping.context import Context
from tools.shopping.evidence import Evidence
from tools.shopping.people import LASTING


def is_pronoun(word: str | None) -> bool:
    return plain(word or "") in word_list("topics")["pronouns"]


def brief_for(
    relationship: str | None,
    name: str | None,
    evidence: Evidence,
    context: Context,
    occasion: str | None = None,
) -> Brief:
    """The brief to go on from, with this relationship and name in it."""
    shopping, current = context.shopping, context.shopping.brief
    relationship = relationship and (relationship_named(relationship) or relationship.lower())
    if not (relationship or name):
        if shopping.plan:
            raise Refusal("A plan for several people is open. Change it with plan_gifts.", "said")
        return current
    words = [word for word in (name, *ways_to_say(relationship)) if word]
    parts = [part.brief for part in shopping.plan.parts] if shopping.plan else []
    known = [each for each in (current, *parts, *shopping.briefs.values()) if _is(each, relationship, name)]
    if not (known and known[0] is current and current.person) and (
        kept := recalled(relationship, name, occasion, context)
    ):
        same = [each for each in (current, *parts, *shopping.briefs.values()) if each.person == kept.person]
        known, relationship, name = (
            same or [each for each in known if not each.person and each.name == kept.name],
            kept.relationship,
            kept.name,
        )
    else:
        kept = None
    is_open = not shopping.plan and (not current.who or current.is_assumed("relationship"))
    named = (each for each in known if name and plain(each.who) == plain(name))
    brief = next(named, known[0] if known else current if is_open else Brief())
    if brief is not current:
        require_leave(words, evidence)
    if not brief.who or (kept and kept.person == brief.person):
        brief = with_memory(brief, kept)
    origin = "said" if evidence.quotes() or evidence.mentions(words) else "assumed"
    values = {
        "relationship": relationship or brief.relationship,
        "name": brief.name if brief.called else name or brief.name,
    }
    is_settled = brief.who and not brief.is_assumed("relationship")
    origins = brief.origins | ({} if is_settled else {"relationship": origin})
    return brief.model_copy(update=values | {"origins": origins})


def recalled(
    relationship: str | None, name: str | None, occasion: str | None, context: Context
) -> Brief | None:
    """What the book knows of them. Where it could be either of two people, a Refusal that says to ask."""
    book, shopping = context.the_people.book(), context.shopping
    latest = " ".join(said.text for said in shopping.unrecorded)
    found = surely_meant(book, relationship, name, latest)
    if not (person := the_one(found, name or relationship or "", book, context.language)):
        return None
    return book.recalled(
        person.id, context.today, list_for(book, person, occasion, context.today, shopping.list_id)
    )


def corrected(brief: Brief, relationship: str) -> Brief:
    """ "No, my sister": every limit stays, so this needs no evidence."""
    relationship = relationship_named(relationship) or relationship.lower()
    origins = brief.origins | {"relationship": "said"}
    return brief.model_copy(update={"relationship": relationship, "gender": None, "origins": origins})


def require_leave(words: list[str], evidence: Evidence) -> None:
    """Someone else must have come up since the limits in force were set."""
    shopping = evidence.shopping
    since = max((shopping.set_at.get(limit, 0) for limit in shopping.limits()), default=0)
    is_named = words and any(mentions(said.text, words) for said in shopping.said[since:])
    if since and not (evidence.quotes(since) or is_named):
        whose = shopping.plan.names() if shopping.plan else shopping.brief.who or "this gift"
        raise Refusal(
            f"Nothing was changed: this would leave the limits set for {whose}. "
            "If the shopper has moved on, quote them.",
            "said",
        )


def with_memory(brief: Brief, known: Brief | None) -> Brief:
    """What lasts from an earlier gift, and what their list says of this one, under whatever has been said since."""
    if not known:
        return brief
    values, origins = {}, dict(brief.origins)
    of_the_list = ("budget_max", "occasion", "needed_by", "list_id") * bool(known.list_id)
    for name in (*LASTING, "given", "given_titles", "remembered", "person", "called", "notes", *of_the_list):
        value, now = getattr(known, name), getattr(brief, name)
        values[name] = (
            tuple(dict.fromkeys(value + now))
            if isinstance(now, tuple)
            else now
            if now or (name == "age" and now == 0)
            else value
        )
    fresh = {
        key: origin
        for key, origin in known.origins.items()
        if origin == "remembered" and (":" in key or values.get(key) == getattr(known, key))
    }
    return brief.model_copy(update=values | {"origins": fresh | origins})


def _is(brief: Brief, relationship: str | None, name: str | None) -> bool:
    if name and (brief.name or plain(name) == plain(brief.who)):
        return plain(name) == plain(brief.who)
    return bool(brief.who) and relationship in (None, brief.relationship, brief.who.lower())
