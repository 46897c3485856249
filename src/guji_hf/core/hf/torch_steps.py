"""The decoder, one token at a time, with a cache that changes in place.

Shapes: B sentences, R rows (a sentence's hypotheses lie together), S source tokens, H heads, V vocabulary.
"""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from ..text.vocabulary import END_ID, NEVER_WRITTEN
from .modeling_translator import GujiTranslatorModel

_SPARE_STEPS = 16


@dataclass
class _Layer:
    keys: Tensor  # [rows, H, room, features]
    values: Tensor
    length: int


class _Store:
    """The keys and values of one kind of attention. `DynamicCache` would copy them all twice at each step."""

    def __init__(self) -> None:
        self.layers: dict[int, _Layer] = {}

    def update(self, keys: Tensor, values: Tensor, number: int) -> tuple[Tensor, Tensor]:
        if number not in self.layers:
            self.layers[number] = _Layer(keys.contiguous(), values.contiguous(), keys.shape[2])
            return keys, values
        layer = self.layers[number]
        if layer.length == layer.keys.shape[2]:
            layer.keys, layer.values = (
                functional.pad(own, (0, 0, 0, _SPARE_STEPS)) for own in (layer.keys, layer.values)
            )
        layer.keys[:, :, layer.length], layer.values[:, :, layer.length] = keys[:, :, 0], values[:, :, 0]
        layer.length += 1
        return layer.keys[:, :, : layer.length], layer.values[:, :, : layer.length]

    def select(self, rows: Tensor) -> None:
        """Only the rows that change their place are copied."""
        (places,) = (rows != torch.arange(len(rows), device=rows.device)).nonzero(as_tuple=True)
        moved = rows[places]
        for layer in self.layers.values():
            for own in (layer.keys, layer.values) if len(places) else ():
                own[:, :, : layer.length].index_copy_(0, places, own[:, :, : layer.length].index_select(0, moved))
            layer.keys, layer.values = layer.keys[: len(rows)], layer.values[: len(rows)]


class _Cache:
    """As much of `EncoderDecoderCache` as the backbones use."""

    def __init__(self) -> None:
        self.self_attention_cache, self.cross_attention_cache = _Store(), _Store()
        self.is_updated: dict[int, bool] = {}
        self.length = 0

    def get_seq_length(self) -> int:
        return self.length


class Steps:
    """One batch as it is being written. A sentence leaves when it ends."""

    def __init__(self, model: GujiTranslatorModel, memory: Tensor, mask: Tensor, limits: Tensor) -> None:
        """Take the encoder's states, their mask, and the longest output of each source."""
        self._model, self._memory, self._mask, self._limits = model, memory, mask, limits
        self._table, self._cache = model.encoder.embedding.table(), _Cache()
        self._least_limit = int(limits.min())
        self._never = torch.tensor(NEVER_WRITTEN, device=limits.device)
        self.sentences = torch.arange(len(limits), device=limits.device)  # the numbers of those still going

    def read(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        """Take each row's last token, [R]. Return the logits, [R, V], and the aligning head's attention, [R, S]."""
        vectors = functional.embedding(tokens[:, None], self._table)
        states, attentions = self._model.write(vectors, self._memory, self._mask, self._cache)
        self._cache.length += 1
        logits = functional.linear(states[:, 0], self._table, self._model.output_bias)
        return logits, attentions[-1][:, 0].flatten(0, 1)

    def allowed(self, scores: Tensor) -> Tensor:
        """Rule out tokens in `scores`, [R, V]. Each source has its own limit, whatever shares its batch."""
        if self._least_limit < self._cache.length:
            at_limit = self._limits[self.sentences] < self._cache.length
            scores.unflatten(0, (len(at_limit), -1))[at_limit, :, END_ID + 1 :] = -torch.inf
        return scores.index_fill_(1, self._never, -torch.inf)

    def go_on(self, going: Tensor, parents: Tensor | None = None) -> Tensor:
        """Keep the sentences that are `going`, [B], and return their former places, in their new order.

        In a beam search, `parents`, [B, beam], has the row that each new hypothesis continues.
        """
        count = int(going.sum())
        kept = torch.arange(count, device=going.device)
        if count < len(going):
            kept[~going[:count]] = count + going[count:].nonzero()[:, 0]  # the last fill the gaps, so few move
            self.sentences, self._mask = self.sentences[kept], self._mask[kept]
            self._cache.cross_attention_cache.select(kept)
        if parents is not None or count < len(going):
            self._cache.self_attention_cache.select(kept if parents is None else parents[kept].flatten())
        return kept
