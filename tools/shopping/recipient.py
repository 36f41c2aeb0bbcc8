"""Whose brief a call is about. Leaving someone's brief leaves their limits, so it needs evidence too."""

from data.text import mentions, plain, word_list
from data.vocabulary import relationship_named, ways_to_say
from tools.contract import Refusal
from tools.shopping.brief import Brief
from tools.shopping.context import Context
from tools.shopping.evidence import Evidence
from tools.shopping.people import LASTING


def is_pronoun(word: str | None) -> bool:
    return plain(word or "") in word_list("topics")["pronouns"]


def brief_for(relationship: str | None, name: str | None, evidence: Evidence, context: Context) -> Brief:
    """The brief to go on from, with this relationship and name in it."""
    shopping, current = context.shopping, context.shopping.brief
    relationship = relationship and (relationship_named(relationship) or relationship.lower())
    if not (relationship or name):
        if shopping.plan:
            raise Refusal("A plan for several people is open. Change it with plan_gifts.", "said")
        return current
    words = [word for word in (name, *ways_to_say(relationship)) if word]
    is_open = not shopping.plan and (not current.who or current.is_assumed("relationship"))
    parts = [part.brief for part in shopping.plan.parts] if shopping.plan else []
    known = [each for each in (current, *parts, *shopping.briefs.values()) if _is(each, relationship, name)]
    named = (each for each in known if name and plain(each.who) == plain(name))
    brief = next(named, known[0] if known else current if is_open else Brief())
    if brief is not current:
        require_leave(words, evidence)
    if not brief.who and context.people:
        latest = " ".join(said.text for said in shopping.unrecorded)
        brief = with_memory(brief, context.people.recall(relationship, latest, name))
    origin = "said" if evidence.quotes() or evidence.mentions(words) else "assumed"
    values = {"relationship": relationship or brief.relationship, "name": name or brief.name}
    is_settled = brief.who and not brief.is_assumed("relationship")
    origins = brief.origins | ({} if is_settled else {"relationship": origin})
    return brief.model_copy(update=values | {"origins": origins})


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
    """What lasts from an earlier gift, under whatever has been said since."""
    values, origins = {}, dict(brief.origins)
    for name in (*LASTING, "given", "remembered") if known else ():
        if value := getattr(known, name):
            now = getattr(brief, name)
            values[name] = tuple(dict.fromkeys(value + now)) if isinstance(now, tuple) else now or value
            origins |= {name: "remembered"} if known and known.remembered else {}
    return brief.model_copy(update=values | {"origins": origins})


def _is(brief: Brief, relationship: str | None, name: str | None) -> bool:
    if name and (brief.name or plain(name) == plain(brief.who)):
        return plain(name) == plain(brief.who)
    return bool(brief.who) and relationship in (None, brief.relationship, brief.who.lower())
