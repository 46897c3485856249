"""Train the language model: character n-grams that tell the corpus's targets from its sources."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from datasets import Dataset
from numpy.typing import NDArray

from ...core.stages.ngrams import buckets
from ...core.stages.routing import ROUTER_PATTERNS, SENTENCE_START, length_scale, wording
from ...core.storage import atomic_folder, check_replaceable
from ...core.text.characters import PAUSES, clauses, han_only
from ...core.text.vocabulary import Vocabulary
from ...corpus.prepare import load_corpus
from ...engines.folder import ModelFolder
from ...engines.model import own_or_bundled
from ...engines.weights import save_weights

_PAIRS_PER_GENRE = 120_000
_TABLE = (2048, 256)  # each row is stored with an int8 scale of its own
_EPOCHS, _BATCHES, _RATE, _PRIOR = 2, 150, 0.3, 10.0
_CLAUSE_SHARE = 0.15


def train_language(corpus: Path, run: Path, seed: int) -> None:
    output, rng = run / "language", np.random.default_rng(seed)
    check_replaceable(output, "language")
    vocabulary = ModelFolder.open(own_or_bundled(run, "punctuator"), "punctuator").vocabulary
    pairs = _pairs(load_corpus(corpus)["train"], vocabulary, rng)
    with atomic_folder(output, "language", pairs=len(pairs)) as draft:
        save_weights({"weights": _fit(pairs, rng).reshape(_TABLE)}, draft)


def _pairs(split: Dataset, vocabulary: Vocabulary, rng: np.random.Generator) -> list[tuple[str, str]]:
    """As many of each genre, where there are enough. Some are cut to one bare clause, as a line of verse is."""

    def example(text: str) -> str:
        read = wording(vocabulary.normalise(text))
        parts = clauses(read) if read and rng.random() < _CLAUSE_SHARE else []
        return SENTENCE_START + (parts[rng.integers(len(parts))].rstrip(PAUSES) if parts else read)

    genres = split.data["genre"].combine_chunks().dictionary_encode().indices.to_numpy()
    chosen = [rng.permutation(np.flatnonzero(genres == genre))[:_PAIRS_PER_GENRE] for genre in np.unique(genres)]
    sides = (split.data[side].take(np.concatenate(chosen)).to_pylist() for side in ("source", "target"))
    return [
        (example(source), example(target))
        for source, target in zip(*sides, strict=True)
        if han_only(source) != han_only(target)
    ]


def _fit(pairs: Sequence[tuple[str, str]], rng: np.random.Generator) -> NDArray[np.float32]:
    """Logistic regression by Adagrad. A pair's two sides share a batch, so that its names and topic cancel out."""
    weights = np.zeros(np.prod(_TABLE))
    squares = np.full_like(weights, _PRIOR)
    for epoch in range(_EPOCHS):
        for number, batch in enumerate(np.array_split(rng.permutation(len(pairs)), min(_BATCHES, len(pairs)))):
            texts = [side for pair in batch.tolist() for side in pairs[pair]]
            rows = buckets(texts, ROUTER_PATTERNS, len(weights))  # [characters, patterns]
            owners = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
            scales = np.array([length_scale(len(text)) for text in texts])
            log_odds = scales * np.bincount(owners, weights[rows].sum(axis=1))
            errors = scales * ((1 + np.tanh(log_odds / 2)) / 2 - np.arange(len(texts)) % 2)
            gradient = np.bincount(rows.ravel(), errors[owners].repeat(rows.shape[1]), len(weights))
            squares += gradient**2
            left = 1 - (epoch + number / _BATCHES) / _EPOCHS
            weights -= _RATE * min(1, 2 * left) * gradient / np.sqrt(squares)
    return weights.astype(np.float32)
