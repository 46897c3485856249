"""The classifier's batches: as many sentences of one genre as of the other."""

import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ...core.hf.modeling_classifier import token_heads
from ...core.text.vocabulary import Vocabulary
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
