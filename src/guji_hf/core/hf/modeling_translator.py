"""The translator: an encoder-decoder on Entropy-SkipBERT embeddings, with a narrow backbone or a whole BERT.

Shapes: B sentences, S source tokens, T target tokens, D hidden size, H heads.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import DynamicCache, EncoderDecoderCache, GenerationMixin, PreTrainedModel
from transformers.modeling_outputs import Seq2SeqLMOutput

from .backbones.modeling_embedding import EntropySkipBertEmbedding
from .backbones.modeling_narrow import NarrowDecoder, NarrowEncoder
from .backbones.modeling_shared import SharedDecoder, SharedEncoder
from .configuration_translator import GujiTranslatorConfig

IGNORED_LABEL = -100


class GujiTranslatorModel(PreTrainedModel, GenerationMixin):
    config: GujiTranslatorConfig
    config_class = GujiTranslatorConfig

    def __init__(self, config: GujiTranslatorConfig) -> None:
        super().__init__(config)
        of_bert = config.backbone == "bert"
        self.encoder: Any = (SharedEncoder if of_bert else NarrowEncoder)(config)
        self.decoder: Any = (SharedDecoder if of_bert else NarrowDecoder)(config)
        self.output_bias = nn.Parameter(torch.zeros(config.vocab_size))
        self.generation_config.max_length = 512
        self.post_init()

    def get_input_embeddings(self) -> EntropySkipBertEmbedding:
        return self.encoder.embedding

    def write(
        self, vectors: Tensor, memory: Tensor, source_mask: Tensor, cache: Any = None
    ) -> tuple[Tensor, tuple[Tensor, ...]]:
        """Run the decoder. Return its states, [B, T, D], and each layer's attention to the source, [B, H, T, S]."""
        return self.decoder(vectors, memory, source_mask, cache, self.encoder)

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
        states, attentions = self.write(functional.embedding(decoder_input_ids, table), memory, attention_mask, cache)
        logits: Any = functional.linear(states, table, self.output_bias)
        loss: Any = None if labels is None else functional.cross_entropy(logits.flatten(0, 1), labels.flatten())
        return Seq2SeqLMOutput(
            loss=loss, logits=logits, cache=cache, cross_attentions=attentions, encoder_last_hidden_state=memory
        )

    def prepare_decoder_input_ids_from_labels(self, labels: Tensor) -> Tensor:
        shifted = functional.pad(labels[:, :-1], (1, 0), value=self.config.decoder_start_token_id)
        return shifted.masked_fill(shifted == IGNORED_LABEL, self.config.pad_token_id)
