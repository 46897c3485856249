"""From typed texts to the sentences that the model reads, and from its output back to the user's characters."""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from .apparatus import Aside
from .characters import CLOSE_QUOTE, FIRST_NOTE, FIRST_WORD, OPEN_QUOTE
from .forms import ordinary
from .placing import Lifted, places
from .reading import NOTE, WORD, Reading
from .script import to_traditional
from .segments import blocks, cells, each_line, on_one_line, sentences
from .titles import is_label, lists_ingredients, roles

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
    lifted: tuple[Lifted, ...] = ()

    @property
    def end(self) -> int:
        return self.start + len(self.typed)

    def restore(self, output: str, traditional: bool) -> str:
        """Take a text in the form of `read`; return it with the user's spans, quotation marks and apparatus."""
        text = to_traditional(output, self.read, self.forms) if traditional else output
        if self.quotes:
            quotes = iter(self.quotes)
            text = "".join(next(quotes) if character in _QUOTES else character for character in text)
        written = [self.spans.get(ord(character), character) for character in text] + [""]
        found = list(zip(self.lifted, places(self.lifted, self.read, output), strict=True))
        for one, place in reversed(found):
            label = one.simplified
            if label and traditional:
                label = to_traditional(label, label, one.typed)
            place = min(place, len(text))
            written[place] = (label or one.typed) + written[place]
        return spaced_like(self.typed, "".join(written))


def spaced_like(typed: str, translation: str) -> str:
    """The translation on one line, with the white space that is around `typed`."""
    words = typed.strip()
    before, _, after = typed.partition(words) if words else (typed, "", "")
    return before + (on_one_line(translation.strip()) or words) + after


def blocks_of(texts: Iterable[str]) -> Iterator[Block]:
    for number, text in enumerate(texts):
        start = 0
        for typed, is_title in _named_blocks(text) if text else [("", isinstance(text, Title))]:
            yield Block(number, start, str(typed), is_title)
            start += len(typed)


def _named_blocks(text: str) -> Iterator[tuple[str, bool]]:
    """Each block, and whether it is a name and no sentence."""
    for line, role in zip(each_line(text), roles(each_line(text)), strict=True):
        named, row = isinstance(text, Title) or role in ("title", "byline"), cells(line)
        filled = [cell for cell in row if cell.strip()]
        for cell in row:
            is_title = named or is_label(cell, filled) or lists_ingredients(cell)
            yield from ((typed, is_title) for typed in blocks(cell, is_title))


def _placed(reading: Reading, length: int) -> Iterator[tuple[int, Aside]]:
    """Each aside with its place in the reading's text. One that leads comes after a pause that was added there."""
    offsets = [length if offset == -1 else offset for offset in reading.offsets] if reading.lifted else []
    place = 0
    for aside in reading.lifted:
        place = bisect_left(offsets, aside.start, place)
        place += aside.leads and place + 1 < len(offsets) and offsets[place] == offsets[place + 1]
        yield place, aside


def units_of(block: Block, reading: Reading, longest: int) -> Iterator[Unit]:
    first = start = 0
    plain, waiting = ordinary(block.typed), deque(_placed(reading, len(block.typed)))
    for sentence in list(sentences(reading.text, longest)) or [""]:
        offsets = reading.offsets[first : first + len(sentence)]
        first += len(sentence)
        following = reading.offsets[first] if first < len(reading.text) else -1
        end = len(block.typed) if following == -1 else following
        lifted = []
        while waiting and waiting[0][1].start < end:
            place, aside = waiting[0]
            if place >= first and aside.leads and following != -1:
                end = aside.start
            else:
                place = min(place - first, 0) + len(sentence)
                lifted.append(
                    Lifted(place, plain[aside.start : aside.end], reading.labels.get(aside.start), aside.leads)
                )
                waiting.popleft()
        read, forms, quotes = list(sentence), list(sentence), []
        spans: dict[int, str] = {}
        for place, (character, offset) in enumerate(zip(sentence, offsets, strict=True)):
            if character in (WORD, NOTE):
                code = (FIRST_WORD if character == WORD else FIRST_NOTE) + len(spans)
                read[place] = forms[place] = chr(code)
                kept = reading.kept[offset]
                # The white space that ends a sentence is put back after it, whatever mark the span is given.
                spans[code] = kept.rstrip() if kept == plain[offset:end] else kept
            elif character in _QUOTES:
                quotes.append(reading.kept[offset])
            elif character.isalpha():
                forms[place] = plain[offset]
        sides = block.typed[start:end], "".join(read), "".join(forms)
        yield Unit(block.text_number, block.start + start, *sides, spans, quotes, block.is_title, tuple(lifted))
        start = end
