"""How well two sides explain each other, by IBM model 1 over characters, learnt from the corpus itself."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.text.characters import MARKS
from .sources import Pair
from .splits import genre_of

_OWN_ROWS, _SHARED_ROWS = 4096, 1024  # rarer characters share rows of the table
_ROUNDS = 3
_LONGEST_LESSON = {"historical": 14, "non-historical": 24}  # short sources tell most, and cost least
_UNEXPLAINED = 0.2  # the share of characters that come from nowhere
_DISCOUNT = 0.7  # taken off each count, so that a pair cannot vouch for itself
_FLAT_PRIOR = 5000  # keeps the characters of a small corpus from all seeming common
_BATCH_CELLS = 1 << 20


class Support(NamedTuple):
    """Log-odds that one side's characters come from the other side, and not from chance."""

    mean: float
    weakest: float  # summed over the worst run of whole clauses; 0 if none is against


class Fit(NamedTuple):
    source: Support
    target: Support


class Aligner:
    def __init__(self, pairs: Sequence[Pair]) -> None:
        lessons = [pair for pair in pairs if len(pair.source) <= _LONGEST_LESSON[genre_of(pair.book)]]
        counts = np.bincount(_codes([pair.source + pair.target for pair in lessons]), minlength=0x110000)
        rank = np.argsort(-counts, kind="stable").argsort()
        own = min(_OWN_ROWS, int(np.count_nonzero(counts)))
        self._rows = np.where(rank < own, rank, own + rank % _SHARED_ROWS).astype(np.int32)
        self._size = own + _SHARED_ROWS
        sources, targets = [pair.source for pair in lessons], [pair.target for pair in lessons]
        self._models = self._learn(targets, sources), self._learn(sources, targets)

    def fits(self, pairs: Sequence[Pair]) -> list[Fit]:
        sources, targets = [pair.source for pair in pairs], [pair.target for pair in pairs]
        back, forth = self._models
        return list(map(Fit, self._support(targets, sources, *back), self._support(sources, targets, *forth)))

    def _learn(self, given: Sequence[str], made: Sequence[str]) -> tuple[NDArray[Any], NDArray[Any]]:
        """The chance of each character given another, and its chance alone."""
        seen = np.bincount(self._rows[_codes(made)], minlength=self._size) + 1
        alone = (seen / (seen.sum() + _FLAT_PRIOR)).astype(np.float32)
        table = np.tile(alone / 2, (self._size, 1))
        np.fill_diagonal(table, 0.5)
        for _ in range(_ROUNDS):
            counts = np.zeros_like(table)
            for _, cells, rows in self._batches(given, made):
                shares = table.take(cells) * ((1 - _UNEXPLAINED) / cells.shape[1])
                shares /= (shares.sum(1) + _UNEXPLAINED * alone[rows])[:, None]
                np.add.at(counts.ravel(), cells.ravel(), shares.ravel())
            counts.flat[:: self._size + 1] += 1
            totals = counts.sum(1, keepdims=True)
            table = counts / totals
        return (counts - _DISCOUNT).clip(0) / totals, alone

    def _support(
        self, given: Sequence[str], made: Sequence[str], table: NDArray[Any], alone: NDArray[Any]
    ) -> Iterator[Support]:
        found = np.zeros((len(made), 2))
        is_mark = np.isin(np.arange(self._size), self._rows[_codes([MARKS])])
        for numbers, cells, rows in self._batches(given, made):
            marks = is_mark[rows]
            odds = np.log((1 - _UNEXPLAINED) * table.take(cells).mean(1) / alone[rows] + _UNEXPLAINED) * ~marks
            sums = odds.cumsum(1)
            found[numbers, 0] = sums[:, -1] / (~marks).sum(1).clip(1)
            marks[:, -1] = True
            best_before = np.maximum.accumulate((sums * marks).clip(0), axis=1)
            found[numbers, 1] = ((sums - best_before) * marks).min(1)
        return map(Support._make, found.tolist())

    def _batches(
        self, given: Sequence[str], made: Sequence[str]
    ) -> Iterator[tuple[list[int], NDArray[Any], NDArray[Any]]]:
        """Pairs of one shape: their numbers, the table's cell for each two characters, and the made side's rows."""
        shapes = defaultdict(list)
        for number, sides in enumerate(zip(given, made, strict=True)):
            if all(sides):
                shapes[len(sides[0]), len(sides[1])].append(number)
        for (height, width), alike in shapes.items():
            step = 1 + _BATCH_CELLS // (height * width)
            for start in range(0, len(alike), step):
                numbers = alike[start : start + step]
                first, second = (
                    self._rows[_codes([side[number] for number in numbers])].reshape(len(numbers), -1)
                    for side in (given, made)
                )
                yield numbers, first[:, :, None].astype(np.intp) * self._size + second[:, None, :], second


def _codes(texts: Sequence[str]) -> NDArray[Any]:
    return np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32)
