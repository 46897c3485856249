"""The paper's ways of joining a token's skip-gram vector to its BERT vector, other than concatenation.

Each takes the two vectors, [..., 2, D], already projected to the model's width. Their sum is the projection of
their concatenation, and each fusion starts near that sum, so a comparison is not one of starting points.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional


class Fusion(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.scale = size**0.5  # brings the features of a unit vector to about 1
        self.weight = nn.Parameter(self.first_weight(size))

    def first_weight(self, size: int) -> Tensor:
        raise NotImplementedError


class WeightedSum(Fusion):
    def first_weight(self, size: int) -> Tensor:
        return torch.zeros(2)

    def forward(self, both: Tensor) -> Tensor:
        return 2 * self.weight.softmax(dim=0) @ both


class SelfAttentionFusion(Fusion):
    def first_weight(self, size: int) -> Tensor:
        return torch.zeros(size, size)

    def forward(self, both: Tensor) -> Tensor:
        return ((self.scale * both @ self.weight @ both.mT).softmax(dim=-1) @ both).sum(dim=-2)


class Gate(Fusion):
    def first_weight(self, size: int) -> Tensor:
        return torch.zeros(size, 2 * size)

    def forward(self, both: Tensor) -> Tensor:
        share = functional.linear(self.scale * both.flatten(-2), self.weight).sigmoid()
        return 2 * (share * both[..., 0, :] + (1 - share) * both[..., 1, :])


class Nonlinear(Fusion):
    def first_weight(self, size: int) -> Tensor:
        return torch.eye(size).repeat(1, 2) / 2

    def forward(self, both: Tensor) -> Tensor:
        return 2 * functional.linear(self.scale * both.flatten(-2), self.weight).tanh() / self.scale


class Convolution(Fusion):
    """The two vectors are its channels, and it slides along their features."""

    def first_weight(self, size: int) -> Tensor:
        return torch.tensor([0.0, 1.0, 0.0]).repeat(2, 1)

    def forward(self, both: Tensor) -> Tensor:
        return functional.conv1d(both.reshape(-1, *both.shape[-2:]), self.weight[None], padding=1).view_as(
            both[..., 0, :]
        )


FUSIONS: dict[str, type[Fusion]] = {
    "weighted-sum": WeightedSum,
    "self-attention": SelfAttentionFusion,
    "gate": Gate,
    "nonlinear": Nonlinear,
    "convolution": Convolution,
}
