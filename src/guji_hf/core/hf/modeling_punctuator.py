"""Name the mark after each character: with the light punctuator, or with a large translator's pause head."""

from collections.abc import Callable, Sequence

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
from .modeling_translator import GujiTranslatorModel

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

    def chances(self, vocabulary: Vocabulary, windows: Sequence[str]) -> list[NDArray[np.float32]]:
        ngrams = self.ngrams.float().cpu().numpy().ravel()

        def scores(batch: list[str]) -> Tensor:
            inputs = [vocabulary.encode_source(window, "auto", 0) for window in batch], pause_hints(ngrams, batch)
            return self.scores(*(torch.tensor(ids, device=self.ngrams.device) for ids in inputs))

        return _chances(scores, windows)


def head_chances(
    translator: GujiTranslatorModel, vocabulary: Vocabulary, windows: Sequence[str]
) -> list[NDArray[np.float32]]:
    """For each window of bare characters, the [characters, LABELS] probabilities that the pause head gives."""

    def scores(batch: list[str]) -> Tensor:
        sources = [vocabulary.encode_source(window, "auto", 0) for window in batch]
        return translator.pause_scores(torch.tensor(sources, device=translator.device))

    return _chances(scores, windows)


@torch.no_grad()
def _chances(scores: Callable[[list[str]], Tensor], windows: Sequence[str]) -> list[NDArray[np.float32]]:
    return by_length(windows, _BATCH_WINDOWS, lambda batch: scores(batch).float().softmax(dim=-1).cpu().numpy())
