"""What the pipeline needs from an engine."""

import math
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence, Sized
from dataclasses import dataclass
from itertools import chain
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ..text.vocabulary import TAG_COUNT


@dataclass(frozen=True)
class Hypothesis:
    ids: list[int]  # without the end token
    log_probability: float  # the mean over its tokens
    finished: bool  # false if it ran into `longest_output`
    attention: NDArray[np.float32]  # [len(ids), source tokens], from the head that was trained to align


class Engine(Protocol):
    def decode(self, sources: Sequence[list[int]], beam: int) -> list[list[Hypothesis]]:
        """Return `beam` hypotheses for each source, the best first."""
        ...

    def attention(self, source: list[int], target: list[int]) -> NDArray[np.float32]:
        """[target, source]: where the decoder would look if it wrote `target`."""
        ...


def longest_output(source: Sequence[int]) -> int:
    """The tokens, with the end token, that a source may yield. Only a loop gets that far."""
    return 3 * (len(source) - TAG_COUNT) + 12


def by_length[Item: Sized, Result](
    items: Sequence[Item],
    size: int,
    work: Callable[[list[Item]], Iterable[Result]],
    padded: bool = False,
    tokens: int = sys.maxsize,
) -> list[Result]:
    """Do `work` on batches of at most `size` items of one length, and return its results in the items' order.

    In int8, padding would change the rounding, and with it some translations, according to their neighbours.
    `padded` batches, for float32, have items of like length, the longest first.
    A batch of several items has at most `tokens` in all, with any padding: its memory grows with those.
    Every batch is started before any result is read, so `work` may return a lazy iterable of pending results.
    """
    groups = defaultdict(list)
    for number, item in sorted(enumerate(items), key=lambda pair: -len(pair[1])):
        groups[0 if padded else len(item)].append(number)
    batches = []
    for group in groups.values():
        start = 0
        while left := len(group) - start:
            most = max(1, min(size, tokens // max(1, len(items[group[start]]))))
            even = math.ceil(left / math.ceil(left / most))  # a last batch of a few would cost as much as many
            batches.append(group[start : start + even])
            start += even
    started = [work([items[number] for number in batch]) for batch in batches]
    results = dict(zip(chain.from_iterable(batches), chain.from_iterable(started), strict=True))
    return [results[number] for number in range(len(items))]
