"""A long text is worked through in rounds, and a round in chunks. A journal can keep the result of each."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import tee
from typing import Any, NamedTuple, TypeVar

from .units import Block

Result = TypeVar("Result")

_ROUND_CHARACTERS = 40_000  # enough to fill batches, little enough to bound memory
_EAGER_ROUND_CHARACTERS = (100, 1_500)  # the first, and the most that they grow to
_LOOKAHEAD_CHARACTERS = 500
_CHUNK_CHARACTERS = 4_000


class Journal:
    """This one keeps nothing. A subclass may store each step's result, and return it to a later run."""

    # It is told how many characters of the source are done.
    reach: Callable[[float], None] = staticmethod(lambda _: None)

    def step(self, key: str, kind: Any, work: Callable[[], Result]) -> Result:
        """`key` names the step within one job, and `kind` is the type of its result. Threads call this at once."""
        return work()


class Round(NamedTuple):
    blocks: list[Block]
    ahead: list[Block]  # the start of what follows, which has a say in the genre


def rounds(blocks: Iterable[Block], eager: bool = False) -> Iterator[Round]:
    """`eager` rounds are small, for someone who is waiting to read the first sentences."""
    size, most = _EAGER_ROUND_CHARACTERS if eager else (_ROUND_CHARACTERS, _ROUND_CHARACTERS)
    rest = iter(blocks)
    while batch := _take(rest, size):
        rest, peek = tee(rest)
        ahead = _take(peek, _LOOKAHEAD_CHARACTERS)
        yield Round(batch, [replace(block, typed=block.typed[:_LOOKAHEAD_CHARACTERS]) for block in ahead])
        size = min(3 * size, most)


def _take(blocks: Iterator[Block], characters: int) -> list[Block]:
    taken = []
    for block in blocks:
        taken.append(block)
        characters -= len(block.typed) + 1
        if characters <= 0:
            break
    return taken


def chunks(prompts: Sequence[str]) -> list[list[str]]:
    """The distinct prompts, in chunks of like length, so that each chunk fills its batches."""
    found: list[list[str]] = []
    room = 0
    for prompt in sorted(dict.fromkeys(prompts), key=len, reverse=True):
        if room <= 0:
            found.append([])
            room = _CHUNK_CHARACTERS
        found[-1].append(prompt)
        room -= len(prompt)
    return found
