"""The people in a message, by name, by relationship or by both, and the gifts that it names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from agent.models.builtin.learned.names import Span, lexicon, tagged
from agent.models.builtin.reader.company import entries
from agent.models.builtin.reader.message import Message
from agent.models.builtin.reader.tagging import tag
from data.catalog.fandoms import fandoms_in
from data.numerals import numbers
from data.text import mentions, word_list
from data.vocabulary import WORD, fold, is_a_term, relationship_named

ENTRY = re.compile(
    r" ?(?:[,:(|\t–—-] ?|(?:at|for|à) )?(?:[$£€]?\d|(?:an?|my|une?|m(?:on|a)) )"
)  # what follows a name on a list
JOINED = re.compile(
    r"(?:^|[,.:;\n]|\b(?:and|et|add|ajoute|to|for|from|pour|à)) ?$"
)  # beside a known name, a stray word is a typo
TITLE = re.compile(r"(?:M|Mr|Mrs|Ms|Miss|Dr|Mme|Mlle)\.? (?=[A-ZÀ-Ý])")
CAPITALISED = re.compile(rf"\b(?:{TITLE.pattern})?[A-ZÀ-Ý][a-zà-ÿ]+(?:-\w+| [A-ZÀ-Ý][a-zà-ÿ]+)?")
PLURAL = re.compile(r"(?:[^s']s|ren|aux)$")
DOES = re.compile(r"['’]s an? | is \d| (?:likes|loves|reads|plays|enjoys|aime|adore) | [$£€]\d")
ROW = re.compile(
    r"(?m)(?:^|(?<=[;:] ))[-*•\d.) ]*(?P<head>[A-ZÀ-Ý][a-zà-ÿ]+(?:[ -][A-ZÀ-Ý][a-zà-ÿ]+)?)(?: ?[,:(|\t]| [-–—] | (?=[$£€]?\d))[^;\n]*[\w$£€)]"
)
PREAMBLE = re.compile(r"[^\d]*[.:!\n][^\d]*")
IN_A_SERIES = re.compile(r", |,? (?:and|et|&) ")
MARK_ENDS = re.compile(r"[ $]\d")
LINE = re.compile(r"[^;\n]+")
# What stands between a name and that person's relationship, and the other way round.
IS_A = re.compile(
    r"\W*(?:(?:who is|who's|she's|he's|is|c'est|qui est) )?(?:(?:an?|une?|l[ea]) |the (?:\w+ )?)?(?:(?:good|old|close|dear|vieil|vieille|bonne?) )?"
)
CALLED = re.compile(r" |,? (?:called|named|qui s'appelle) | ?\( ?")


@dataclass(frozen=True)
class Someone:
    start: int
    end: int
    name: str | None = None
    relationship: str | None = None
    count: int = 1
    is_another: bool = False  # "a friend", and not "my friend"

    @property
    def who(self) -> str:
        return self.name or self.relationship or ""


def everyone_in(text: str, known: Sequence[str] = ()) -> list[Someone]:
    """In the order said. `known` are names that the book holds."""
    return list(_everyone_in(text, tuple(known)))


@lru_cache(maxsize=256)  # each of the list's acts is weighed against it
def _everyone_in(text: str, known: tuple[str, ...]) -> list[Someone]:
    if text.isupper() and len(text.lower()) == len(text):
        text = re.sub(r"\w+", lambda word: word[0].title() if _is_rare(word[0]) else word[0].lower(), text)
    message = Message(text, as_typed=True)
    related = [
        Someone(
            each.phrase,
            each.person.end,
            None,
            each.name,
            each.count,
            mentions(text[each.phrase : each.person.start], word_list("lists")["another"]),
        )
        for each in entries(message)
        if relationship_named(each.name) or " " in each.name or each.name.islower()
        if not (each.person.needs_cue and each.phrase == each.person.start)
        and not message.after(each.phrase, "theirs")
    ]
    named = [each for each in _named(text, known) if not any(r.start <= each.start < r.end for r in related)]
    people = sorted([*named, *related], key=lambda each: each.start)
    people = _under_their_heading(_past_the_preamble(people, text), text)
    return [
        one
        for line in LINE.finditer(text)
        for one in _joined([p for p in people if line.start() <= p.start < line.end()], fold(text))
    ]


def _past_the_preamble(people: list[Someone], text: str) -> list[Someone]:
    """In "I'm posting it all to Leeds. Ann is $20 and Bo $30", Leeds gets nothing."""
    if len(people) < 3 or not PREAMBLE.fullmatch(text, people[0].end, people[1].start):
        return people
    first, sums = people[0], [number for number in numbers(text) if number.currency]
    is_doubtful = not is_surely_a_name(text, first) if first.name else text[first.end] in "'’"
    return people[1:] if is_doubtful and len(sums) > 1 and not JOINED.search(text, 0, first.start) else people


def is_surely_a_name(text: str, person: Someone) -> bool:
    return _is_tagged(text, person.start, person.end, 0.85)


def _is_tagged(text: str, start: int, end: int, least: float) -> bool:
    return any(a < end and start < b for a, b in tagged(text, "name", least))


def _under_their_heading(people: list[Someone], text: str) -> list[Someone]:
    """In "for my grandchildren: Ezra and Talia" there are two people, not three."""
    if len(people) < 3 or people[0].name or not all(each.name for each in people[1:3]):
        return people
    heading, rest = people[0], people[1:]
    if not PLURAL.search(fold(text[: heading.end])) or re.search(
        r"\d|^,? and ", text[heading.end : rest[0].start]
    ):
        return people
    return [replace(each, relationship=each.relationship or heading.relationship) for each in rest]


def _named(text: str, known: Sequence[str]) -> list[Someone]:
    """Those whom the book knows, and new ones. Of two that overlap, the longer."""
    likely = tagged(text, "name", 0.03)
    forms = {form: name for name in known for form in (name.split()[0], name)}
    sure = [
        Someone(*found.span(), name if form == name else text[found.start() : found.end()].title())
        for form, name in forms.items()
        for found in re.finditer(rf"(?<!\w){re.escape(fold(form))}(?=s?(?!\w))", fold(text))
        if text[found.start()].isupper()
        or not _is_ordinary(form)
        or any(a <= found.start() < b for a, b in likely)
        or mentions(" ".join(text[: found.start()].split()[-1:]), word_list("lists")["before_a_name"])
    ]
    new = [Someone(start, end, _as_a_name(text[start:end])) for start, end in _new_names(text, bool(sure))]
    found: list[Someone] = []
    for each in sorted(
        (*sure, *new),
        key=lambda each: (each.start - each.end) * (each in sure or text[each.start : each.end].istitle()),
    ):
        if all(each.end <= other.start or other.end <= each.start for other in found):
            found.append(each)
    titles = [
        (start, end) for start, end, _ in fandoms_in(text) if " " in text[start:end]
    ]  # Harry Potter is not Harry
    return [each for each in found if not any(start <= each.start < end for start, end in titles)]


def _new_names(text: str, has_known: bool) -> list[Span]:
    message = Message(text, as_typed=True)
    capitalised = [each.span() for each in CAPITALISED.finditer(text)]
    spans = [
        (start, end)
        for start, end in capitalised
        if (_is_rare(text[start:end]) and (ENTRY.match(text, end) or _is_tagged(text, start, end, 0.1)))
        or (_is_ordinary(text[start:end]) and re.search("[a-z,] $", text[:start]))
        or TITLE.match(text, start)
        or (_is_uncommon(text[start:end]) and DOES.match(text, end) and JOINED.search(text, 0, start))
    ]
    spans += tagged(text, "name", 0.35)
    for start, end in capitalised:
        if any(IN_A_SERIES.fullmatch(text, last, start) for _, last in spans) and _is_uncommon(
            text[start:end]
        ):
            spans.append((start, end))
    is_careful = any(
        text[start].isupper() and start for start, _ in spans
    )  # who capitalises one name does them all
    return _row_heads(message) + [
        span for span in spans if _may_be_a_name(message, *span, is_careful, has_known)
    ]


def _row_heads(message: Message) -> list[Span]:
    """In a pasted list, whatever begins a row is someone, however common a word it is."""
    rows = list(ROW.finditer(message.said))
    terms = [each for table in ("relations", "occasions", "interests") for each in message.mentions(table)]
    heads = [
        each.span("head")
        for each in rows
        if not mentions(each["head"], word_list("lists")["no_name"])
        and not any(term.start < each.end("head") and each.start("head") < term.end for term in terms)
    ]
    return heads if len(rows) > 1 else []


def _may_be_a_name(message: Message, start: int, end: int, is_careful: bool, has_known: bool) -> bool:
    text, words = message.said, message.said[start:end]
    is_entry, is_led = ENTRY.match(text, end), JOINED.search(text, 0, start)
    is_sure = _is_tagged(text, start, end, 0.6)
    if re.search(r"\d|\w{4}ing$", words) or mentions(words, word_list("lists")["no_name"]):
        return False
    if (mark := MARK_ENDS.match(text, end)) and numbers(f"{words}{mark[0]}")[0].currency:
        return False  # "AED 140", "US$40"
    if any(message.before(start, cue) for cue in ("likes", "does", "avoids")) and not is_sure:
        return False
    terms = (each for table in ("months", "travel", "occasions") for each in message.mentions(table))
    if any(each.start <= start < each.end for each in terms) and not is_entry:
        return False
    if words.islower() and (is_a_term(words) or (is_careful and not is_sure) or (has_known and not is_led)):
        return False
    is_liked = any(word.start == start and word.like + word.avoid > 0.5 for word in tag(message))
    return bool(is_sure or not is_liked or (is_led and is_entry))


def _is_rare(words: str) -> bool:
    return not (is_a_term(words) or fandoms_in(words)) and all(
        lexicon().kind(word) == "rare" for word in WORD.findall(fold(words))
    )


def _is_uncommon(words: str) -> bool:
    return not (is_a_term(words) or fandoms_in(words)) and lexicon().kind(fold(words)) != "ordinary"


def _is_ordinary(name: str) -> bool:
    """Will, Mark and Bill."""
    return fold(name) in word_list("lists")["also_words"]


def _as_a_name(words: str) -> str:
    return words.title() if words.islower() else words


def _joined(people: list[Someone], text: str) -> list[Someone]:
    """ "Priya, a friend" and "my friend Tom" are one person each. "Priya, my mum and Tom" are three."""
    pairs = list(pairwise(people))
    all_described = all(not one.name or other.relationship for one, other in pairs) and not (
        people and people[-1].name
    )
    joined: list[Someone] = []
    for place, person in enumerate(people):
        last = joined[-1] if joined else None
        between = text[last.end : person.start] if last else ""
        if last and last.name and not last.relationship and person.relationship and IS_A.fullmatch(between):
            following = people[place + 1] if place + 1 < len(people) else None
            is_in_a_row = (
                following
                and not following.name
                and re.fullmatch(r",? (?:and|et) |, ", text[person.end : following.start])
            )
            is_sure = person.is_another or between.strip() != ","
            if (is_sure or all_described) and not is_in_a_row and person.count == 1:
                joined[-1] = replace(last, end=person.end, relationship=person.relationship)
                continue
        if (
            last
            and not last.name
            and person.name
            and (CALLED.fullmatch(between) or (between == ", " and len(people) == 2))
        ):
            joined[-1] = replace(last, end=person.end, name=person.name, is_another=False)
            continue
        joined.append(person)
    return joined
