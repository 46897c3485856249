"""The translator: an encoder-decoder on Entropy-SkipBERT embeddings, with a narrow backbone or a whole BERT.

Shapes: B sentences, S source tokens, T target tokens, D hidden size, H heads.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import DynamicCache, EncoderDecoderCache, GenerationMixin, PreTrainedModel
from transformers.modeling_outputs import Seq2SeqLMOutput

from ..stages.punctuation import LABELS
from ..text.vocabulary import PAD_ID, TAG_COUNT
from .backbones.modeling_embedding import EntropySkipBertEmbedding, within
from .backbones.modeling_layers import States
from .backbones.modeling_narrow import NarrowDecoder, NarrowEncoder
from .backbones.modeling_shared import SharedDecoder, SharedEncoder
from .configuration_translator import GujiTranslatorConfig

IGNORED_LABEL = -100
_CACHE = "cache" if "cache" in Seq2SeqLMOutput.__dataclass_fields__ else "past_key_values"  # its earlier name


class GujiTranslatorModel(PreTrainedModel, GenerationMixin):
    config: GujiTranslatorConfig
    config_class = GujiTranslatorConfig

    def __init__(self, config: GujiTranslatorConfig) -> None:
        super().__init__(config)
        of_bert = config.backbone == "bert"
        self.encoder: Any = (SharedEncoder if of_bert else NarrowEncoder)(config)
        self.decoder: Any = (SharedDecoder if of_bert else NarrowDecoder)(config)
        self.output_bias = nn.Parameter(torch.zeros(config.vocab_size))
        self.pause_head: Any = nn.Linear(config.hidden_size, len(LABELS)) if config.has_pause_head else None
        self.generation_config.max_length = 512
        self.post_init()

    def get_input_embeddings(self) -> EntropySkipBertEmbedding:
        return self.encoder.embedding

    def resize_token_embeddings(
        self, new_num_tokens: int | None = None, pad_to_multiple_of: int | None = None, mean_resizing: bool = True
    ) -> EntropySkipBertEmbedding:
        """A new token starts as the mean of the others, and as unlikely as the least likely."""
        multiple = pad_to_multiple_of or 1
        self.config.vocab_size = size = -(-(new_num_tokens or self.config.vocab_size) // multiple) * multiple
        self.encoder.embedding.resize(size)
        bias = self.output_bias.detach()
        self.output_bias = nn.Parameter(functional.pad(bias, (0, size - len(bias)), value=bias.min().item()))
        return self.encoder.embedding

    def write(
        self, vectors: Tensor, memory: Tensor, source_mask: Tensor, cache: Any = None, kept: States = None
    ) -> tuple[Tensor, tuple[Tensor, ...]]:
        """Run the decoder. Return its states, [B, T, D], and each layer's attention to the source, [B, H, T, S]."""
        return self.decoder(vectors, memory, source_mask, cache, self.encoder, kept)

    def pause_scores(self, source: Tensor) -> Tensor:
        """Take windows of bare characters, [B, S]; return scores for the mark after each, [B, characters, LABELS]."""
        return self.pause_head(self.encoder(source, source != PAD_ID)[0])[:, TAG_COUNT:-1]

    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        decoder_input_ids: Tensor | None = None,
        encoder_outputs: Any = None,
        cache: EncoderDecoderCache | None = None,
        labels: Tensor | None = None,
        use_cache: bool = False,
        past_key_values: EncoderDecoderCache | None = None,
        output_hidden_states: bool | None = None,
        **_: Any,
    ) -> Seq2SeqLMOutput:
        """Give `decoder_input_ids`, or `labels` padded on the right with -100."""
        wanted = self.config.output_hidden_states if output_hidden_states is None else output_hidden_states
        encoded = encoder_outputs or self.encoder(input_ids, attention_mask, output_hidden_states=wanted)
        memory, cache = encoded[0], past_key_values if cache is None else cache
        if labels is not None:
            labels = within(labels, self.config.vocab_size)
        if attention_mask is None:
            attention_mask = memory.any(dim=-1)
        if decoder_input_ids is None:
            if labels is None:
                raise ValueError("Give decoder_input_ids or labels.")
            decoder_input_ids = self.prepare_decoder_input_ids_from_labels(labels)
        if use_cache and cache is None:
            cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
        table = self.encoder.embedding.table()
        vectors = functional.embedding(within(decoder_input_ids, len(table)), table)
        hidden_states: Any = [] if wanted else None
        states, attentions = self.write(vectors, memory, attention_mask, cache, hidden_states)
        logits: Any = functional.linear(states, table, self.output_bias)
        loss: Any = None if labels is None else functional.cross_entropy(logits.flatten(0, 1), labels.flatten())
        return Seq2SeqLMOutput(
            loss=loss,
            logits=logits,
            decoder_hidden_states=hidden_states and tuple(hidden_states),
            cross_attentions=attentions,
            encoder_last_hidden_state=memory,
            encoder_hidden_states=getattr(encoded, "hidden_states", None),
            **{_CACHE: cache},
        )

    def prepare_decoder_input_ids_from_labels(self, labels: Tensor) -> Tensor:
        shifted = functional.pad(labels[:, :-1], (1, 0), value=self.config.decoder_start_token_id)
        return shifted.masked_fill(shifted == IGNORED_LABEL, self.config.pad_token_id)
