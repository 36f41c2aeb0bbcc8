"""Trains the planner's four models from data/talk, and writes them there: `make train`."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from scipy.sparse import hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from agent.models.builtin.hearing.pointing import places_in
from agent.models.builtin.hearing.wishes import OF_A_CARD
from agent.models.builtin.learned import acts, pastimes
from agent.models.builtin.learned.linear import UNIT
from agent.models.builtin.learned.names import Lexicon, name_features
from agent.models.builtin.learned.sentences import CARD, FOLDER, Sentence, fingerprint, sentences
from agent.models.builtin.reader.message import Message
from agent.models.builtin.reader.tagging import words_with_features
from data.catalog.embeddings import Embedder
from data.catalog.sample_source import other_titles, sample_products
from data.settings import Settings
from data.text import SENTENCE
from data.vocabulary import WORD, fold, singular

Arrays = dict[str, Any]
Words = Iterator[tuple[re.Match[str], list[str]]]
WITH_AN_ASIDE = 0.4  # the share of sentences that are also learnt with small talk beside them
COMMONEST = 700  # words
EMBEDDINGS_SHARE, FOR_PASTIMES = 0.6, 1.5  # a topic lies more in the meaning than an act does
NEGLIGIBLE = 0.04  # smaller weights are left out, which shrinks the file and costs no accuracy


def train_acts(examples: Sequence[Sentence], embedder: Embedder) -> Arrays:
    """A story asks for too many things at once to be one act."""
    examples = [each for each in examples if each.file.stem not in ("stories", "pastimes")]
    plain = [(each.text, each.act) for each in examples]
    plain += [(text, each.act) for each in examples if (text := _with_places_masked(each)) != each.text]
    rows = [*plain, *plain, *_with_asides(examples)]
    weights = _evening_out([act for _, act in rows])
    learner = LinearSVC(C=0.4, tol=1e-2, class_weight=weights, random_state=0)
    return _fit_sentences(learner, rows, acts.features, len(plain), embedder, EMBEDDINGS_SHARE)


def train_pastimes(examples: Sequence[Sentence], embedder: Embedder) -> Arrays:
    """The sentences of a request that mark no liking show what tells of none."""
    rows = [(each.text, each.act.partition("/")[2]) for each in examples if each.file.stem == "pastimes"]
    rows += [
        (sentence[0].strip(), pastimes.NONE)
        for each in examples
        if each.file.stem in ("stories", "requests") or each.act.startswith(("situation", "exclude"))
        for sentence in SENTENCE.finditer(each.text)
        if not any(mark == "like" and sentence.start() <= at < sentence.end() for at, _, mark in each.marks)
    ]
    learner = LinearSVC(tol=1e-2, class_weight={pastimes.NONE: 0.5}, random_state=0)
    return _fit_sentences(learner, rows * 2, pastimes.features, len(rows), embedder, FOR_PASTIMES)


def train_tagger(examples: Sequence[Sentence]) -> Arrays:
    examples = [each for each in examples if not each.act.startswith(("note", "list", "pastime"))]
    return _fit_words(
        examples, lambda text: words_with_features(Message(text, as_typed=True)), ("like", "avoid")
    )


def train_names(examples: Sequence[Sentence]) -> Arrays:
    """Only the list's sentences and the stories mark names. First requests show where there are none."""
    ordinary, things = Counter[str](), set[str]()
    for example in examples:
        for word in WORD.finditer(fold(example.text)):
            mark = next((mark for start, end, mark in example.marks if start <= word.start() < end), "")
            ordinary[word[0]] += mark != "name" and example.text[word.start()].islower()
    for product in sample_products():
        things.update(
            singular(word) for word in WORD.findall(fold(f"{product.title} {other_titles(product)}"))
        )
    # What is said all the time is no gift, though "for" and "two" are in titles.
    common = {singular(word) for word, count in ordinary.most_common(COMMONEST)}
    known = Lexicon(
        frozenset(word for word, count in ordinary.items() if count > 1), frozenset(things - common)
    )
    examples = [each for each in examples if each.file.stem in ("list", "stories", "openings")]
    arrays = _fit_words(examples, lambda text: name_features(text, known), ("name", "gift"))
    return arrays | {name: _packed(sorted(getattr(known, name))) for name in ("ordinary", "things")}


def _packed(words: Iterable[str]) -> Any:
    return np.frombuffer("\n".join(words).encode(), dtype=np.uint8)


def _fit_sentences(
    learner: Any,
    rows: list[tuple[str, str]],
    features_of: acts.Features,
    embedded: int,
    embedder: Embedder,
    share: float,
) -> Arrays:
    """The first rows come with their embeddings and the rest without, so that one model serves both ways."""
    vectors = embedder.many([text for text, _ in rows[:embedded]], lambda _: None)
    dense = np.zeros((len(rows), vectors.shape[1] + 1), dtype=np.float32)
    dense[:embedded] = share * np.c_[vectors, np.ones(embedded)]
    arrays = _fit(learner, [features_of(text) for text, _ in rows], [label for _, label in rows], dense)
    vector_weights = share * learner.coef_.T[-dense.shape[1] :]
    return arrays | {"embedder": embedder.name, "vector_weights": vector_weights.astype(np.float16)}


def _fit_words(
    examples: Sequence[Sentence], words_of: Callable[[str], Words], marks: tuple[str, ...]
) -> Arrays:
    found, labels = [], []
    for example in examples:
        for word, features in words_of(example.text):
            found.append(features)
            labels.append(
                next((m for start, end, m in example.marks if start <= word.start() < end and m in marks), "")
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
        "features": _packed(names),
        "rarity": (np.ones(len(names)) if dense is None else counts.idf_).astype(np.float16),
        "weights": np.round(UNIT * weights * (abs(weights) > NEGLIGIBLE)).astype(np.int16),
        "bias": learner.intercept_.astype(np.float32),
    }


def main() -> None:
    examples, name = list(sentences()), Settings.model_fields["embedding_model"].default
    embedder = Embedder(name, Settings().cache)
    trained = {
        "acts": train_acts(examples, embedder),
        "pastimes": train_pastimes(examples, embedder),
        "tagger": train_tagger(examples),
        "names": train_names(examples),
    }
    for model, arrays in trained.items():
        np.savez_compressed(FOLDER / f"{model}.npz", fingerprint=fingerprint(), **arrays)
    print(f"Trained on {len(examples):,} sentences, with {len(trained['acts']['labels'])} acts.")


if __name__ == "__main__":
    main()
