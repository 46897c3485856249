"""Which words of a translation render which words of its source, by the attention head that was trained to align."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.pipeline.text_pipeline import TextPipeline
from ..core.text.characters import HAN_CHARACTER, PLACEHOLDERS
from ..core.text.reading import NOTE, WORD, Reading
from ..core.text.vocabulary import TAG_COUNT

# Shares of a target piece's attention that are enough to link it to a source character.
_FOR_A_COPY, _FOR_THE_STRONGEST, _FOR_AN_ORPHAN = 0.02, 0.3, 0.15


class Word(NamedTuple):
    start: int  # offsets into the source
    end: int
    places: list[int]  # of the characters that render it


def align(pipeline: TextPipeline, source: str, text: str, genre: str) -> list[Word]:
    """A word that the translation leaves out, such as a particle, is not in the list."""
    decodings = pipeline.network.decodings
    decoding = decodings.get(genre) or next(iter(decodings.values()))
    vocabulary, sides = decoding.vocabulary, [pipeline.splitter.reader.read(side) for side in (source, text)]
    read, written = (_with_placeholders(side) for side in sides)
    if not read or not written:
        return []
    pieces = vocabulary.encode_targets([written])[0][:-1]
    attention = decoding.engine.attention(vocabulary.encode_source(read, decoding.genre, decoding.fullness), pieces)
    words = [vocabulary.tokens[piece] for piece in pieces]
    starts = [0, *accumulate(map(len, words))]

    found: list[Word] = []
    for place, numbers in sorted(_links(read, words, attention[:, TAG_COUNT:-1]).items()):
        start, end = _extent(sides[0], place, source)
        places = {p for n in numbers for own in range(*starts[n : n + 2]) for p in range(*_extent(sides[1], own, text))}
        if found and found[-1].end == start and places.intersection(found[-1].places):
            last = found.pop()
            start, places = last.start, places.union(last.places)
        found.append(Word(start, end, sorted(places)))
    return found


def _links(read: str, words: list[str], attention: NDArray[np.float32]) -> dict[int, set[int]]:
    """For each place in the source, the target pieces that render it."""
    places = [place for place, character in enumerate(read) if _is_word(character)]
    numbers = [number for number, word in enumerate(words) if _is_word(word[0])]
    links: dict[int, set[int]] = defaultdict(set)
    if not places or not numbers:
        return links
    for number in numbers:
        for place in _rendered(read, places, words[number], attention[number]):
            links[place].add(number)
    for place in set(places) - links.keys():
        number = max(numbers, key=lambda one: attention[one, place])
        if attention[number, place] > _FOR_AN_ORPHAN:
            links[place].add(number)
    return links


def _rendered(read: str, places: list[int], word: str, attention: NDArray[np.float32]) -> Iterator[int]:
    """The characters that a piece copies, or else the one that it looks at most."""
    copies = [max(own, key=attention.__getitem__) for one in word if (own := [p for p in places if read[p] == one])]
    seen = [place for place in copies if attention[place] > _FOR_A_COPY]
    yield from (place for place in copies if any(abs(place - other) <= 1 for other in seen))
    if not seen and attention[strongest := max(places, key=attention.__getitem__)] > _FOR_THE_STRONGEST:
        yield strongest


def _is_word(character: str) -> bool:
    return bool(HAN_CHARACTER.match(character)) or character in PLACEHOLDERS


def _with_placeholders(reading: Reading) -> str:
    """Protected spans keep their order in nearly every translation, so they are numbered by it."""
    free = iter(PLACEHOLDERS * len(reading.text))
    return "".join(next(free) if character in (WORD, NOTE) else character for character in reading.text)


def _extent(reading: Reading, place: int, typed: str) -> tuple[int, int]:
    start = reading.offsets[place]
    if reading.text[place] not in (WORD, NOTE):
        return start, start + 1
    return start, reading.offsets[place + 1] if place + 1 < len(reading.text) else len(typed)
