"""The pastime that a sentence tells of without naming it: "she is out there all day with her tomatoes"."""

from functools import lru_cache

from agent.models.builtin.learned import acts
from agent.models.builtin.learned.linear import model
from agent.models.builtin.reader import read
from agent.models.builtin.reader.message import Message
from agent.models.builtin.reader.names import is_known
from data.catalog.embeddings import Embedder
from data.catalog.fandoms import fandoms_in
from data.text import SENTENCE

NONE = ""  # the label of a sentence that tells of none
LEAST_MARGIN, LEAST_LEAD = -0.35, 0.05  # the lead is over NONE
MOST_SENTENCES = 8


def features(text: str) -> list[str]:
    """No word order: every pastime is told in the same frames."""
    return [feature for feature in acts.features(text) if " " not in feature]


@lru_cache(maxsize=256)
def implied_by(text: str, embedder: Embedder | None) -> tuple[str, ...]:
    sentences = [each.strip() for each in SENTENCE.findall(text)[:MOST_SENTENCES] if _may_imply(each)]
    labels = model("pastimes").labels
    return tuple(
        labels[row.argmax()].replace("_", " ")
        for row in (acts.margins("pastimes", sentences, features, embedder) if sentences else ())
        if row.max() > max(LEAST_MARGIN, row[labels.index(NONE)] + LEAST_LEAD)
    )


def _may_imply(sentence: str) -> bool:
    """Not if it names an interest, nor if it is cold: the classifier hears the topic and not the tone."""
    message = Message(sentence)
    if message.has("avoids") or message.has("owns") or fandoms_in(sentence):
        return False
    return not any(is_known(name, "interests") for name in read(sentence).interests)
