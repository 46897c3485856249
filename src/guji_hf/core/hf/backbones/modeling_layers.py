"""The blocks of both backbones. Each holds a LayerNorm, which its stack applies before or after it.

Shapes: B sentences, S source tokens, T target tokens, D hidden size, H heads.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..configuration_translator import GujiTranslatorConfig

States = list[Tensor] | None  # a list that is to get a stack's input and each layer's output


def keep(kept: States, hidden: Tensor) -> None:
    if kept is not None:
        kept.append(hidden)


def additive_mask(allowed: Tensor, like: Tensor) -> Tensor:
    return like.new_zeros(allowed.shape).masked_fill_(~allowed.bool(), -1e4)


def causal_mask(hidden: Tensor, past: int) -> Tensor:
    """[T, past + T], for states [B, T, D] that follow `past` cached ones."""
    length = hidden.shape[1]
    return additive_mask(hidden.new_ones(length, past + length).tril(past), hidden)


def _rotate(heads: Tensor, turns: Tensor | None) -> Tensor:
    """Turn each pair of neighbouring features of [B, T, H, D/H] by `turns`, [T, 1, D/2H]."""
    if turns is None:
        return heads
    pairs = torch.view_as_complex(heads.float().unflatten(-1, (-1, 2)))
    return torch.view_as_real(pairs * turns).flatten(-2).to(heads.dtype)


class Attention(nn.Module):
    def __init__(self, config: GujiTranslatorConfig) -> None:
        super().__init__()
        self.heads = config.num_attention_heads
        self.norm = nn.LayerNorm(config.hidden_size, config.layer_norm_eps)
        self.query, self.key, self.value, self.output = (
            nn.Linear(config.hidden_size, config.hidden_size, bias=config.backbone == "bert") for _ in range(4)
        )

    def _split(self, hidden: Tensor) -> Tensor:
        return hidden.unflatten(-1, (self.heads, -1))  # [B, T, H, D/H]

    def _join(self, heads: Tensor) -> Tensor:
        return self.output(heads.transpose(1, 2).flatten(2))  # from [B, H, T, D/H]


def _for_products(hidden: Tensor) -> Tensor:
    """Autocast would convert the states again for each layer that reads them."""
    device = hidden.device.type
    return hidden.to(torch.get_autocast_dtype(device)) if torch.is_autocast_enabled(device) else hidden


def _attention_weights(query: Tensor, key: Tensor, mask: Tensor) -> Tensor:
    return ((query * query.shape[-1] ** -0.5) @ key.mT + mask).softmax(dim=-1)  # [B, H, T, S]


class SelfAttention(Attention):
    def forward(self, hidden: Tensor, turns: Tensor | None, mask: Tensor, cache: Any = None, layer: int = 0) -> Tensor:
        hidden = _for_products(hidden)
        query = _rotate(self._split(self.query(hidden)), turns).transpose(1, 2)
        key = _rotate(self._split(self.key(hidden)), turns).transpose(1, 2)
        value = self._split(self.value(hidden)).transpose(1, 2)
        if cache is not None:
            key, value = cache.self_attention_cache.update(key, value, layer)
        if self.training and query.is_cpu and query.dtype == torch.bfloat16:  # where the fused kernel is half as fast
            return self._join(_attention_weights(query, key, mask).to(value.dtype) @ value)
        return self._join(functional.scaled_dot_product_attention(query, key, value, mask))


class CrossAttention(Attention):
    def forward(self, hidden: Tensor, memory: Tensor, mask: Tensor, cache: Any, layer: int) -> tuple[Tensor, Tensor]:
        if cache is not None and cache.is_updated.get(layer):
            kept = cache.cross_attention_cache.layers[layer]
            key, value = kept.keys, kept.values
        else:
            memory = _for_products(memory)
            key, value = (self._split(project(memory)).transpose(1, 2) for project in (self.key, self.value))
            if cache is not None:
                cache.cross_attention_cache.update(key, value, layer)
                cache.is_updated[layer] = True
        # The hypotheses of a beam may share one copy of their source. They then ask as if they were its T tokens.
        query = self._split(self.query(hidden).reshape(len(key), -1, hidden.shape[-1])).transpose(1, 2)
        weights = _attention_weights(query, key, mask)
        return self._join(weights.to(value.dtype) @ value).view(hidden.shape), weights


class FeedForward(nn.Module):
    def __init__(self, config: GujiTranslatorConfig) -> None:
        super().__init__()
        of_bert = config.backbone == "bert"
        self.norm = nn.LayerNorm(config.hidden_size, config.layer_norm_eps)
        self.widen = nn.Linear(config.hidden_size, config.feed_forward_size, bias=of_bert)
        self.output = nn.Linear(config.feed_forward_size, config.hidden_size, bias=of_bert)
        self.activation = functional.gelu if of_bert else functional.relu_

    def forward(self, hidden: Tensor) -> Tensor:
        return self.output(self.activation(self.widen(hidden)))


class Layer(nn.Module):
    def __init__(self, config: GujiTranslatorConfig, reads_source: bool) -> None:
        super().__init__()
        self.self_attention = SelfAttention(config)
        if reads_source:
            self.cross_attention = CrossAttention(config)
        self.feed_forward = FeedForward(config)
