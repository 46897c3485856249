"""The punctuator: an encoder like the translator's, which names the mark after each character."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ..decode.engine import by_length
from ..stages.pause_hints import HINT_LEVELS, pause_hints
from ..stages.punctuation import LABELS
from ..text.vocabulary import PAD_ID, TAG_COUNT, Vocabulary
from .backbones.modeling_narrow import SourceStack
from .configuration_translator import GujiTranslatorConfig

_BATCH_WINDOWS = 32


class Punctuator(nn.Module):
    ngrams: Tensor

    def __init__(self, config: GujiTranslatorConfig, ngrams_shape: Sequence[int]) -> None:
        super().__init__()
        self.embedding = nn.Embedding(config.vocab_size, config.hidden_size)
        self.encoder = SourceStack(config)
        self.head = nn.Linear(config.hidden_size, len(LABELS))
        self.hints = nn.Embedding(HINT_LEVELS, config.hidden_size)
        self.register_buffer("ngrams", torch.zeros(*ngrams_shape))

    def scores(self, source: Tensor, hints: Tensor) -> Tensor:
        """Take [windows, tokens] each; return scores, [windows, characters, LABELS]."""
        states = self.encoder.read(self.embedding(source) + self.hints(hints), source != PAD_ID)
        return self.head(states)[:, TAG_COUNT:-1]

    @torch.no_grad()
    def chances(self, vocabulary: Vocabulary, windows: Sequence[str]) -> list[NDArray[np.float32]]:
        ngrams = self.ngrams.float().cpu().numpy().ravel()

        def read(batch: list[str]) -> NDArray[np.float32]:
            inputs = [vocabulary.encode_source(window, "auto", 0) for window in batch], pause_hints(ngrams, batch)
            scores = self.scores(*(torch.tensor(ids, device=self.ngrams.device) for ids in inputs))
            return scores.float().softmax(dim=-1).cpu().numpy()

        return by_length(windows, _BATCH_WINDOWS, read)
