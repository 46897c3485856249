"""The translator: a pre-norm encoder-decoder in the style of Marian, on Entropy-SkipBERT embeddings.

The first layer of each stack sees Marian's sinusoidal positions, by which the decoder keeps its place
in the source. The later layers add rotary positions, which make neighbours easy to find.

Shapes: B sentences, S source tokens, T target tokens, D hidden size, H heads, V vocabulary.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import DynamicCache, EncoderDecoderCache, GenerationMixin, PreTrainedModel
from transformers.modeling_outputs import BaseModelOutput, Seq2SeqLMOutput

from .configuration_translator import GujiTranslatorConfig
from .fusion import FUSIONS
from .positions import angles, sinusoids

IGNORED_LABEL = -100


class EntropySkipBertEmbedding(nn.Module):
    """projection(skip-gram ‖ BERT) + a learned row. It serves the source, the target and the output layer."""

    skipgram: Tensor
    bert: Tensor

    def __init__(self, config: GujiTranslatorConfig) -> None:
        super().__init__()
        # Buffers, not parameters: `from_pretrained` would unfreeze those.
        self.register_buffer("skipgram", torch.zeros(config.vocab_size, config.skipgram_size))
        self.register_buffer("bert", torch.zeros(config.vocab_size, config.bert_size))
        self.projection = nn.Linear(config.skipgram_size + config.bert_size, config.hidden_size, bias=False)
        self.learned = nn.Embedding(config.vocab_size, config.hidden_size)
        self.fusion = None if config.fusion == "concatenation" else FUSIONS[config.fusion](config.hidden_size)
        self._folded: tuple[object, Tensor] | None = None

    def forward(self, ids: Tensor) -> Tensor:
        vectors = [self.skipgram[ids], self.bert[ids]]
        if self.fusion is None:
            return self.projection(torch.cat(vectors, dim=-1)) + self.learned(ids)
        projections = self.projection.weight.split([vector.shape[-1] for vector in vectors], dim=1)
        return self.fusion(torch.stack(list(map(functional.linear, vectors, projections)), dim=-2)) + self.learned(ids)

    def table(self) -> Tensor:
        """Every token's vector, [V, D]. Decoding asks at each step, so it is kept until a weight changes."""
        everything = torch.arange(len(self.bert), device=self.bert.device)
        if self.training or torch.is_grad_enabled():
            self._folded = None
            return self(everything)
        state = [(weight.data_ptr(), weight._version) for weight in (*self.parameters(), *self.buffers())]
        if self._folded is None or self._folded[0] != state:
            self._folded = state, self(everything)
        return self._folded[1]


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
            nn.Linear(config.hidden_size, config.hidden_size, bias=False) for _ in range(4)
        )

    def _split(self, hidden: Tensor) -> Tensor:
        return hidden.unflatten(-1, (self.heads, -1))  # [B, T, H, D/H]

    def _attend(self, query: Tensor, key: Tensor, value: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Take [B, H, length, D/H] each; return the output and the weights, [B, H, T, S]."""
        weights = ((query * query.shape[-1] ** -0.5) @ key.mT + mask).softmax(dim=-1)
        return self.output((weights.to(value.dtype) @ value).transpose(1, 2).flatten(2)), weights


class SelfAttention(Attention):
    def forward(self, hidden: Tensor, turns: Tensor | None, mask: Tensor, cache: Any = None, layer: int = 0) -> Tensor:
        hidden = self.norm(hidden)
        query = _rotate(self._split(self.query(hidden)), turns).transpose(1, 2)
        key = _rotate(self._split(self.key(hidden)), turns).transpose(1, 2)
        value = self._split(self.value(hidden)).transpose(1, 2)
        if cache is not None:
            key, value = cache.self_attention_cache.update(key, value, layer)
        return self._attend(query, key, value, mask)[0]


class CrossAttention(Attention):
    def forward(self, hidden: Tensor, memory: Tensor, mask: Tensor, cache: Any, layer: int) -> tuple[Tensor, Tensor]:
        if cache is not None and cache.is_updated.get(layer):
            kept = cache.cross_attention_cache.layers[layer]
            key, value = kept.keys, kept.values
        else:
            key, value = (self._split(project(memory)).transpose(1, 2) for project in (self.key, self.value))
            if cache is not None:
                cache.cross_attention_cache.update(key, value, layer)
                cache.is_updated[layer] = True
        return self._attend(self._split(self.query(self.norm(hidden))).transpose(1, 2), key, value, mask)


class FeedForward(nn.Module):
    def __init__(self, config: GujiTranslatorConfig) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(config.hidden_size, config.layer_norm_eps)
        self.widen = nn.Linear(config.hidden_size, config.feed_forward_size, bias=False)
        self.output = nn.Linear(config.feed_forward_size, config.hidden_size, bias=False)

    def forward(self, hidden: Tensor) -> Tensor:
        return self.output(self.widen(self.norm(hidden)).relu_())


class Layer(nn.Module):
    def __init__(self, config: GujiTranslatorConfig, reads_source: bool) -> None:
        super().__init__()
        self.self_attention = SelfAttention(config)
        if reads_source:
            self.cross_attention = CrossAttention(config)
        self.feed_forward = FeedForward(config)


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


def _additive(allowed: Tensor, like: Tensor) -> Tensor:
    return like.new_zeros(allowed.shape).masked_fill_(~allowed.bool(), -1e4)


class SourceStack(Stack):
    def __init__(self, config: GujiTranslatorConfig) -> None:
        super().__init__(config, config.encoder_layers, reads_source=False)

    def read(self, vectors: Tensor, source_mask: Tensor) -> Tensor:
        hidden, turns = self._place(vectors, 0)
        mask = _additive(source_mask[:, None, None], hidden)
        for number, layer in enumerate(self.layers):
            hidden = hidden + self.dropout(layer.self_attention(hidden, turns if number else None, mask))
            hidden = hidden + self.dropout(layer.feed_forward(hidden))
        return self.norm(hidden)


class Encoder(SourceStack):
    """It owns the embedding because `generate` calls it alone, with ids."""

    main_input_name = "input_ids"

    def __init__(self, config: GujiTranslatorConfig) -> None:
        super().__init__(config)
        self.embedding = EntropySkipBertEmbedding(config)

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None = None, **_: Any) -> BaseModelOutput:
        mask = input_ids != self.config.pad_token_id if attention_mask is None else attention_mask
        memory: Any = self.read(functional.embedding(input_ids, self.embedding.table()), mask)
        # Zeros mark the padding for a decoder that is given no mask.
        return BaseModelOutput(last_hidden_state=memory * mask[..., None])


class Decoder(Stack):
    def __init__(self, config: GujiTranslatorConfig) -> None:
        super().__init__(config, config.decoder_layers, reads_source=True)

    def forward(
        self, vectors: Tensor, memory: Tensor, source_mask: Tensor, cache: Any = None
    ) -> tuple[Tensor, tuple[Tensor, ...]]:
        """Return the states, [B, T, D], and each layer's attention to the source, [B, H, T, S]."""
        past, length = 0 if cache is None else cache.get_seq_length(), vectors.shape[1]
        hidden, turns = self._place(vectors, past)
        causal = _additive(hidden.new_ones(length, past + length).tril(past), hidden)
        mask = _additive(source_mask[:, None, None], hidden)
        attentions = []
        for number, layer in enumerate(self.layers):
            hidden = hidden + self.dropout(
                layer.self_attention(hidden, turns if number else None, causal, cache, number)
            )
            read, attention = layer.cross_attention(hidden, memory, mask, cache, number)
            hidden = hidden + self.dropout(read)
            hidden = hidden + self.dropout(layer.feed_forward(hidden))
            attentions.append(attention)
        return self.norm(hidden), tuple(attentions)


class GujiTranslatorModel(PreTrainedModel, GenerationMixin):
    config: GujiTranslatorConfig
    config_class = GujiTranslatorConfig

    def __init__(self, config: GujiTranslatorConfig) -> None:
        super().__init__(config)
        self.encoder = Encoder(config)
        self.decoder = Decoder(config)
        self.output_bias = nn.Parameter(torch.zeros(config.vocab_size))
        self.generation_config.max_length = 512
        self.post_init()

    def get_input_embeddings(self) -> EntropySkipBertEmbedding:
        return self.encoder.embedding

    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        decoder_input_ids: Tensor | None = None,
        encoder_outputs: Any = None,
        cache: EncoderDecoderCache | None = None,
        labels: Tensor | None = None,
        use_cache: bool = False,
        **_: Any,
    ) -> Seq2SeqLMOutput:
        """Give `decoder_input_ids`, or `labels` padded on the right with -100."""
        memory = (encoder_outputs or self.encoder(input_ids, attention_mask))[0]
        if attention_mask is None:
            attention_mask = memory.any(dim=-1)
        if decoder_input_ids is None:
            if labels is None:
                raise ValueError("Give decoder_input_ids or labels.")
            decoder_input_ids = self.prepare_decoder_input_ids_from_labels(labels)
        if use_cache and cache is None:
            cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
        table = self.encoder.embedding.table()
        states, attentions = self.decoder(functional.embedding(decoder_input_ids, table), memory, attention_mask, cache)
        logits: Any = functional.linear(states, table, self.output_bias)
        loss: Any = None if labels is None else functional.cross_entropy(logits.flatten(0, 1), labels.flatten())
        return Seq2SeqLMOutput(
            loss=loss, logits=logits, cache=cache, cross_attentions=attentions, encoder_last_hidden_state=memory
        )

    def prepare_decoder_input_ids_from_labels(self, labels: Tensor) -> Tensor:
        shifted = functional.pad(labels[:, :-1], (1, 0), value=self.config.decoder_start_token_id)
        return shifted.masked_fill(shifted == IGNORED_LABEL, self.config.pad_token_id)
