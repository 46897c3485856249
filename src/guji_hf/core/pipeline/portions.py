"""Divide a long text into portions, which go through the pipeline one after another."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import tee
from typing import NamedTuple

from ..text.units import Block

_PORTION_CHARACTERS = 160_000  # enough to fill batches of each length, little enough to bound memory
_FIRST_PORTION_CHARACTERS = 40_000  # so that output starts sooner
_EAGER_PORTION_CHARACTERS = (100, 1_500)  # the first, and the most that they grow to
_NEIGHBOUR_CHARACTERS = 500


class Portion(NamedTuple):
    blocks: list[Block]
    behind: list[Block]  # the last blocks before it
    ahead: list[Block]  # the start of what follows, which has a say in the genre

    @property
    def characters(self) -> int:
        return sum(len(block.typed) for block in self.blocks)


def portions(blocks: Iterable[Block], eager: bool = False) -> Iterator[Portion]:
    """`eager` portions are small, for someone who is waiting to read the first sentences."""
    size, most = _EAGER_PORTION_CHARACTERS if eager else (_FIRST_PORTION_CHARACTERS, _PORTION_CHARACTERS)
    size, rest = min(size, most), iter(blocks)
    behind: list[Block] = []
    while batch := _take(rest, size):
        rest, peek = tee(rest)
        ahead = _take(peek, _NEIGHBOUR_CHARACTERS)
        yield Portion(batch, behind, [replace(block, typed=block.typed[:_NEIGHBOUR_CHARACTERS]) for block in ahead])
        behind = _take(reversed(behind + batch), _NEIGHBOUR_CHARACTERS)[::-1]
        size = min(3 * size, most)


def _take(blocks: Iterator[Block], characters: int) -> list[Block]:
    taken = []
    for block in blocks:
        taken.append(block)
        characters -= len(block.typed) + 1
        if characters <= 0:
            break
    return taken
