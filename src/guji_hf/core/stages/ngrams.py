"""Linear models over hashed character n-grams. They remember set phrases far more cheaply than a network does."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

# The offsets of an n-gram's characters from the place that it describes. The empty one is the bias.
Pattern = tuple[int, ...]

_REACH = 4  # no pattern looks further, so this many separators keep two texts apart
_SEPARATOR = "\n"
_MIXER = np.uint32(0x9E3779B1)


def runs(length: int, first: int, last: int) -> list[Pattern]:
    """The unbroken n-grams of one length that start from `first` to `last`."""
    return [tuple(range(start, start + length)) for start in range(first, last + 1)]


def buckets(texts: Sequence[str], patterns: Sequence[Pattern], size: int) -> NDArray[np.uint32]:
    """[characters of all the texts, patterns]: the row of each n-gram in a table of `size` weights."""
    gap = _SEPARATOR * _REACH
    codes = np.frombuffer(gap.join(["", *texts, ""]).encode("utf-32-le", "surrogatepass"), np.uint32)
    lengths = np.fromiter(map(len, texts), np.intp, len(texts))
    places = np.arange(lengths.sum()) + _REACH * np.repeat(np.arange(1, len(texts) + 1), lengths)
    around = {offset: codes[places + offset] for offset in {offset for pattern in patterns for offset in pattern}}
    found = np.empty((len(patterns), len(places)), np.uint32)
    for number, (hashes, pattern) in enumerate(zip(found, patterns, strict=True), 1):
        hashes.fill(number << 24)
        for offset in pattern:
            hashes ^= around[offset]
            hashes *= _MIXER
            hashes ^= hashes >> 15
    return (found % np.uint32(size)).T


def place_scores(
    weights: NDArray[np.float32], texts: Sequence[str], patterns: Sequence[Pattern]
) -> list[NDArray[np.float32]]:
    """For each text, the summed weights at each of its characters."""
    scores = weights[buckets(texts, patterns, len(weights))].sum(axis=1)
    return np.split(scores, np.cumsum([len(text) for text in texts]))[:-1]
