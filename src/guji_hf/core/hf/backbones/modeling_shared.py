"""The BERT backbone: one post-norm stack of BERT's layers, which both reads the source and writes the target.

The decoder runs some or all of the encoder's layers under a causal mask, and adds its own cross-attention to each.
"""

from typing import Any

import torch
from torch import Tensor, nn

from ..configuration_translator import GujiTranslatorConfig
from .modeling_embedding import EntropySkipBertEmbedding, TokenEncoder
from .modeling_layers import CrossAttention, Layer, States, additive_mask, causal_mask, keep


class Positions(nn.Module):
    """One side's learned positions, and the LayerNorm of its embeddings."""

    def __init__(self, config: GujiTranslatorConfig) -> None:
        super().__init__()
        self.table = nn.Embedding(config.learned_positions, config.hidden_size)
        self.norm = nn.LayerNorm(config.hidden_size, config.layer_norm_eps)

    def forward(self, vectors: Tensor, start: int) -> Tensor:
        places = torch.arange(start, start + vectors.shape[1], device=vectors.device)
        # Only a loop gets past the last row.
        return self.norm(vectors + self.table(places.clamp_max(self.table.num_embeddings - 1)))


class SharedEncoder(TokenEncoder):
    def __init__(self, config: GujiTranslatorConfig) -> None:
        super().__init__()
        self.embedding = EntropySkipBertEmbedding(config)
        self.positions = Positions(config)
        self.layers: Any = nn.ModuleList(Layer(config, reads_source=False) for _ in range(config.encoder_layers))
        self.dropout = nn.Dropout(config.dropout)

    def read(self, vectors: Tensor, source_mask: Tensor, kept: States = None) -> Tensor:
        hidden = self.dropout(self.positions(vectors, 0))
        mask = additive_mask(source_mask[:, None, None], hidden)
        for layer in self.layers:
            keep(kept, hidden)
            hidden = layer.self_attention.norm(hidden + self.dropout(layer.self_attention(hidden, None, mask)))
            hidden = layer.feed_forward.norm(hidden + self.dropout(layer.feed_forward(hidden)))
        keep(kept, hidden)
        return hidden


class SharedDecoder(nn.Module):
    def __init__(self, config: GujiTranslatorConfig) -> None:
        super().__init__()
        self.shared_layers = config.shared_layers or []
        self.positions = Positions(config)
        self.cross_attentions: Any = nn.ModuleList(CrossAttention(config) for _ in self.shared_layers)
        self.output_map = nn.Linear(config.hidden_size, config.hidden_size)
        self.dropout = nn.Dropout(config.dropout)

    def forward(
        self, vectors: Tensor, memory: Tensor, source_mask: Tensor, cache: Any, encoder: SharedEncoder, kept: States
    ) -> tuple[Tensor, tuple[Tensor, ...]]:
        past = 0 if cache is None else cache.get_seq_length()
        hidden = self.dropout(self.positions(vectors, past))
        causal, mask = causal_mask(hidden, past), additive_mask(source_mask[:, None, None], hidden)
        attentions = []
        for number, (shared, cross) in enumerate(zip(self.shared_layers, self.cross_attentions, strict=True)):
            keep(kept, hidden)
            own, feed_forward = encoder.layers[shared].self_attention, encoder.layers[shared].feed_forward
            hidden = cross.norm(hidden + self.dropout(own(hidden, None, causal, cache, number)))
            read, attention = cross(hidden, memory, mask, cache, number)
            hidden = own.norm(hidden + self.dropout(read))
            hidden = feed_forward.norm(hidden + self.dropout(feed_forward(hidden)))
            attentions.append(attention)
        keep(kept, hidden)
        return self.output_map(hidden), tuple(attentions)
