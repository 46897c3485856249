"""What the classifier learns from: the corpus's sentences of each genre, with their parses."""

import random
from collections.abc import Sequence
from pathlib import Path

from datasets import Dataset

from ...core.stages.routing import GENRES, wording
from ...core.text.characters import han_only
from ...core.text.vocabulary import Vocabulary
from ...corpus.runs import running_text
from ...syntax.parsing import parsed_heads
from .batches import Labelled


def by_genre(pairs: Dataset, vocabulary: Vocabulary, longest: int | None, seed: int) -> list[list[Labelled]]:
    """The sentences of each genre, shuffled."""
    sources, genres, books = running_text(pairs).select_columns(["source", "genre", "book"])[:].values()
    numbers = {book: number for number, book in enumerate(sorted(set(books)))}
    found: list[list[Labelled]] = [[] for _ in GENRES]
    for source, genre, book in zip(sources, map(GENRES.index, genres), books, strict=True):
        if han_only(text := wording(vocabulary.normalise(source))[:longest]):
            found[genre].append(Labelled(text, genre, numbers[book]))
    for sentences in found:
        random.Random(seed).shuffle(sentences)
    return found


def with_parses(
    genres: Sequence[list[Labelled]], most: int, parser: str | Path, cache: Path, longest: int | None = None
) -> list[list[Labelled]]:
    """The first `most` sentences of each genre, cut to `longest` characters and parsed."""
    chosen = [[one._replace(text=one.text[:longest]) for one in sentences[:most]] for sentences in genres]
    heads = iter(parsed_heads([one.text for sentences in chosen for one in sentences], parser, cache))
    return [[one._replace(heads=next(heads)) for one in sentences] for sentences in chosen]
