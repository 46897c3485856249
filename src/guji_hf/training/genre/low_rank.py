"""Trained changes of low rank to a frozen BERT. `engines.classifier` adds them to its weights on loading."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ...core.hf.modeling_classifier import GujiClassifierModel

_FIRST_SIZE = 2.0  # of `down`. With `up` at zero, it sets how fast a change grows at a given learning rate.


class Change(nn.Module):
    """Adds `up.T @ down` to a linear layer's weight. Both have long rows, since each stored row has a scale."""

    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__()
        bound = _FIRST_SIZE / layer.in_features**0.5
        self.down = nn.Parameter(torch.empty(rank, layer.in_features).uniform_(-bound, bound))
        self.up = nn.Parameter(torch.zeros(rank, layer.out_features))

    def forward(self, states: Tensor) -> Tensor:
        return functional.linear(states, self.down) @ self.up


def add_changes(model: GujiClassifierModel, rank: int) -> None:
    """Freeze the BERT, and give each of its linear layers a `change` that starts as none."""
    model.bert.requires_grad_(False)
    for layer in [module for module in model.bert.modules() if isinstance(module, nn.Linear)]:
        layer.change = Change(layer, rank)
        layer.register_forward_hook(lambda own, inputs, output: output + own.change(*inputs))
