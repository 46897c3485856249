"""Which part of a stored translation renders which of the letters."""

import re
from itertools import accumulate

from ...text.characters import han_only
from .candidates import Match
from .letters import Edge, Letters

_CLAUSE = re.compile("[^，；：。！？]*[，；：。！？]+[”’」』]*|[^，；：。！？]+")
_LONGEST_SPEAKER = 6  # letters, with the 曰
_NEAREST_PAUSES = 5
_FARTHEST_PAUSE = 0.35  # from where the source is cut, as a share of the whole


class Parallel:
    """A match and its translation `text`, in either script. A position is an offset into that."""

    def __init__(self, match: Match, letters: Letters, text: str) -> None:
        self._match, self._letters, self._text = match, letters, letters.folding(text)
        self._clauses: list[str] = _CLAUSE.findall(self._text)
        self._pauses = [0, *accumulate(map(len, self._clauses))]
        starts = self._clause_starts()
        # The position for each place at which source and translation surely divide alike.
        self.sure = {place: starts[at] for at, place in enumerate(match.places, match.first) if at in starts}

    @property
    def is_clear(self) -> bool:
        """Whether the matched clauses have a translation of their own, with nothing of theirs outside it."""
        match = self._match
        if match.start not in self.sure or match.end not in self.sure:
            return False
        start, end = self.sure[match.start], self.sure[match.end]
        outside = _CLAUSE.findall(self._text[:start]) + _CLAUSE.findall(self._text[end:])
        for first, last in zip(match.places, match.places[1:], strict=False):
            words = self._letters.text[first:last]
            own = _shared(words, self._text[self.sure.get(first, start) : self.sure.get(last, end)])
            if any(_shared(words, clause) > max(own, 1) for clause in outside):
                return False
        return True

    def position(self, place: int, low: int, high: int) -> int:
        """Where to divide the translation for this place: between `low` and `high`, and at a pause if there is one."""
        if low < self.sure.get(place, low) < high:
            return self.sure[place]
        match = self._match
        before = max(known for known in self.sure if known < place)
        after = min(known for known in self.sure if known > place or known == match.end)
        start, end = self.sure[before], self.sure[after]
        even = start + (end - start) * (place - before) / (after - before)
        near = sorted((one for one in self._pauses if low < one < high), key=lambda one: abs(one - even))
        near = [one for one in near[:_NEAREST_PAUSES] if abs(one - even) <= _FARTHEST_PAUSE * (end - start)]
        if not near or not (edge := self._letters.edge(place)):
            return min(max(round(even), low + 1), high)
        left, right = self._letters.text[before:place], self._letters.text[place:after]

        def fit(one: int) -> float:
            speech = edge == Edge.COLON and self._text[one - 1] == "："
            shared = _shared(left, self._text[start:one]) + _shared(right, self._text[one:end])
            return shared + 3 * speech - abs(one - even) / 4

        return max(near, key=fit)

    def _clause_starts(self) -> dict[int, int]:
        form = self._match.form
        lengths = [len(han_only(clause)) for clause in self._clauses]
        if len(form) == len(lengths) and all(
            0.7 * clause.length <= length <= 4 * clause.length + 3 for clause, length in zip(form, lengths, strict=True)
        ):
            return dict(enumerate(self._pauses))
        starts = {0: 0, len(form): len(self._text)}
        # Whatever follows it, 子曰 is 孔子说.
        has_speaker = len(form) > 1 and len(lengths) > 1 and self._text.count("：") == self._clauses[0].count("：") == 1
        speech = self._letters.text[self._match.start + form[0].length * (not self._match.first) : self._match.end]
        if has_speaker and form[0].length <= _LONGEST_SPEAKER and "曰" not in speech:
            starts[1] = self._pauses[1]
        return starts


def _shared(words: str, text: str) -> int:
    return len(set(words).intersection(text))
