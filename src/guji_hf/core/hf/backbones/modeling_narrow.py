"""The narrow backbone: a pre-norm encoder and decoder in the style of Marian, trained from nothing.

The first layer of each stack sees Marian's sinusoidal positions, by which the decoder keeps its place
in the source. The later layers add rotary positions, which make neighbours easy to find.
"""

from typing import Any

import torch
from torch import Tensor, nn

from ...decode.positions import angles, sinusoids
from ..configuration_translator import GujiTranslatorConfig
from .modeling_embedding import EntropySkipBertEmbedding, TokenEncoder
from .modeling_layers import Layer, States, additive_mask, causal_mask, keep


class Stack(nn.Module):
    def __init__(self, config: GujiTranslatorConfig, depth: int, reads_source: bool) -> None:
        super().__init__()
        self.config = config
        self.layers: Any = nn.ModuleList(Layer(config, reads_source) for _ in range(depth))
        self.norm = nn.LayerNorm(config.hidden_size, config.layer_norm_eps)
        self.dropout = nn.Dropout(config.dropout)

    def _place(self, vectors: Tensor, start: int) -> tuple[Tensor, Tensor]:
        """Return the vectors with their positions added, and the rotary turns of those positions."""
        size, base, span = self.config.hidden_size, self.config.position_base, (start, start + vectors.shape[1])
        waves = torch.from_numpy(sinusoids(*span, size, base)).to(vectors)
        turns = torch.from_numpy(angles(*span, size // self.config.num_attention_heads, base)).to(vectors.device)
        return self.dropout(vectors * size**0.5 + waves), torch.polar(torch.ones_like(turns), turns)[:, None]


class SourceStack(Stack):
    def __init__(self, config: GujiTranslatorConfig) -> None:
        super().__init__(config, config.encoder_layers, reads_source=False)

    def read(self, vectors: Tensor, source_mask: Tensor, kept: States = None) -> Tensor:
        hidden, turns = self._place(vectors, 0)
        mask = additive_mask(source_mask[:, None, None], hidden)
        for number, layer in enumerate(self.layers):
            keep(kept, hidden)
            own, feed_forward = layer.self_attention, layer.feed_forward
            hidden = hidden + self.dropout(own(own.norm(hidden), turns if number else None, mask))
            hidden = hidden + self.dropout(feed_forward(feed_forward.norm(hidden)))
        keep(kept, hidden := self.norm(hidden))
        return hidden


class NarrowEncoder(SourceStack, TokenEncoder):
    def __init__(self, config: GujiTranslatorConfig) -> None:
        super().__init__(config)
        self.embedding = EntropySkipBertEmbedding(config)


class NarrowDecoder(Stack):
    def __init__(self, config: GujiTranslatorConfig) -> None:
        super().__init__(config, config.decoder_layers, reads_source=True)

    def forward(
        self, vectors: Tensor, memory: Tensor, source_mask: Tensor, cache: Any, _encoder: nn.Module, kept: States
    ) -> tuple[Tensor, tuple[Tensor, ...]]:
        past = 0 if cache is None else cache.get_seq_length()
        hidden, turns = self._place(vectors, past)
        causal, mask = causal_mask(hidden, past), additive_mask(source_mask[:, None, None], hidden)
        attentions = []
        for number, layer in enumerate(self.layers):
            keep(kept, hidden)
            own, cross, feed_forward = layer.self_attention, layer.cross_attention, layer.feed_forward
            hidden = hidden + self.dropout(own(own.norm(hidden), turns if number else None, causal, cache, number))
            read, attention = cross(cross.norm(hidden), memory, mask, cache, number)
            hidden = hidden + self.dropout(read)
            hidden = hidden + self.dropout(feed_forward(feed_forward.norm(hidden)))
            attentions.append(attention)
        keep(kept, hidden := self.norm(hidden))
        return hidden, tuple(attentions)
