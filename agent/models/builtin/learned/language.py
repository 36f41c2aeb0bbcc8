"""Which language a shopper writes in, from how often each word comes up in each language's sentences."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache

from agent.models.builtin.learned.sentences import FILES
from data.vocabulary import WORD, fold

MOST_FOR_A_WORD = 3.0  # so that one rare word, or a product's name, decides little
COMMON = 8  # times in the sentences
ENOUGH, ENOUGH_TO_SWITCH = 2.0, 7.0
FOREIGN_SHARE = 0.47
KNOWN_SHARE = 0.55  # with fewer known words, it is some other language


def language_of(latest_first: Iterable[str]) -> str:
    """A conversation keeps its language until a message is plainly in another."""
    language = None
    for text in reversed(list(latest_first)):
        language = detect(text, ENOUGH_TO_SWITCH if language else ENOUGH) or language
    return language or "en"


@lru_cache(maxsize=8192)
def detect(text: str, margin: float = ENOUGH) -> str | None:
    counts = _counts()
    words = [word for word in WORD.findall(fold(text)) if not word.isdigit()]
    leads = {language: sum(_lead(word, language) for word in words) for language in counts}
    best = max(leads, key=leads.__getitem__)
    is_known = sum(word in counts[best] for word in words) >= KNOWN_SHARE * len(words)
    return best if is_known and leads[best] >= margin else None


def is_foreign(text: str) -> bool:
    """Long enough to tell, and with few of any known language's common words."""
    words = [word for word in WORD.findall(fold(text)) if not word.isdigit()]
    common = max(sum(seen[word] >= COMMON for word in words) for seen in _counts().values())
    is_unspaced = any(len(word) > 4 and word[0] > "\u2e80" for word in words)
    return is_unspaced or (len(words) >= 7 and common < FOREIGN_SHARE * len(words))


def is_in_use(word: str, languages: Iterable[str]) -> bool:
    """Too common in the sentences to be one of their typos."""
    return any(_counts()[language][word] >= COMMON for language in languages)


@lru_cache(maxsize=50_000)
def _lead(word: str, language: str) -> float:
    rates = {each: (seen[word] + 0.3) / _sizes()[each] for each, seen in _counts().items()}
    lead = math.log(rates.pop(language) / max(rates.values()))
    times = sum(seen[word] for seen in _counts().values())
    most = MOST_FOR_A_WORD * min(1, (times / COMMON) ** 0.5 + 0.3) if times else 0
    return max(-most, min(most, lead))


@cache
def _sizes() -> dict[str, int]:
    return {language: seen.total() for language, seen in _counts().items()}


@cache
def _counts() -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for file in FILES:
        for word, times in Counter(WORD.findall(file.read_text("utf-8").lower())).items():
            counts[file.parent.name][fold(word)] += times
    return dict(counts)
