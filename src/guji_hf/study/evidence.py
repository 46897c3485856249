"""What a translation says about the words of its source.

A translation keeps much of its source's order, characters and pauses. The two are laid side by side so that as many
as possible of these, and of the dictionary's renderings, meet. A rendering speaks for a sense by how few of those
meetings are lost if the word is put against it. That needs no network, so it serves any translation.
"""

from collections.abc import Iterator, Mapping
from math import exp

import numpy as np
from numpy.typing import NDArray

from ..core.text.characters import PAUSES
from .dictionary import dictionary
from .syllables import phrase_readings

_COPY, _PAUSE, _LONG_RENDERING, _SHORT_RENDERING = 1.0, 1.0, 0.8, 0.5  # what each kind of meeting is worth
_SLACK = 1.2  # the loss at which a rendering counts for 1/e
IN_PLACE = 0.6  # the support above which something is where it belongs
_MOST_PAIRS = 4_000_000  # of characters; a translation that makes more is of a whole chapter, and is not consulted


class Evidence:
    def __init__(self, source: str, translation: str, readings: Mapping[int, str]) -> None:
        self.source, self.readings = source, readings  # by place, those that are known for certain
        self.translation = translation if len(source) * len(translation) <= _MOST_PAIRS else ""
        worth = _meetings(source, self.translation)
        # [i, j]: the best that can be had of the texts before, and from, those places.
        self._before, self._after = _best(worth), _best(worth[::-1, ::-1])[::-1, ::-1]
        self.phrases, self._modern_phrases = phrase_readings(source), phrase_readings(self.translation)

    def support(self, start: int, end: int, rendering: str) -> float:
        """From 0 to 1: how well the translation has `rendering` where it renders `source[start:end]`."""
        places = places_of(rendering, self.translation)
        return max((self._fit(start, end, place, place + len(rendering)) for place in places), default=0.0)

    def copied(self, start: int, end: int) -> bool:
        """Whether the translation has these very characters in their place."""
        return start >= 0 and end <= len(self.source) and self.support(start, end, self.source[start:end]) > IN_PLACE

    def modern_reading(self, place: int) -> str:
        """How a character is read in the modern word that renders it, as 乐 is in 音乐. Empty if there is none."""
        for copy in places_of(self.source[place], self.translation):
            if copy in self._modern_phrases and self._fit(place, place + 1, copy, copy + 1) > IN_PLACE:
                return self._modern_phrases[copy].syllable
        return ""

    def _fit(self, start: int, end: int, first: int, last: int) -> float:
        before, after = self._before[start], self._after[end]
        return exp((before[first] + after[last] - (before + after).max()) / _SLACK)


def places_of(part: str, text: str) -> Iterator[int]:
    place = -1
    while (place := text.find(part, place + 1)) >= 0:
        yield place


def _meetings(source: str, translation: str) -> NDArray[np.float64]:
    worth, entries = np.zeros((len(source), len(translation))), dictionary()
    pauses = [place for place, character in enumerate(translation) if character in PAUSES]
    for row, character in zip(worth, source, strict=True):
        for rendering in (one for sense in entries.get(character, ()) for one in sense.renderings):
            for place in places_of(rendering, translation):
                row[place] = max(row[place], _LONG_RENDERING if len(rendering) > 1 else _SHORT_RENDERING)
        if character in PAUSES:
            row[pauses] = _PAUSE
        else:
            row[list(places_of(character, translation))] = _COPY
    return worth


def _best(worth: NDArray[np.float64]) -> NDArray[np.float64]:
    """The table of a weighted longest common subsequence."""
    table = np.zeros((worth.shape[0] + 1, worth.shape[1] + 1))
    for above, row, own in zip(table, table[1:], worth, strict=False):
        row[1:] = np.maximum.accumulate(np.maximum(above[1:], above[:-1] + own))
    return table
