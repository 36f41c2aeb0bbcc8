"""The names that the tagger finds in a message, and how they bear on what the rules found."""

import re
from collections.abc import Iterator
from functools import lru_cache

from agent.models.builtin.learned.sentences import CARD
from agent.models.builtin.reader.message import Mention, Message
from agent.models.builtin.reader.pieces import cut
from agent.models.builtin.reader.tagging import Tagged, tag
from data.catalog.fandoms import interests_in
from data.numerals import numbers
from data.text import stems
from data.vocabulary import load

LONGEST_NAME, BRIEF = 4, 12  # words
DOUBTS, BELIEVES, ADDS, OVERRULES = 0.25, 0.4, 0.6, 0.7  # how sure the tagger is


def with_the_taggers_view(liked: dict[str, bool], message: Message, is_a_request: bool) -> dict[str, bool]:
    """It adds what the rules miss, and drops their stray words. It never turns an exclusion into a like."""
    found = list(_tagged(message, DOUBTS))
    noticed = stems(" ".join(name for name, like, avoid in found if like + avoid > BELIEVES))
    implied = {
        *load("en/terms")["taboos"].values(),
        *(name for *_, name in interests_in(message.said)),
    }
    liked = {
        name: is_liked
        for name, is_liked in liked.items()
        if stems(name) & noticed or name in implied or is_known(name)
    }
    for name, like, avoid in found:
        same = [known for known in liked if stems(known) & stems(name)]
        is_gear = any(known.endswith(" gear") for known in same)  # the rules know it from the hobby
        if avoid >= _enough_to_rule_out(name, like, avoid, bool(same)) and avoid > like and not is_gear:
            whole = [known for known in same if stems(known) <= stems(name)]
            liked |= dict.fromkeys(whole or [name] * all(liked[known] for known in same), False)
        elif like >= ADDS and avoid < DOUBTS and not same:
            liked[name] = True
    if is_a_request and not any(liked.values()):  # something must be wanted: "a cake for my friend"
        is_brief = len(message.said.split()) <= BRIEF  # in a story, a stray word is more likely scenery
        wanted = [
            name
            for name, like, avoid in found
            if like > max(DOUBTS, 2 * avoid) and (is_brief or is_known(name))
        ]
        things = [each.name for each in message.mentions("things") if message.before(each.start, "article")]
        liked |= {name: True for name in wanted or things[:1] if name not in liked}
    return {
        name: is_liked
        for name, is_liked in liked.items()
        if not numbers(f"1 {name}")[0].currency or is_known(name) or " " in name
    }


def _enough_to_rule_out(name: str, like: float, avoid: float, rules_differ: bool) -> float:
    if rules_differ:
        return OVERRULES - 0.2 * (avoid > 2 * like)
    return DOUBTS if is_known(name, "things") else ADDS - 0.15 * (like < 0.05)


def things_named(text: str, stance: str | None = None) -> list[str]:
    """In a sentence that is known to ask for something, or to rule it out. The tagger only says where."""
    message = Message(text)
    named = [(like, avoid, name) for name, like, avoid in _tagged(message, least=0.3)]
    own = [name for like, avoid, name in named if (like > avoid) == (stance != "avoid")]
    known = [
        each.name
        for table in ("things", "interests")
        for each in message.mentions(table)
        if not each.needs_cue
    ]
    likeliest = [
        name for name, _, _ in sorted(_tagged(message, least=0.08), key=lambda each: -each[1] - each[2])
    ]
    return own or [name for _, _, name in named] or known[:1] or likeliest[:1]


@lru_cache(maxsize=4096)
def is_known(name: str, *tables: str) -> bool:
    return any(Message(name).mentions(table) for table in tables or ("things", "interests"))


def _tagged(message: Message, least: float) -> Iterator[tuple[str, float, float]]:
    """Each run of words that the tagger takes for a name, with its odds of being liked and of being ruled out."""
    runs: list[list[Tagged]] = []
    for word in tag(message):
        if word.like + word.avoid >= least and not message.spans(word.start, word.end, "filler"):
            goes_on = runs and message.text[runs[-1][-1].end : word.start] in (" ", "-", "'")
            runs[-1].append(word) if goes_on else runs.append([word])
    languages = ("fr", "en") if message.language == "fr" else message.languages
    terms = [each for table in ("things", "interests") for each in message.mentions(table, languages)]
    terms = [Mention(at, end, name, False) for at, end, name in interests_in(message.said)] + terms
    for run in runs:
        start, end = run[0].start, run[-1].end
        like, avoid = max(word.like for word in run), max(word.avoid for word in run)
        avoid *= 0.2 if _is_spoken_of_warmly(message, start, end) else 1
        inside = sorted(
            (term for term in terms if term.start < end and start < term.end),
            key=lambda term: term.start - term.end,
        )
        is_compound = (
            len(run) == 2
            and message.language != "fr"
            and not (inside and inside[0].start <= start and end <= inside[0].end)
        )
        if inside and not is_compound:  # "novelty aprons" stays as it was said
            apart = [
                term
                for at, term in enumerate(inside)
                if all(term.end <= o.start or o.end <= term.start for o in inside[:at])
            ]
            yield from ((term.name, like, avoid) for term in apart)
        elif (
            2 < len(name := message.said[start:end].lower()) <= 40
            and len(run) <= LONGEST_NAME
            and name != CARD
            and not name[0].isdigit()
        ):
            yield name, like, avoid


def _is_spoken_of_warmly(message: Message, start: int, end: int) -> bool:
    """As in "open to scarves" and "wine is always appreciated"."""
    if message.before(start, "double_negative"):
        return True
    rest = end + len(re.split(r"[,.;!?]| (?:and|but|et|mais) ", message.text[end : end + 30])[0])
    is_warm = message.within(end, rest, "warmth") and not message.within(max(0, start - 20), rest, "coldness")
    return is_warm or (
        message.before(start, "warmth") and not message.within(max(0, start - 30), start, "coldness")
    )


def surely_unwanted(name: str, message: Message) -> bool:
    sure = stems(" ".join(each for each, _, avoid in _tagged(message, DOUBTS) if avoid > OVERRULES))
    return bool(stems(name) & sure) and is_known(name)


def surely_wanted(name: str, message: Message) -> bool:
    return any(each == name and like > 0.9 for each, like, _ in _tagged(message, DOUBTS))


def belief(name: str, message: Message) -> float:
    """How sure the tagger is that this is liked. A name that the rules worded themselves has no place to ask at."""
    spans = [(piece.start, piece.end) for piece in cut(message) if piece.name == name]
    likes = [word.like for word in tag(message) for start, end in spans if start <= word.start < end]
    return max(likes, default=0.5)
