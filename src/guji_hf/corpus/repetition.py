"""How little a pair adds to the rest. The histories copy each other, and say much in set phrases."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_GRAM = 4
_SLOTS = 2**26
_COMMON_FROM = 3  # occurrences


def repetitiveness(sources: Sequence[str], targets: Sequence[str]) -> NDArray[np.float64]:
    """From 0 to 2 for each pair: the share of its source's 4-grams that are common, and of those that it copies."""
    codes = np.frombuffer("".join(sources).encode("utf-32-le"), np.uint32).astype(np.int64)
    slots = np.zeros_like(codes)
    for step in range(_GRAM):
        slots = (slots * 1_000_003 + np.roll(codes, -step)) % _SLOTS
    _, gram, counts = np.unique(slots, return_inverse=True, return_counts=True)
    lengths = np.array(list(map(len, sources)))
    common = np.bincount(np.repeat(np.arange(len(sources)), lengths), counts[gram] >= _COMMON_FROM)
    copied = [
        sum(source[start : start + _GRAM] in target for start in range(len(source) - _GRAM + 1))
        for source, target in zip(sources, targets, strict=True)
    ]
    return (common + copied) / lengths
