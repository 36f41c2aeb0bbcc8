"""Who the gift is for, and why."""

import re
from itertools import pairwise
from typing import Literal

from agent.models.builtin.reader.message import Mention, Message
from data.text import word_list
from data.vocabulary import load, role_in

Gender = Literal["female", "male"]

SIGN_OFF = re.compile(
    r"(?<=[.,!?\n] )thank you(?: so much| very much| in advance| for (?:your|any)\b|[.,!]|$)"
)


def _group(name: str) -> list[str]:
    return str(load("en/terms")["genders"][name]).split(", ")


def read_recipient(message: Message) -> Mention | None:
    """Of all the people mentioned, the likeliest recipient; of equals, the first."""
    if me := next(message.find("for_me"), None):
        return Mention(me.start(), me.end(), "self", False)
    people = [(_likelihood(message, person), person) for person in people_in(message)]
    likelihood, person = max(people, key=lambda each: each[0], default=(0, None))
    if likelihood < 2 and (work := next(message.find("at_work"), None)):
        return Mention(work.start(), work.end(), "coworker", False)
    if person and likelihood == 0 and (living := _still_to_be_given(message)):
        return living
    return person if likelihood > 0 else next(iter(message.mentions("implied_relations")), None)


def _still_to_be_given(message: Message) -> Mention | None:
    """With nobody likelier: the friend in "my friend's husband died", or the host in "chez ma sœur"."""
    people = message.mentions("relations")
    for one, other in pairwise(people):
        if message.after(other.end, "departed"):
            return other if message.spans(one.end, other.start, "owner_last") else one
    return next((person for person in people if message.before(person.start, "hosted_by")), None)


def people_in(message: Message) -> list[Mention]:
    """The people mentioned, with "my brother's girlfriend" as one."""
    others = [each for table in ("occasions", "interests") for each in message.mentions(table)]
    inside = {at for each in others if " " in message.text[each.start : each.end] for at in range(*each[:2])}
    people: list[Mention] = []
    for person in message.mentions("relations"):
        if person.start in inside:  # "Mother's Day", "Doctor Who"
            continue
        last = people[-1] if people else None
        between = message.text[last.end : person.start] if last else ""
        if last and person.needs_cue and between == " ":  # "baby girl"
            continue
        if last and between == " ":  # "kid brother"
            people[-1] = person._replace(start=last.start)
        elif last and (message.spans(last.end, person.start, "owner_first") or _looks_after(between, person)):
            people[-1] = Mention(last.start, person.end, relative(last.name, person.name), False)
        elif last and message.spans(last.end, person.start, "owner_last"):
            people[-1] = Mention(last.start, person.end, relative(person.name, last.name), False)
        elif last and message.after(last.end, "co_giver") and message.before(person.start, "their"):
            people.append(person._replace(name=relative(last.name, person.name)))
        else:
            people.append(person)
    return people


def _looks_after(between: str, person: Mention) -> bool:
    """ "My daughters kindy teacher", typed with no apostrophe or with any words for the class."""
    is_possessive = re.fullmatch(
        r"(?:'s|')?(?: (?!and |or |is |an? |the |my |her |his )[\w-]+){1,3} ", between
    )
    return bool(is_possessive) and person.name in word_list("kinds")["thanked"]


def relative(owner: str, person: str) -> str:
    name = f"{owner}'s {person}"
    return str(load("en/terms")["kin"].get(name, name))


def _likelihood(message: Message, person: Mention) -> int:
    if message.before(person.start, "bystander") or message.after(person.end, "departed"):
        return 0
    if message.before(person.start, "other_recipient"):
        return 6
    aimed = message.before(person.start, "gift_for")
    if person.needs_cue:  # "kid" and "girl" say less than "niece"
        return 2 if aimed else int(person.name in ("child", "baby", "teenager"))
    aside = message.before(person.start, "partner_lead") or message.after(person.end, "co_giver")
    return 5 if aimed else 2 if aside else 3


def read_gender(message: Message, recipient: Mention | None) -> Gender | None:
    role = role_in(recipient.name) if recipient else None
    if role in _group("female"):
        return "female"
    if role in _group("male"):
        return "male"
    female, male = (len(list(message.find(name))) for name in ("female", "male"))
    return None if female == male or role == "self" else "female" if female > male else "male"


def read_closeness(message: Message) -> Literal["close", "distant"] | None:
    return "distant" if message.has("distant") else "close" if message.has("close") else None


def read_profession(message: Message) -> str | None:
    jobs = (
        job
        for job in message.mentions("professions")
        if not (message.before(job.start, "bystander") or message.text.startswith("'s ", job.end))
    )
    return next((job.name for job in jobs if not job.needs_cue or message.before(job.start, "works")), None)


def read_occasion(message: Message) -> str | None:
    found = [each for each in message.mentions("occasions") if not message.before(each.start, "bygone")]
    found = [each for each in found if not SIGN_OFF.match(message.text, each.start)]
    found.sort(key=lambda each: (each.needs_cue, each.name != "secret santa"))  # hints come last
    return found[0].name if found else "birthday" if message.has("birthday_soon") else None
