"""Apply the glossary to a stored translation."""

import re
from collections import Counter
from collections.abc import Mapping

from .folding import Folding
from .letters import letters_of


class Terms:
    def __init__(self, glossary: Mapping[str, str], folding: Folding) -> None:
        self._folding = folding
        self._renderings = {letters_of(term, folding): rendering for term, rendering in glossary.items()}
        self._lengths = sorted(set(map(len, self._renderings)) - {0}, reverse=True)

    def apply(self, source: str, cells: list[str]) -> bool:
        """Write the rendering of each term of `source` where the translation has the term. It has a cell a character.

        Return whether every term is surely rendered: a lone character may be part of any word.
        """
        if not (wanted := self._within(source)):
            return True
        # Where the translation already has the rendering, the term within that stays.
        meant = {self._folding(self._renderings[term]): term for term in wanted} | {term: term for term in wanted}
        pattern = "|".join(map(re.escape, sorted(meant, key=len, reverse=True)))
        rendered: Counter[str] = Counter()
        for found in re.finditer(pattern, self._folding("".join(cells))):
            if found[0]:
                rendered[term := meant[found[0]]] += 1
                cells[found.start() : found.end()] = [self._renderings[term]] + [""] * (len(found[0]) - 1)
        return all(len(term) > 1 and rendered[term] >= count for term, count in wanted.items())

    def _within(self, source: str) -> Counter[str]:
        found: Counter[str] = Counter()
        place = 0
        while self._lengths and place < len(source):
            ahead = (source[place : place + length] for length in self._lengths)
            if term := next((one for one in ahead if one in self._renderings), ""):
                found[term] += 1
            place += len(term) or 1
        return found
