"""Fit the weights of hashed n-grams by logistic regression."""

from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

ROW = 256  # tables are stored as rows of this many weights, each row with an int8 scale of its own


class Examples(NamedTuple):
    """E examples with N n-grams in all, for M models that are fitted at once."""

    buckets: Tensor  # [N]
    owners: Tensor  # [N]: the example of each n-gram, in rising order
    wanted: Tensor  # [E]: probabilities
    shares: Tensor  # [E, M]: the weight of each example in each model
    rate: float
    scales: Tensor | float = 1.0  # [E, 1]: what the sum of each example's weights is multiplied by


def fit_ngrams(batches: Iterable[Examples], size: int, models: int, prior: float) -> Tensor:
    """Return [models, size] weights. Adagrad suits them: most n-grams are rare, and a few are in every batch.

    `prior` is its starting sum of squares, which keeps an n-gram seen once from a large weight.
    """
    weights = torch.zeros(size, models)
    squares, gradient = torch.full_like(weights, prior), torch.empty_like(weights)
    for buckets, owners, wanted, shares, rate, scales in batches:
        sums = functional.embedding_bag(
            buckets, weights, torch.searchsorted(owners, torch.arange(len(wanted))), mode="sum"
        )
        errors = ((sums * scales).sigmoid() - wanted[:, None]) * shares * scales
        gradient.zero_().index_add_(0, buckets, errors[owners])
        weights.addcdiv_(gradient, squares.addcmul_(gradient, gradient).sqrt(), value=-rate)
    return weights.T.contiguous()
