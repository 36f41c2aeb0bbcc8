"""What a sentence asks for: n-grams give an answer, and embeddings improve it once they are loaded."""

import re
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from agent.models.builtin.learned.linear import Scores, model, shipped, softmax
from data.catalog.embeddings import Embedder
from data.vocabulary import fold

Odds = dict[str, float]  # by act; they add up to 1
Features = Callable[[str], list[str]]
TOKEN = re.compile(r"[^\W\d_]+|\d+|[?$£€#%\":]")
LONGEST = 400  # characters
SHARPNESS = 5.0  # turns margins into probabilities that are about as often right as they say


def tokens(text: str) -> list[str]:
    """Only a number's length matters: 3 may be a card, 35 an age or an amount."""
    text = re.sub(r"\bthés?\b", "tea", text)  # without its accent, it is English
    words = TOKEN.findall(fold(text).replace("n't", "nt"))
    return ["0" * min(len(word), 3) if word.isdigit() else word for word in words]


def features(text: str) -> list[str]:
    words = tokens(text[:LONGEST])
    pairs = [" ".join(pair) for pair in pairwise(["^", *words, "$$"])]
    padded = [f"<{word}>" for word in words]
    pieces = [f"~{word[at : at + 4]}" for word in padded for at in range(len(word) - 3)]
    skips = [f"{one} _ {other}" for one, other in zip(words, words[2:], strict=False)]
    return [*words, *pairs, *skips, *pieces, f"words:{len(words).bit_length()}"]


def guess(texts: list[str], embedder: Embedder | None = None) -> list[Odds]:
    scores = margins("acts", texts, features, embedder)
    return [dict(zip(model("acts").labels, softmax(SHARPNESS * row).tolist(), strict=True)) for row in scores]


def margins(name: str, texts: list[str], features_of: Features, embedder: Embedder | None) -> Scores:
    """A row for each text, and a column for each of that model's labels."""
    arrays = shipped(name)
    scores: Scores = np.array([model(name).scores(features_of(text)) for text in texts])
    knows_it = embedder and embedder.name == str(arrays["embedder"])
    if (
        embedder
        and knows_it
        and (vectors := embedder.at_once([text[:LONGEST] for text in texts])) is not None
    ):
        scores += np.c_[vectors, np.ones(len(texts))] @ arrays["vector_weights"].astype(np.float32)
    return scores
