"""Entropy-SkipGram, trained on counted pairs.

A pair's score is sigmoid(β) · (context · centre), where β is the weight of the relation that joins the two
characters, or 0. That depends only on the two characters and β, so equal pairs are counted once and then
weighted. word2vec's shrinking window, thinning and negative samples enter by their expected values.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

BOUNDARY = -1  # between sentences in a stream of ids


class Link(NamedTuple):
    """Two positions of the stream that a kept relation joins, and the weight of that relation."""

    first: int
    second: int
    beta: float


class Pairs(NamedTuple):
    centre: Tensor
    context: Tensor
    beta: Tensor
    weight: Tensor  # how many times the pair is expected in an epoch


def count_pairs(stream: NDArray[np.int64], links: Sequence[Link], size: int, window: int, subsample: float) -> Pairs:
    """Count the pairs of a stream of ids below `size`, in both directions. Linked pairs count at any distance."""
    sentence = np.cumsum(stream == BOUNDARY, dtype=np.int32)
    first, second = np.sort(np.array([link[:2] for link in links], np.int64).reshape(-1, 2), axis=1).T
    plain = np.zeros(size * size)
    for distance in range(1, window + 1):
        left, right = stream[:-distance], stream[distance:]
        counted = (sentence[:-distance] == sentence[distance:]) & (left != BOUNDARY)
        counted[first[second - first == distance]] = False
        plain += np.bincount((left * size + right)[counted], minlength=size * size) * (1 - (distance - 1) / window)

    betas, kinds = np.unique([0.0, *(link.beta for link in links)], return_inverse=True)
    linked, times = np.unique((kinds[1:] * size + stream[first]) * size + stream[second], return_counts=True)
    unlinked = plain.nonzero()[0]
    kind, left, right = np.unravel_index(np.concatenate([unlinked, linked]), (len(betas), size, size))

    kept = kept_shares(np.bincount(stream[stream != BOUNDARY], minlength=size), subsample)
    weight = np.concatenate([plain[unlinked], times]) * kept[left] * kept[right]
    return Pairs(
        torch.from_numpy(np.concatenate([left, right])),
        torch.from_numpy(np.concatenate([right, left])),
        torch.from_numpy(np.tile(betas[kind], 2)).float(),
        torch.from_numpy(np.tile(weight, 2)).float(),
    )


def kept_shares(frequencies: NDArray[np.int64], subsample: float) -> NDArray[np.float64]:
    """The share of each character's occurrences that word2vec's thinning keeps."""
    return np.sqrt(subsample / np.maximum(frequencies / frequencies.sum(), subsample))


class WordVectors(nn.Module):
    """`centre` is the table that the translator takes."""

    noise: Tensor

    def __init__(self, frequencies: Tensor, dimensions: int, negatives: int) -> None:
        super().__init__()
        self.centre = nn.Parameter(torch.randn(len(frequencies), dimensions) * 0.05)
        self.context = nn.Parameter(torch.randn(len(frequencies), dimensions) * 0.05)
        smoothed = frequencies.float() ** 0.75
        self.register_buffer("noise", negatives * smoothed / smoothed.sum())  # expected draws per pair


class EntropySkipGram(WordVectors):
    def forward(self, pairs: Pairs) -> Tensor:
        """The negative-sampling loss, summed over the pairs."""
        centres, row = pairs.centre.unique(return_inverse=True)
        products = (self.centre[centres] @ self.context.T).float()  # [centres, vocabulary]
        scores = torch.sigmoid(pairs.beta) * products.flatten().gather(0, row * len(self.context) + pairs.context)
        # No relation joins a centre to a noise character, and sigmoid(0) is 1/2.
        noise_loss = (functional.softplus(products / 2) * self.noise).sum(dim=1)  # [centres]
        return (pairs.weight * (functional.softplus(-scores) + noise_loss[row])).sum()
