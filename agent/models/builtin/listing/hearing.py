"""Whether a message is about the gift list, and what it says of each person in it."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any, TypeVar

from agent.models.builtin.learned.acts import guess
from agent.models.builtin.learned.names import Span, lexicon, tagged
from agent.models.builtin.listing.naming import Someone
from agent.models.builtin.reader import read
from agent.models.builtin.reader.budget import Amount, amounts
from agent.models.builtin.reader.dates import ISO, SHORT
from agent.models.builtin.reader.group import is_each, is_total
from agent.models.builtin.reader.message import Message
from data.text import mentions, word_list
from data.vocabulary import WORD

Json = dict[str, Any]
T = TypeVar("T")
CALLED_LIST = re.compile(
    r"(?i)\b(?:my|the|our|an?|new) ((?:(?!my |the |to |on )[\w'’-]+ ){1,3})list\b|\bliste (?:de |du |des |d['’]|pour (?:l[ea] |les )?)([\w'’-]+)"
)
ARTICLE = re.compile(r"\b(?:an?|some|une?|des|du) $")
STOP = re.compile(r"[.;!\n]")
FOR = re.compile(r" (?:for|to|pour|à) ")
LEAST_BUDGET, ADULT = 5, 18


def cued(text: str, kind: str) -> bool:
    return mentions(text, word_list("lists")[kind])


def is_about_a_list(text: str) -> bool:
    (odds,) = guess([text])
    return max(odds, key=odds.__getitem__).startswith("list/")


def list_named(text: str) -> str | None:
    message, year = Message(text, as_typed=True), re.search(r"\b20\d\d\b(?![-/])", text)
    occasions = [each for each in message.mentions("occasions") if not each.needs_cue]
    called = CALLED_LIST.search(text)
    words = (called[1] or called[2]).strip() if called else ""
    if occasions and not any(
        each.name == "birthday"
        for each in occasions[:1]
        if len(occasions) == 1 and not cued(words, "birthday")
    ):
        words = next((text[each.start : each.end] for each in occasions if each.name != "birthday"), words)
    return f"{words} {year[0] if year and not dates_in(text) else ''}".strip() if words else None


def dates_in(text: str) -> list[tuple[Span, str]]:
    """Each as [YYYY-]MM-DD."""
    message, found = Message(text, as_typed=True), list[tuple[Span, str]]()
    for month in message.mentions("months"):
        before = re.search(r"\b(\d\d?)(?:st|nd|rd|th|er)? (?:of )?$", message.text[: month.start])
        after = re.match(r"\.? (?:the )?(\d\d?)(?:st|nd|rd|th)?\b(?! ?[$£€])", message.text[month.end :])
        if day := before or after:
            start, end = (day.start(), month.end) if before else (month.start, month.end + day.end())
            year = re.match(r",? ((?:19|20)\d\d)\b", message.text[end:])
            found.append(
                (
                    (start, end + (year.end() if year else 0)),
                    f"{year[1] + '-' if year else ''}{int(month.name):02}-{int(day[1]):02}",
                )
            )
    for digits in (
        (*ISO.finditer(message.text), *SHORT.finditer(message.text)) if cued(text, "birthday") else ()
    ):
        month_, day_ = int(digits["first"]), int(digits["second"])
        if digits.re is SHORT and (month_ > 12 or (day_ <= 12 and (message.language == "fr" or "£" in text))):
            month_, day_ = day_, month_
        year_ = digits["year"] if len(digits["year"] or "") == 4 else None
        found.append((digits.span(), f"{year_ + '-' if year_ else ''}{month_:02}-{day_:02}"))
    return sorted(found)


def sums_in(text: str, people: Sequence[Someone], may_be_ages: bool) -> tuple[list[Amount], list[Amount]]:
    """The amounts of money, and the ages. In "Zara, 7, 30" the first is an age, and in "Jen 30" it is money."""
    message = Message(text, as_typed=True)
    taken = (
        [span for span, _ in dates_in(text)]
        + [(p.start, p.end) for p in people]
        + [
            m.span()
            for m in re.finditer(r"\b(?:19|20)\d\d\b(?! ?[$£€])", text)
            if text[m.start() - 1 : m.start()] not in "$£€"
        ]
    )
    found = [
        each
        for each in amounts(Message(re.sub(r"(?<= )-(?= ?[$£€]?\d)", " ", text), as_typed=True), set())
        if all(each.end <= start or end <= each.start for start, end in taken)
    ]
    found = [
        each
        for each in found
        if each.currency
        or not (
            message.after(each.end, "ordinal")
            or (each.value < LEAST_BUDGET and not text[each.start].isdigit())
        )
    ]
    replaced = tuple(f" {words}" for words in word_list("lists")["instead_of"])  # "it was $29, not $19"
    found = [e for e in found if not message.text[: e.start].rstrip("$£€ ").endswith(replaced)] or found
    ages = []
    may_be_ages = may_be_ages and not (
        len(found) == len(people) > 1 and found[0].start > people[-1].end
    )  # "40, 30 and 90"
    for each in (each for each in found if may_be_ages and not each.currency and each.value < 110):
        is_said = message.before(each.start, "age_lead") or message.after(each.end, "years_old")
        rivals = [
            other
            for other in found
            if other is not each and owner(other.start, people) == owner(each.start, people)
        ]
        is_first_of_two = any(
            other.currency or other.start > each.start for other in rivals if not is_total(message, other)
        )
        is_a_childs = (
            each.value < ADULT
            and (whose := owner(each.start, people))
            and mentions(whose.relationship or "", word_list("topics")["children"].split())
        )
        ages += [each] * bool(is_said or is_first_of_two or is_a_childs or each.value < LEAST_BUDGET)
    return [each for each in found if each not in ages], ages


def owner(position: int, people: Sequence[Someone]) -> Someone | None:
    return next((each for each in reversed(people) if each.start <= position), next(iter(people), None))


def shared_out(things: Sequence[tuple[int, T]], people: Sequence[Someone]) -> dict[Someone, T]:
    """With one for each they pair off in order, so "$20 for Tom" works as "Tom $20" does."""
    if len(things) == len(people):
        return {person: thing for person, (_, thing) in zip(people, things, strict=True)}
    return {person: thing for position, thing in things if (person := owner(position, people))}


def described(text: str, people: Sequence[Someone], today: date) -> tuple[list[Json], Json]:
    """Each person with their tastes, age, birthday and budget; and what holds for them all."""
    message = Message(text, as_typed=True)
    sums, ages = sums_in(text, people, may_be_ages=True)
    totals = [
        each
        for each in sums
        if not is_each(message, each)
        and (is_total(message, each) or not people or cued(_around(each, text), "total"))
    ]
    apiece = [each for each in sums if is_each(message, each)]
    budgets = shared_out(
        [(_where(each, text, people), each.value) for each in sums if each not in totals + apiece], people
    )
    for each in apiece:
        budgets = {
            p: each.value for p in people if p.start < each.start or each.start < people[0].start
        } | budgets
    born = [(span[0], day) for span, day in dates_in(text) if people and span[0] > people[0].start]
    birthdays, aged = shared_out(born, people), {owner(each.start, people): int(each.value) for each in ages}
    bare = list(text)
    for start, end in [(each.start, each.end) for each in (*sums, *ages)] + [
        span for span, _ in dates_in(text)
    ]:
        bare[start:end] = ",".ljust(end - start)
    rows = []
    for person, following in zip(people, [*people[1:], None], strict=False):
        own = "".join(bare[person.end : following.start if following else len(text)])
        row: Json = {
            "who": person.who,
            "relationship": person.name and person.relationship,
            "age": aged.get(person),
            "birthday": birthdays.get(person),
        }
        row |= _tastes(own, today) | {"budget": float(budgets[person]) if person in budgets else None}
        is_another = person.count > 1 or (person.is_another and not person.name) or None
        rows += [
            {
                name: value
                for name, value in (row | {"another": is_another}).items()
                if value not in (None, [])
            }
        ] * min(person.count, 20)
    rows = _each_once(rows)
    currency = next((each.currency for each in sums if each.currency), None)
    return rows, {"total": float(totals[-1].value) if totals else None, "currency": currency}


def gifts_in(text: str) -> list[tuple[int, str]]:
    """Each run of words for things that the tagger believes in or, failing that, that follows an article."""
    message, names = (
        Message(text, as_typed=True),
        {at for start, end in tagged(text, "name") for at in range(start, end)},
    )
    names |= {
        at
        for table in ("relations", "occasions", "days")
        for each in message.mentions(table)
        for at in range(each.start, each.end)
    }
    names |= {at for number in message.numbers for at in range(number.start, number.end)}
    sure, likely = (
        {at for start, end in tagged(text, "gift", least) for at in range(start, end)} for least in (0.6, 0.1)
    )
    things = {
        at
        for table in ("things", "interests")
        for each in message.mentions(table)
        for at in range(each.start, each.end)
    }
    runs: list[Span] = []
    for word in WORD.finditer(message.text):
        at = word.start()
        is_a_thing = at in sure or at in things or lexicon().kind(word[0]) != "ordinary"
        if is_a_thing and at not in names and word[0] not in word_list("lists")["no_gift"]:
            goes_on = runs and message.text[runs[-1][1] : at] in (
                " ",
                "-",
                " de ",
                " of ",
                " d'",
                " a ",
                " en ",
            )
            runs[-1:] = [(runs[-1][0], word.end())] if goes_on else [*runs[-1:], word.span()]
    found = [
        run for run in runs if likely.intersection(range(*run)) or ARTICLE.search(message.text, 0, run[0])
    ]
    led = [
        each.span() for each in WORD.finditer(message.text) if ARTICLE.search(message.text, 0, each.start())
    ]
    led = [
        run
        for run in led
        if run[0] not in names and message.text[slice(*run)] not in word_list("lists")["no_gift"]
    ]
    ends = {end for _, end in tagged(text, "name")} | {each.end for each in message.mentions("relations")}
    stops = {*word_list("lists")["no_gift"], *word_list("lists")["after_a_gift"]}
    found += [  # "got Mum secateurs"
        word.span()
        for word in WORD.finditer(message.text)
        if word.start() - 1 in ends and message.text[word.start() - 1] == " " and word.start() not in names
        if word[0] not in stops and cued(" ".join(text[: word.start()].split()[-3:]), "gave")
        if not any(start <= word.start() < end for start, end in found)
    ]
    found = sorted(found) or led[:1] or [run for run in runs if run[0] in things][:1]
    return [(start, text[start : _end_of_phrase(message.text, end, names)]) for start, end in found]


def _end_of_phrase(text: str, end: int, taken: set[int]) -> int:
    """ "A tackle box": the tagger knows only some of a thing's words."""
    while (word := re.compile(r" ([^\W\d]+)").match(text, end)) and not (
        word.start(1) in taken
        or word[1] in (*word_list("lists")["no_gift"], *word_list("lists")["after_a_gift"])
    ):
        end = word.end()
    return end


def _around(amount: Amount, text: str) -> str:
    """Its few neighbouring words, within its sentence."""
    before, after = text[max(0, amount.start - 16) : amount.start], text[amount.end : amount.end + 12]
    return f"{STOP.split(before)[-1]} {STOP.split(after)[0]}"


def _where(amount: Amount, text: str, people: Sequence[Someone]) -> int:
    """ "$40 for Will" is Will's, whoever came before it."""
    return next((each.start for each in people if FOR.fullmatch(text, amount.end, each.start)), amount.start)


def _each_once(rows: list[Json]) -> list[Json]:
    merged: dict[object, Json] = {}
    for place, row in enumerate(rows):
        key = place if row.get("another") else (row["who"], row.get("relationship"))
        merged[key] = merged.get(key, {}) | row
    return list(merged.values())


def _tastes(own: str, today: date) -> Json:
    """After a name, a bare "gardening" is a liking."""
    parts = re.split(
        r"(?i)\b(?:on|to|onto|sur|à|dans) (?:my|the|our|ma|la|notre)\b[^.,;]*\bliste?\b",
        re.sub(r"[()|\t]| [-–—] ", ",", own),
    )
    words = ", ".join(parts)
    reading = read(words, today=today)
    liked = reading.interests or (
        () if reading.avoid else [each.name for each in Message(words).mentions("interests")]
    )
    return {"interests": list(liked), "avoid": list(reading.avoid)}
