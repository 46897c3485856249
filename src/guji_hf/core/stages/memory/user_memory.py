"""A user's own pairs, indexed so that a lookup does not slow as they grow."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from ...options import Pairs
from ...results import Origin
from .entries import Entry, Seed, Shortest, form_of
from .folding import Folding
from .letters import Letters, letters_of

_HEAD = 4  # letters


class UserMemory:
    """Of pairs with the same source, the last is used."""

    origin: Origin = "memory"
    shortest = Shortest(quoted=1, sentence=1, run=8)

    def __init__(self, pairs: Pairs, folding: Folding) -> None:
        self.folding, self._pairs = folding, list(pairs)
        self._numbers = {letters_of(source, folding): number for number, (source, _) in enumerate(self._pairs)}
        self._lengths: dict[str, tuple[int, ...]] = {}  # of the sources that start with each head
        for source in self._numbers:
            if len(source) >= _HEAD and len(source) not in (known := self._lengths.get(source[:_HEAD], ())):
                self._lengths[source[:_HEAD]] = (*known, len(source))

    def entry(self, number: int) -> Entry | None:
        if not 0 <= number < len(self._pairs):
            return None
        source, text = self._pairs[self._numbers[letters_of(self._pairs[number][0], self.folding)]]
        form = form_of(source, self.folding, foreign=True)
        return Entry(number, (form,), text.strip(), source=source.strip()) if form else None

    def seeds(self, letters: Letters) -> Iterator[Seed]:
        for place in letters.edges:
            short = (length for length in range(1, _HEAD) if letters.edge(place + length))
            for length in (*short, *self._lengths.get(letters.text[place : place + _HEAD], ())):
                number = self._numbers.get(letters.text[place : place + length])
                if number is not None and (entry := self.entry(number)):
                    yield Seed(entry, entry.forms[0], 0, place)


_INDEXED: WeakKeyDictionary[Pairs, UserMemory] = WeakKeyDictionary()


def indexed(pairs: Pairs, folding: Folding) -> UserMemory:
    if pairs not in _INDEXED:
        _INDEXED[pairs] = UserMemory(pairs, folding)
    return _INDEXED[pairs]
