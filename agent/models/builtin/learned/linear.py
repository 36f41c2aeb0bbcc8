"""A linear model over named features, as it is shipped: a table of small integers."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from agent.models.builtin.learned.sentences import FOLDER

Scores = NDArray[np.float32]
UNIT = 32  # a stored weight is this many times the real one


@dataclass(frozen=True)
class Linear:
    labels: list[str]
    rows: dict[str, int]  # by feature
    weights: NDArray[np.int16]
    bias: Scores
    rarity: Scores  # of each feature: a rare one says more

    def scores(self, features: Iterable[str]) -> Scores:
        """On features scaled to unit length, so that a long text is no surer than a short one."""
        rows = [self.rows[feature] for feature in dict.fromkeys(features) if feature in self.rows]
        values = self.rarity[rows] / (np.linalg.norm(self.rarity[rows]) or 1)
        return (values @ self.weights[rows] / UNIT + self.bias).astype(np.float32)


@cache
def shipped(name: str) -> dict[str, NDArray[np.generic]]:
    with np.load(FOLDER / f"{name}.npz") as arrays:
        return dict(arrays)


@cache
def model(name: str) -> Linear:
    arrays = shipped(name)
    rows = {feature: row for row, feature in enumerate(arrays["features"].tobytes().decode().split("\n"))}
    bias, rarity = (arrays[name].astype(np.float32) for name in ("bias", "rarity"))
    return Linear(arrays["labels"].tolist(), rows, arrays["weights"].astype(np.int16), bias, rarity)


def softmax(scores: Scores) -> Scores:
    odds = np.exp(scores - scores.max())
    shares: Scores = odds / odds.sum()
    return shares
