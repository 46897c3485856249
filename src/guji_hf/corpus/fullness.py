"""How full a translation is, for a source of its kind.

A plain length ratio would call every list of titles terse and every maxim full, and asking for a full
translation would then pad the lists. So the length is compared with what the source's characters predict.
"""

from bisect import bisect
from collections.abc import Sequence

import numpy as np

from ..core.text.vocabulary import FULLNESS_TAGS

_FITTING_ROUNDS = 25


class Fullness:
    """Sorts pairs into equally large levels, one for each of FULLNESS_TAGS."""

    def __init__(self, sources: Sequence[str], targets: Sequence[str]) -> None:
        codes, character = np.unique(
            np.frombuffer("".join(sources).encode("utf-32-le"), np.uint32), return_inverse=True
        )
        pair = np.repeat(np.arange(len(sources)), list(map(len, sources)))
        lengths, counts = np.array(list(map(len, targets))), np.bincount(character)
        yields = np.ones(len(codes))  # target characters for each source character
        for _ in range(_FITTING_ROUNDS):  # expectation-maximisation for a Poisson sum
            ratios = lengths / np.bincount(pair, yields[character])
            # Three imagined occurrences at the mean keep rare characters from extremes.
            yields = (yields * np.bincount(character, ratios[pair]) + 3 * lengths.sum() / len(pair)) / (counts + 3)
        self._yields = dict(zip(map(chr, codes), yields.tolist(), strict=True))
        self._bounds = np.quantile(ratios, np.linspace(0, 1, len(FULLNESS_TAGS) + 1)[1:-1]).tolist()

    def level(self, source: str, target: str) -> int:
        return bisect(self._bounds, len(target) / sum(self._yields.get(character, 1) for character in source))
