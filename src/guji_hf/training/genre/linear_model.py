"""Fit a linear model of the genre to character n-grams."""

import random
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from ...core.stages.ngrams import buckets
from ...core.stages.routing import ROUTER_PATTERNS, SENTENCE_START, length_scale
from ..ngrams import ROW, Examples, fit_ngrams
from ..recipe import RouterRecipe
from .batches import Labelled

_BATCHES, _PRIOR = 200, 10.0


def fit_genre_ngrams(
    genres: Sequence[list[Labelled]], verdicts: dict[str, float], rows: int, settings: RouterRecipe, seed: int
) -> Tensor:
    """Each genre weighs the same. Where the teacher has given a verdict, it counts as much as the label."""
    sentences = [one for own in genres for one in own]
    shares = torch.tensor([len(sentences) / len(genres) / max(1, len(own)) for own in genres])
    size, rng = rows * ROW, random.Random(seed)

    def batches() -> Iterator[Examples]:
        for epoch in range(settings.epochs):
            rng.shuffle(sentences)
            for start in range(min(_BATCHES, len(sentences))):
                chosen, left = sentences[start::_BATCHES], 1 - (epoch + start / _BATCHES) / settings.epochs
                texts = [SENTENCE_START + one.text for one in chosen]
                counts = torch.tensor([len(text) * len(ROUTER_PATTERNS) for text in texts])
                yield Examples(
                    torch.from_numpy(buckets(texts, ROUTER_PATTERNS, size).astype(np.int64).ravel()),
                    torch.repeat_interleave(counts),
                    torch.tensor([(1 - one.genre + verdicts.get(one.text, 1 - one.genre)) / 2 for one in chosen]),
                    shares[[one.genre for one in chosen]][:, None],
                    settings.rate * min(1, 2 * left),
                    torch.tensor([[length_scale(len(text))] for text in texts]),
                )

    return fit_ngrams(batches(), size, 1, _PRIOR)[0].view(rows, ROW)
