"""Continuous bag of words, which the paper compares with its skip-gram: the neighbours predict a character."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from .skipgram import BOUNDARY, WordVectors, kept_shares

_BATCH_POSITIONS = 40_000
_NOISE_DRAWS = 64  # shared by a batch, and weighted to stand for each position's own negatives


def stretches(stream: NDArray[np.int64]) -> list[Tensor]:
    """Cut a stream of ids into batches, between sentences."""
    starts = np.flatnonzero(stream == BOUNDARY)
    _, firsts = np.unique(starts // _BATCH_POSITIONS, return_index=True)
    return [torch.from_numpy(part) for part in np.split(stream, starts[firsts[1:]])]


class Cbow(WordVectors):
    """The shrinking window and the thinning enter by their expected values, as in the skip-gram."""

    kept: Tensor

    def __init__(self, frequencies: Tensor, dimensions: int, negatives: int, window: int, subsample: float) -> None:
        super().__init__(frequencies, dimensions, negatives)
        self.window = window
        self.register_buffer("kept", torch.from_numpy(kept_shares(frequencies.numpy(), subsample)).float())

    def forward(self, stretch: Tensor) -> Tensor:
        """The mean negative-sampling loss."""
        real, ids = stretch != BOUNDARY, stretch.clamp_min(0)
        offsets = torch.arange(-self.window, self.window + 1, device=ids.device)
        places = torch.arange(len(ids), device=ids.device)[:, None] + offsets
        places = places.where((places >= 0) & (places < len(ids)), 0)  # a stretch starts with a boundary
        sentence, kept = (~real).cumsum(0), self.kept[ids] * real
        nearness = (1 - (offsets.abs() - 1) / self.window) * (offsets != 0)
        weights = nearness * kept[places] * (sentence[places] == sentence[:, None])
        shares = functional.normalize(weights, p=1)
        around = functional.embedding_bag(ids[places], self.centre, per_sample_weights=shares, mode="sum")
        rivals = self.context[torch.multinomial(self.noise, _NOISE_DRAWS, replacement=True)]
        missed = functional.softplus(-(around * self.context[ids]).sum(dim=1))
        mistaken = functional.softplus((around @ rivals.T).float()).mean(dim=1) * self.noise.sum()
        return (kept * (missed + mistaken)).sum() / kept.sum()
