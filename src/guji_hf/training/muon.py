"""Muon, in a precision that suits the processor.

`torch.optim.Muon` always orthogonalises in bf16. Without bf16 instructions that takes several times
as long as the rest of a training step.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM = 0.95
_ADAM_RMS = 0.2  # the size of a typical AdamW update, so that one learning rate serves both
# Each x -> ax + bx³ + cx⁵ is the minimax fit to 1 over the singular values that the one before leaves.
_POLYNOMIALS = [(7.221, -19.556, 13.738), (4.056, -3.466, 0.768), (3.745, -3.096, 0.679), (2.536, -1.816, 0.41)]


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], lr: float, weight_decay: float, dtype: torch.dtype) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay})
        self.dtype = dtype

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            by_shape = defaultdict(list)
            for matrix in group["params"]:
                by_shape[matrix.shape].append(matrix)
            for shape, matrices in by_shape.items():
                updates = orthogonalise(torch.stack([self._nesterov(matrix) for matrix in matrices]).to(self.dtype))
                for matrix, update in zip(matrices, updates, strict=True):
                    matrix.mul_(1 - group["lr"] * group["weight_decay"])
                    matrix.add_(update, alpha=-group["lr"] * _ADAM_RMS * max(shape) ** 0.5)

    def _nesterov(self, matrix: Any) -> Tensor:
        state = self.state[matrix]
        if not state:
            state["momentum"] = torch.zeros_like(matrix)
        gradient: Tensor = matrix.grad
        return gradient.lerp(state["momentum"].lerp_(gradient, 1 - _MOMENTUM), _MOMENTUM)


def orthogonalise(matrices: Tensor) -> Tensor:
    """Newton-Schulz iteration on [count, rows, columns]: keep the singular vectors, level the values."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalise(matrices.mT).mT
    x = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp_min(1e-12)
    for a, b, c in _POLYNOMIALS:
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x
