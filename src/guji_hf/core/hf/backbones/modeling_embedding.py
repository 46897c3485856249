"""The translator's embedding, Entropy-SkipBERT. Shapes: V vocabulary, D hidden size."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers.modeling_outputs import BaseModelOutput

from ...text.vocabulary import PAD_ID, UNKNOWN_ID
from ..configuration_translator import GujiTranslatorConfig
from .fusion import FUSIONS


def within(ids: Tensor, size: int) -> Tensor:
    """The tokenizer spells foreign text in bytes, which a model reads as unknown until it is resized."""
    return ids.masked_fill(ids >= size, UNKNOWN_ID)


class EntropySkipBertEmbedding(nn.Module):
    """projection(skip-gram ‖ BERT). It serves the source, the target and the output layer.

    A BERT backbone goes on training the BERT table. A narrow one freezes it, and adds a learned row instead.
    """

    skipgram: Tensor
    bert: Tensor

    def __init__(self, config: GujiTranslatorConfig) -> None:
        super().__init__()
        # Buffers, not parameters: `from_pretrained` would unfreeze those.
        self.register_buffer("skipgram", torch.zeros(config.vocab_size, config.skipgram_size))
        bert = torch.zeros(config.vocab_size, config.bert_size)
        self.learned: Any = None
        if config.backbone == "bert":
            self.bert = nn.Parameter(bert)
        else:
            self.register_buffer("bert", bert)
        self.projection = nn.Linear(config.skipgram_size + config.bert_size, config.hidden_size, bias=False)
        if config.backbone != "bert":
            self.learned = nn.Embedding(config.vocab_size, config.hidden_size)
        self.fusion = None if config.fusion == "concatenation" else FUSIONS[config.fusion](config.hidden_size)
        self._folded: tuple[object, Tensor] | None = None

    def forward(self, ids: Tensor) -> Tensor:
        vectors = [self.skipgram[ids], self.bert[ids]]
        if self.fusion is None:
            fused = self.projection(torch.cat(vectors, dim=-1))
        else:
            projections = self.projection.weight.split([vector.shape[-1] for vector in vectors], dim=1)
            fused = self.fusion(torch.stack(list(map(functional.linear, vectors, projections)), dim=-2))
        return fused if self.learned is None else fused + self.learned(ids)

    @property
    def weight(self) -> Tensor:
        return self.table()

    @torch.no_grad()
    def resize(self, size: int) -> None:
        def resized(rows: Tensor) -> Tensor:
            return torch.cat([rows[:size], rows.mean(dim=0).expand(max(0, size - len(rows)), -1)])

        self.skipgram = resized(self.skipgram)
        if self.learned is None:
            self.bert = nn.Parameter(resized(self.bert))
        else:
            self.bert = resized(self.bert)
            self.learned = nn.Embedding.from_pretrained(resized(self.learned.weight), freeze=False)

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


class TokenEncoder(nn.Module):
    """Gives an encoder's `read` the embedding, because `generate` calls the encoder alone, with ids."""

    main_input_name = "input_ids"
    embedding: EntropySkipBertEmbedding
    read: Any

    def forward(
        self, input_ids: Tensor, attention_mask: Tensor | None = None, output_hidden_states: bool = False, **_: Any
    ) -> BaseModelOutput:
        mask = input_ids != PAD_ID if attention_mask is None else attention_mask
        table = self.embedding.table()
        kept: Any = [] if output_hidden_states else None
        memory = self.read(functional.embedding(within(input_ids, len(table)), table), mask, kept)
        # Zeros mark the padding for a decoder that is given no mask.
        return BaseModelOutput(last_hidden_state=memory * mask[..., None], hidden_states=kept and tuple(kept))
