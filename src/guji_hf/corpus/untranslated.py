"""Sources outside the histories that have no translation fit to train on. A teacher can give them one."""

import random
from collections.abc import Iterable, Sequence

from ..core.text.characters import PAUSES, han_only
from .cleaning import DEBRIS
from .sources import CUT_LINE, VERSE_BOOK, Pair
from .splits import genre_of


def untranslated(read: Iterable[Pair], verse: Iterable[str], kept: Sequence[Pair]) -> list[Pair]:
    """The sources that were `read` but not `kept`, and the lines of `verse`, alone and in twos. Targets are empty."""
    known = {han_only(pair.source) for pair in kept} | {""}
    lines = [line for line in dict.fromkeys(verse) if han_only(line) not in known]
    random.Random(0).shuffle(lines)
    lone = sorted((line for line in lines if set(PAUSES).isdisjoint(line)), key=len)
    lines += [f"{one}，{other}" for one, other in zip(lone[::2], lone[1::2], strict=False) if len(one) == len(other)]
    found = [Pair(line + "。", "", VERSE_BOOK, "", CUT_LINE) for line in lines]
    found += [
        Pair(pair.source, "", pair.book, pair.chapter, CUT_LINE)
        for pair in read
        if pair.book != VERSE_BOOK and genre_of(pair.book) != "historical" and han_only(pair.source) not in known
    ]
    return [pair for pair in found if not DEBRIS.search(pair.source)]
