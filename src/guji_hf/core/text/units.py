"""From typed texts to the sentences that the model reads, and from its output back to the user's characters."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from .characters import CLOSE_QUOTE, FIRST_NOTE, FIRST_WORD, OPEN_QUOTE
from .reading import NOTE, WORD, Reading
from .script import to_traditional
from .segments import blocks, on_one_line, sentences

_QUOTES = OPEN_QUOTE + CLOSE_QUOTE


class Title(str):
    """A text that is a name, not a sentence. It changes script and takes the glossary, but is not translated."""


@dataclass(frozen=True)
class Block:
    """A stretch of a text that no sentence runs across, such as a line."""

    text_number: int
    start: int
    typed: str
    is_title: bool


@dataclass(frozen=True)
class Unit:
    """A sentence on its way through."""

    text_number: int
    start: int
    typed: str
    read: str  # with a character of its own for each protected span
    forms: str  # `read`, with its characters as they were typed
    spans: dict[int, str]
    quotes: list[str]
    is_title: bool

    @property
    def end(self) -> int:
        return self.start + len(self.typed)

    def restore(self, output: str, traditional: bool) -> str:
        """Take a text in the form of `read`; return it with the user's spans, quotation marks and white space."""
        text = to_traditional(output, self.read, self.forms) if traditional else output
        if self.quotes:
            quotes = iter(self.quotes)
            text = "".join(next(quotes) if character in _QUOTES else character for character in text)
        return spaced_like(self.typed, text.translate(self.spans))


def spaced_like(typed: str, translation: str) -> str:
    """The translation on one line, with the white space that is around `typed`."""
    words = typed.strip()
    before, _, after = typed.partition(words) if words else (typed, "", "")
    return before + (on_one_line(translation.strip()) or words) + after


def blocks_of(texts: Iterable[str]) -> Iterator[Block]:
    for number, text in enumerate(texts):
        start = 0
        for typed in blocks(text) if text else [""]:
            yield Block(number, start, str(typed), isinstance(text, Title))
            start += len(typed)


def units_of(block: Block, reading: Reading, longest: int) -> Iterator[Unit]:
    first = start = 0
    for sentence in list(sentences(reading.text, longest)) or [""]:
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
                kept = reading.kept[offset]
                # The white space that ends a sentence is put back after it, whatever mark the span is given.
                spans[code] = kept.rstrip() if kept == block.typed[offset:end] else kept
            elif character in _QUOTES:
                quotes.append(reading.kept[offset])
            elif character.isalpha():
                forms[place] = block.typed[offset]
        typed = block.typed[start:end]
        yield Unit(
            block.text_number, block.start + start, typed, "".join(read), "".join(forms), spans, quotes, block.is_title
        )
        start = end
