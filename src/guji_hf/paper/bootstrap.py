"""Scores with bootstrap intervals. Test sets of one size are resampled alike, so differences are paired."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics import BLEU

from ..evaluation.bleu import comparable

_ORDERS = 4
_SENTENCE_BLEU = BLEU(tokenize="zh")


@dataclass(frozen=True)
class Score:
    value: float
    resampled: NDArray[np.float64]

    def __sub__(self, other: "Score") -> "Score":
        return Score(self.value - other.value, self.resampled - other.resampled)

    @property
    def interval(self) -> list[float]:
        """The middle 95%."""
        return [round(float(end), 2) for end in np.percentile(self.resampled, [2.5, 97.5])]


@cache
def bleu(outputs: tuple[str, ...], references: tuple[str, ...], resamples: int) -> Score:
    """The same figure as `character_bleu`."""

    def of_totals(totals: NDArray[np.int64]) -> float:
        length, wanted, *counts = totals.tolist()
        return float(BLEU.compute_bleu(counts[:_ORDERS], counts[_ORDERS:], length, wanted, smooth_method="exp").score)

    return _bootstrap(list(map(_counts, comparable(outputs), comparable(references))), of_totals, resamples)


def accuracy(found: Sequence[int], true: Sequence[int], resamples: int) -> Score:
    """In percent."""
    hits = [[int(one == other)] for one, other in zip(found, true, strict=True)]
    return _bootstrap(hits, lambda totals: 100 * float(totals[0]) / len(hits), resamples)


@cache
def _counts(output: str, reference: str) -> list[int]:
    found = _SENTENCE_BLEU.corpus_score([output], [[reference]])
    return [found.sys_len, found.ref_len, *found.counts, *found.totals]


def _bootstrap(counts: Sequence[list[int]], score: Callable[[NDArray[np.int64]], float], resamples: int) -> Score:
    rows, rng = np.array(counts), np.random.default_rng(0)
    draws = (np.bincount(rng.integers(len(rows), size=len(rows)), minlength=len(rows)) for _ in range(resamples))
    return Score(score(rows.sum(axis=0)), np.array([score(times @ rows) for times in draws]))
