"""Running text: the sentences of a split in reading order."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
from datasets import Dataset

from .sources import CUT_LINE, VERSE_BOOK


def running_text(pairs: Dataset) -> Dataset:
    """The split without the short pairs that were cut from others."""
    return pairs.select(np.flatnonzero(pairs.with_format("numpy")["line"][:] != CUT_LINE))


def passages(pairs: Dataset) -> Iterator[list[str]]:
    """Yield each unbroken run of sources. A dropped pair ends a run; each line of verse stands alone."""
    columns = running_text(pairs).select_columns(["book", "chapter", "line", "source"])[:]
    rows = enumerate(zip(columns["book"], columns["chapter"], columns["line"], columns["source"], strict=True))
    for (book, *_), group in groupby(rows, key=lambda row: (*row[1][:2], row[1][2] - row[0])):
        sources = [row[3] for _, row in group]
        yield from ([source] for source in sources) if book == VERSE_BOOK else [sources]


def runs_of(pairs: Dataset, sentences: int) -> list[str]:
    """Cut the running text into runs of exactly so many lines."""
    return [
        "".join(passage[start : start + sentences])
        for passage in passages(pairs)
        for start in range(0, len(passage) - sentences + 1, sentences)
    ]
