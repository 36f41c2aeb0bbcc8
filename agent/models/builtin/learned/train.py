"""Trains the planner's two models from data/talk, and writes them there: `make train`."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from agent.models.builtin.hearing.pointing import places_in
from agent.models.builtin.hearing.wishes import OF_A_CARD
from agent.models.builtin.learned import acts
from agent.models.builtin.learned.linear import UNIT
from agent.models.builtin.learned.sentences import CARD, FOLDER, Sentence, fingerprint, sentences
from agent.models.builtin.reader.message import Message
from agent.models.builtin.reader.tagging import words_with_features
from data.catalog.embeddings import Embedder
from data.settings import Settings
from data.vocabulary import fold

Arrays = dict[str, Any]
WITH_AN_ASIDE = 0.4  # the share of sentences that are also learnt with small talk beside them
EMBEDDINGS_SHARE = 0.6
NEGLIGIBLE = 0.04  # smaller weights are left out, which shrinks the file and costs no accuracy


def train_acts(examples: Sequence[Sentence], embedder: Embedder) -> Arrays:
    """Each sentence is learnt with its embedding and without, so that one model serves both ways."""
    plain = [(each.text, each.act) for each in examples]
    plain += [(text, each.act) for each in examples if (text := _with_places_masked(each)) != each.text]
    vectors = embedder.many([text for text, _ in plain], lambda _: None)
    rows = [*plain, *plain, *_with_asides(examples)]
    dense = np.zeros((len(rows), vectors.shape[1] + 1), dtype=np.float32)
    dense[: len(plain)] = EMBEDDINGS_SHARE * np.c_[vectors, np.ones(len(plain))]
    found, labels = [acts.features(text) for text, _ in rows], [act for _, act in rows]
    learner = LinearSVC(C=0.4, tol=1e-2, class_weight=_evening_out(labels), random_state=0)
    arrays = _fit(learner, found, labels, dense)
    vector_weights = EMBEDDINGS_SHARE * learner.coef_.T[-dense.shape[1] :]
    return arrays | {"embedder": embedder.name, "vector_weights": vector_weights.astype(np.float16)}


def train_tagger(examples: Sequence[Sentence]) -> Arrays:
    found, labels = [], []
    for example in (each for each in examples if not each.act.startswith("note")):
        message = Message(example.text, as_typed=True)
        for word, features in words_with_features(message):
            found.append(features)
            labels.append(
                next((mark for start, end, mark in example.marks if start <= word.start() < end), "")
            )
    return _fit(LogisticRegression(C=30, max_iter=400), found, labels)


def _evening_out(labels: list[str]) -> dict[str, float]:
    """An act with few sentences would otherwise lose every close call."""
    counts = Counter(labels)
    return {act: (len(labels) / len(counts) / count) ** 0.5 for act, count in counts.items()}


def _with_asides(examples: Sequence[Sentence]) -> list[tuple[str, str]]:
    chance = random.Random(0)
    asides = {
        folder: [each.text for each in examples if each.act == "chatter" and each.file.parent == folder]
        for folder in {each.file.parent for each in examples}
    }
    padded = []
    for example in examples:
        if chance.random() < WITH_AN_ASIDE and len(example.text) < 100:
            aside = chance.choice(asides[example.file.parent])
            text = f"{aside}, {example.text}" if chance.random() < 0.7 else f"{example.text}, {aside}"
            padded.append((text, example.act))
    return padded


def _with_places_masked(example: Sentence) -> str:
    """ "The second" is then learnt as any card would be."""
    text = example.text
    for match, _ in reversed(places_in(fold(text))):
        if example.act.partition("/")[0] in OF_A_CARD and example.act not in ("ask/cheapest", "ask/dearest"):
            text = text[: match.start()] + CARD + text[match.end() :]
    return text


def _fit(learner: Any, found: list[list[str]], labels: list[str], dense: Any = None) -> Arrays:
    counts = TfidfVectorizer(
        analyzer=list, binary=True, min_df=2 if dense is None else 4, use_idf=dense is not None
    )
    matrix = counts.fit_transform(found)
    names = counts.get_feature_names_out()
    weights = learner.fit(matrix if dense is None else hstack([matrix, dense], "csr"), labels).coef_.T[
        : len(names)
    ]
    return {
        "labels": learner.classes_,
        "features": np.frombuffer("\n".join(names).encode(), dtype=np.uint8),
        "rarity": (np.ones(len(names)) if dense is None else counts.idf_).astype(np.float16),
        "weights": np.round(UNIT * weights * (abs(weights) > NEGLIGIBLE)).astype(np.int16),
        "bias": learner.intercept_.astype(np.float32),
    }


def main() -> None:
    examples, name = list(sentences()), Settings.model_fields["embedding_model"].default
    trained = {
        "acts": train_acts(examples, Embedder(name, Settings().cache)),
        "tagger": train_tagger(examples),
    }
    for model, arrays in trained.items():
        np.savez_compressed(FOLDER / f"{model}.npz", fingerprint=fingerprint(), **arrays)
    print(f"Trained on {len(examples):,} sentences, with {len(trained['acts']['labels'])} acts.")


if __name__ == "__main__":
    main()
