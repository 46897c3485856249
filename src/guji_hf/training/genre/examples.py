"""What the classifier learns from: as many sentences of one genre as of the other, each with its parse."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from datasets import Dataset
from torch import Tensor

from ...core.hf.modeling_classifier import token_heads
from ...core.stages.routing import GENRES, wording
from ...core.text.characters import han_only
from ...core.text.vocabulary import Vocabulary
from ...corpus.runs import running_text
from ...syntax.parsing import parsed_heads
from ..translator.objective import pad


class Labelled(NamedTuple):
    text: str
    genre: int
    book: int
    heads: Sequence[int] = ()


class GenreBatch(NamedTuple):
    source: Tensor  # [B, S]
    heads: Tensor  # [B, S]
    genres: Tensor  # [B]
    books: Tensor  # [B]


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


def with_parses(genres: Sequence[list[Labelled]], most: int, parser: str | Path, cache: Path) -> list[list[Labelled]]:
    """The first `most` sentences of each genre, parsed."""
    chosen = [sentences[:most] for sentences in genres]
    heads = iter(parsed_heads([one.text for sentences in chosen for one in sentences], parser, cache))
    return [[one._replace(heads=next(heads)) for one in sentences] for sentences in chosen]


def genre_batch(sentences: Sequence[Labelled], vocabulary: Vocabulary) -> GenreBatch:
    texts, genres, books, heads = zip(*sentences, strict=True)
    source = pad([vocabulary.encode_source(text, "auto", 0) for text in texts])
    return GenreBatch(source, token_heads(heads, source.shape[1]), torch.tensor(genres), torch.tensor(books))


class Balanced(Sequence[GenreBatch]):
    """One pass over the smaller genre, and the next as many sentences of the larger, in batches of like length."""

    def __init__(self, genres: Sequence[list[Labelled]], vocabulary: Vocabulary, size: int, epoch: int) -> None:
        rng, count = random.Random(epoch), min(map(len, genres))
        chosen = [own[(epoch * count + number) % len(own)] for own in genres for number in range(count)]
        rng.shuffle(chosen)
        chosen.sort(key=lambda one: len(one.text))
        self._groups = [chosen[start : start + size] for start in range(0, len(chosen), size)]
        rng.shuffle(self._groups)
        self._vocabulary = vocabulary

    def __len__(self) -> int:
        return len(self._groups)

    def __getitem__(self, index: Any) -> Any:
        return genre_batch(self._groups[index], self._vocabulary)
