"""Cut text into blocks, sentences and halves. The pieces of every cut rejoin to what was cut."""

import re
from collections.abc import Iterator

from .apparatus import masked
from .characters import CLOSE_QUOTE, HAN, OPEN_QUOTE, PAUSES, STOPS
from .reading import NOTE

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_BREAKS = r"\t\v\f\x1c-\x1e\x85\u2028\u2029"
_AFTER_BREAK = re.compile(f"(?<=[{_BREAKS}])")
_ANY_BREAKS = re.compile(rf"[\r\n{_BREAKS}]+")
_GAP = re.compile(rf"(?<=[{HAN}》])\s+(?=[{HAN}《])")
_ANY_PAUSE = re.compile(f"[{PAUSES},.;:?!｡]")
_BETWEEN_SENTENCES = re.compile(f"[{STOPS}][”’」』]*(?=[{HAN}])")
_BETWEEN_CHARACTERS = re.compile(f"[{HAN}](?=[{HAN}])")
_LONG_BLOCK, _LONGEST_BLOCK = 600, 20_000  # characters
_SENTENCE = re.compile(f"[^{STOPS}]*[{STOPS}][{PAUSES}{CLOSE_QUOTE}》{NOTE}]*|[^{STOPS}]+")
_CLAUSE_ENDS = [re.compile(f"[{marks}][{PAUSES}{CLOSE_QUOTE}]*") for marks in ("；" + STOPS, "：，", "、")]
_CHINESE_EDGE = re.compile(f"(?<=[{HAN}])(?=[^{HAN}{PAUSES}》])|(?<=[^{HAN}{PAUSES}《{OPEN_QUOTE}])(?=[{HAN}])")


def lines(text: str) -> list[str]:
    """Each with its line end. Unlike `str.splitlines`, only CR and LF end a line."""
    return _LINE.findall(text)


def each_line(text: str) -> Iterator[str]:
    return (line[0] for line in _LINE.finditer(text))


def cells(line: str) -> list[str]:
    """Each with the tab or other break that ends it."""
    return list(filter(None, _AFTER_BREAK.split(line)))


def blocks(text: str, is_title: bool = False) -> Iterator[str]:
    """Stretches that no sentence runs across: lines, cells, and the spaced parts of a heading or of bare verse."""
    for line in each_line(text):
        for cell in cells(line):
            words = masked(cell)  # no cut falls inside a note
            ends = [] if _ANY_PAUSE.search(words) and not is_title else [gap.end() for gap in _GAP.finditer(words)]
            if 3 * len(ends) > len(cell.strip()):  # spaced out character by character
                ends = []
            for start, end in zip([0, *ends], [*ends, len(cell)], strict=True):
                yield from (cell[first:last] for first, last in _in_parts(words, start, end))


def on_one_line(text: str) -> str:
    """With a space for whatever would end a line or a cell."""
    return _ANY_BREAKS.sub(" ", text)


def _in_parts(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Cut a long paragraph between sentences, and one that has no stops wherever it must be cut."""
    while cut := _BETWEEN_SENTENCES.search(
        text, start + _LONG_BLOCK, min(end, start + _LONGEST_BLOCK)
    ) or _BETWEEN_CHARACTERS.search(text, start + _LONGEST_BLOCK, end):
        yield start, cut.end()
        start = cut.end()
    yield start, end


def sentences(text: str, longest: int) -> Iterator[str]:
    """Cut a reading's text after its stops, and at clauses wherever a sentence is longer than `longest`."""
    pending = _SENTENCE.findall(text)[::-1]
    while pending:
        sentence = pending.pop()
        if len(sentence) <= max(1, longest):
            yield sentence
        else:
            middle = clause_break(sentence) or span_break(sentence) or len(sentence) // 2
            pending += [sentence[middle:], sentence[:middle]]


def clause_break(text: str) -> int | None:
    """The end of a clause near the middle. A weaker pause is taken only if the stronger ones lie far out."""
    last = len(text.rstrip(PAUSES + CLOSE_QUOTE))
    choices = [
        (abs(pause.end() / len(text) - 0.5) + 0.25 * weakness, pause.end())
        for weakness, pattern in enumerate(_CLAUSE_ENDS)
        for pause in pattern.finditer(text)
        if pause.end() < last
    ]
    return min(choices)[1] if choices else None


def span_break(text: str) -> int | None:
    """The place nearest the middle where Chinese meets a stand-in or a quotation mark."""
    places = (edge.start() for edge in _CHINESE_EDGE.finditer(text))
    return min(places, key=lambda place: abs(2 * place - len(text)), default=None)
