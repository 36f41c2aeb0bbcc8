"""Turns text into vectors with a small local model, and keeps them on disk."""

import os
import threading
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from data.text import content_hash

if TYPE_CHECKING:
    from fastembed import TextEmbedding

Vectors = NDArray[np.float32]
KEYWORDS_ONLY = "none"
BATCH = 128


class Embedder:
    def __init__(self, name: str, cache: Path) -> None:
        self.name = name
        self._cache = cache
        self._model: TextEmbedding | None = None
        self._loading = threading.Lock()
        self.phrase = lru_cache(maxsize=2048)(self._phrase)

    def many(self, texts: Sequence[str], on_progress: Callable[[float], None]) -> Vectors:
        """Each finished batch is saved, so a restart carries on from there."""
        self._load()
        folder = self._cache / "vectors"
        batches = []
        for start in range(0, len(texts), BATCH):
            on_progress(start / len(texts))
            batch = texts[start : start + BATCH]
            file = folder / f"{content_hash(repr([self.name, *batch]))}.npy"
            try:
                batches.append(np.load(file))
            except (OSError, ValueError, EOFError):  # not yet made, emptied or damaged
                batches.append(self._embed(batch))
                folder.mkdir(parents=True, exist_ok=True)
                partial = file.with_suffix(f".{os.getpid()}-{threading.get_ident()}.npy")
                np.save(partial, batches[-1])
                partial.replace(file)
        return np.concatenate(batches)

    def at_once(self, texts: Sequence[str]) -> Vectors | None:
        """None while the model is not loaded: an answer does not wait for a download."""
        return self._embed(texts) if self._model else None

    def _phrase(self, text: str) -> Vectors:
        vector: Vectors = self._embed([text])[0]
        return vector

    def _embed(self, texts: Sequence[str]) -> Vectors:
        vectors = np.array(list(self._load().embed(texts, batch_size=32)), dtype=np.float32)
        unit: Vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return unit

    def _load(self) -> "TextEmbedding":
        with self._loading:
            self._model = self._model or _download(self.name, self._cache / "models")
            return self._model


@cache
def shared_embedder(name: str, folder: Path) -> Embedder:
    """Search and the built-in planner use one copy of the model."""
    return Embedder(name, folder)


def _download(name: str, folder: Path) -> "TextEmbedding":
    # Imported here: it takes most of a second, and this runs in the background.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    if name.lower() not in {known["model"].lower() for known in TextEmbedding.list_supported_models()}:
        TextEmbedding.add_custom_model(
            name,
            PoolingType.MEAN,
            True,
            ModelSource(hf=name),
            dim=384,
            model_file="onnx/model_quantized.onnx",
        )
    return TextEmbedding(name, cache_dir=str(folder), threads=1)
