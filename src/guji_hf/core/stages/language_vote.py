"""Let neighbouring sentences vote on their language, by a hidden Markov model.

A state is a language and a layout: one language throughout, both in parts, or both in turn by line or by sentence.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

# For each layout, the chance that the language changes within a line, and at its end. Chosen on the validation split.
_CHANGES = np.array([[1e-4, 1e-3], [3e-3, 0.4], [3e-3, 0.95], [0.95, 0.95]])
_LAYOUTS = np.array([0.6, 0.33, 0.05, 0.02])
_NEW_LAYOUT = 2e-3
_STRONGEST_VOTE = 15.0


def voted(log_odds: Sequence[float], ends_line: Sequence[bool]) -> list[float]:
    """The log-odds that each sentence of a document is modern, once the others are heard.

    A sentence with log-odds of zero has no language: it takes no turn, and its verdict is zero.
    """
    speakers = np.flatnonzero(log_odds)
    odds = np.exp(np.clip(np.array(log_odds)[speakers], -_STRONGEST_VOTE, _STRONGEST_VOTE))
    seen = np.tile(np.stack([np.ones_like(odds), odds], axis=1), len(_LAYOUTS))  # [sentences, states]
    lines = np.cumsum([False, *ends_line])[speakers]
    steps = [_STEPS[is_new] for is_new in (np.diff(lines) > 0).tolist()]
    forward, backward = np.empty_like(seen), np.ones_like(seen)
    for number, own in enumerate(seen):
        chances = own * (forward[number - 1] @ steps[number - 1] if number else _LAYOUTS.repeat(2))
        forward[number] = chances / chances.sum()
    for number in reversed(range(len(steps))):
        chances = steps[number] @ (seen[number + 1] * backward[number + 1])
        backward[number] = chances / chances.sum()
    classical, modern = (forward * backward).reshape(-1, len(_LAYOUTS), 2).sum(axis=1).T
    verdicts = np.zeros(len(log_odds))
    verdicts[speakers] = np.log(modern / classical)
    return list(verdicts.tolist())


def _step(changes: NDArray[np.float64]) -> NDArray[np.float64]:
    """[states, states]: the layout may change, and then the language does as the new layout has it."""
    layouts = (1 - _NEW_LAYOUT) * np.eye(len(_LAYOUTS)) + _NEW_LAYOUT * _LAYOUTS
    languages = np.array([[[1 - change, change], [change, 1 - change]] for change in changes])
    return np.array(np.einsum("ab,bxy->axby", layouts, languages).reshape(2 * len(_LAYOUTS), -1))


_STEPS = [_step(changes) for changes in _CHANGES.T]
