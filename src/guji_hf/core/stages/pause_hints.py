"""What n-grams say about a pause after each character. The punctuator reads it beside the character."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..text.vocabulary import TAG_COUNT
from .ngrams import place_scores, runs

PATTERNS = [(), *runs(1, -2, 3), *runs(2, -2, 2), *runs(3, -1, 0), (-1, 1), (0, 2)]
HINT_LEVELS = 32  # level 0 is for the tokens that are not characters
_EVEN_ODDS_LEVEL, _LEVELS_PER_LOGIT = 20, 2


def pause_hints(weights: NDArray[np.float32], windows: Sequence[str]) -> list[list[int]]:
    """For each window, a level for each token of its encoded source."""
    levels = (
        np.rint(_EVEN_ODDS_LEVEL + _LEVELS_PER_LOGIT * scores).clip(1, HINT_LEVELS - 1).astype(int).tolist()
        for scores in place_scores(weights, windows, PATTERNS)
    )
    return [[0] * TAG_COUNT + found + [0] for found in levels]
