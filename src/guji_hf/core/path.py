"""The one way from text to translation, which every interface takes.

text -> blocks -> read (normalise, protect) -> punctuate -> sentences -> surnames -> decode, check -> restore
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from .characters import CLOSE_QUOTE, OPEN_QUOTE
from .checks import FIRST_NOTE, FIRST_WORD
from .decoding import Decoding, Rendering
from .name_memory import NameMemory, NameWeights
from .punctuation import PauseModel, punctuate, write_marks
from .reading import NOTE, WORD, Reader, Reading
from .results import Sentence, Translation
from .script import to_traditional
from .segments import blocks, sentences

_ROUND_CHARACTERS = 50_000  # translated together: enough to fill batches, little enough to bound memory
_QUOTES = OPEN_QUOTE + CLOSE_QUOTE


@dataclass(frozen=True)
class _Block:
    text_number: int
    start: int
    typed: str


@dataclass(frozen=True)
class _Unit:
    """A sentence on its way through."""

    text_number: int
    start: int
    typed: str
    read: str  # with a character of its own for each protected span
    forms: str  # `read`, with its characters as they were typed
    spans: dict[int, str]
    quotes: list[str]


@dataclass(frozen=True)
class TranslationPath:
    reader: Reader
    pause_model: PauseModel
    name_weights: NameWeights
    decoding: Decoding
    longest_source: int
    traditional: bool

    def translate(self, texts: Iterable[str], context: bool) -> Iterator[Translation]:
        """Yield a translation of each text. With `context` they are one document, whose names carry over."""
        for _, group in groupby(self._sentences(texts, context), key=lambda found: found[0]):
            yield Translation(tuple(sentence for _, sentence in group if sentence.source))

    def punctuate(self, text: str) -> str:
        written: list[str] = []
        for batch in _rounds([text]):
            readings = [self.reader.read(block.typed) for block in batch]
            marked = punctuate(readings, self.pause_model, close_headings=True)
            written += map(write_marks, [block.typed for block in batch], readings, marked)
        return "".join(written)

    def _sentences(self, texts: Iterable[str], context: bool) -> Iterator[tuple[int, Sentence]]:
        names = NameMemory(self.name_weights)
        for batch in _rounds(texts):
            readings = punctuate([self.reader.read(block.typed) for block in batch], self.pause_model)
            units = [unit for pair in zip(batch, readings, strict=True) for unit in self._units(*pair)]
            prompts = [names.complete(unit.read) if context else unit.read for unit in units]
            renderings = self.decoding.render(prompts)
            for unit, prompt in zip(units, prompts, strict=True):
                yield unit.text_number, self._restore(unit, renderings[prompt])

    def _units(self, block: _Block, reading: Reading) -> Iterator[_Unit]:
        first = start = 0
        for sentence in list(sentences(reading.text, self.longest_source)) or [""]:
            offsets = reading.offsets[first : first + len(sentence)]
            first += len(sentence)
            following = reading.offsets[first] if first < len(reading.text) else -1
            end = len(block.typed) if following == -1 else following
            read, forms, quotes = list(sentence), list(sentence), []
            spans: dict[int, str] = {}
            for place, (character, offset) in enumerate(zip(sentence, offsets, strict=True)):
                if character in (WORD, NOTE):
                    code = (FIRST_WORD if character == WORD else FIRST_NOTE) + len(spans)
                    read[place] = forms[place] = chr(code)
                    spans[code] = reading.kept[offset]
                elif character in _QUOTES:
                    quotes.append(reading.kept[offset])
                elif character.isalpha():
                    forms[place] = block.typed[offset]
            yield _Unit(
                block.text_number,
                block.start + start,
                block.typed[start:end],
                "".join(read),
                "".join(forms),
                spans,
                quotes,
            )
            start = end

    def _restore(self, unit: _Unit, rendering: Rendering) -> Sentence:
        text = to_traditional(rendering.text, unit.read, unit.forms) if self.traditional else rendering.text
        if unit.quotes:
            quotes = iter(unit.quotes)
            text = "".join(next(quotes) if character in _QUOTES else character for character in text)
        words = unit.typed.strip()
        before, _, after = unit.typed.partition(words) if words else (unit.typed, "", "")
        text = before + (text.translate(unit.spans).strip() or words) + after
        end = unit.start + len(unit.typed)
        return Sentence(
            unit.typed, text, unit.start, end, round(rendering.confidence, 3), tuple(sorted(rendering.flags))
        )


def _rounds(texts: Iterable[str]) -> Iterator[list[_Block]]:
    batch, size = [], 0
    for number, text in enumerate(texts):
        start = 0
        for typed in blocks(text) if text else [""]:
            batch.append(_Block(number, start, typed))
            start += len(typed)
            size += len(typed) + 1
            if size >= _ROUND_CHARACTERS:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch
