"""Give a stored translation the user's own quotation marks, last pause and apparatus."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from ...text.apparatus import Aside, asides
from .letters import ASIDE, PAUSE_MARKS, READING, Letters

_OPENING, _CLOSING, _STRAIGHT = "“‘「『〝", "”’」』〞", "\"'＂＇"
_QUOTES = _OPENING + _CLOSING + _STRAIGHT
_QUOTE = re.compile(f"[{_QUOTES}]")
_QUOTED_TERM = re.compile(f"(?<![：:])[{_OPENING}][^{_QUOTES}{PAUSE_MARKS}]+[{_CLOSING}]")
_STANDARD_PAUSES = str.maketrans(",﹐、､﹑:﹕︰!﹗?﹖;﹔.．｡", "，，，，，：：：！！？？；；。。。")
_BRACKETS = "（）()【】〖〗〔〕［］[]〈〉"
_PART_OF_WORDING = "《》·•‧—…-－/|"  # the translation has its own
_SYLLABLE = re.compile("[a-z]{2,6}")
_TOKEN = re.compile(r"[^\W_]+|\S")


class Mark(NamedTuple):
    place: int
    kind: Literal["pause", "quote", "aside"]
    text: str


def marks_of(letters: Letters, number: int, start: int, end: int, rescript: Callable[[str], str]) -> Iterator[Mark]:
    """All but letters, white space and readings that stretch `number` has from one place to another, in order."""
    typed, bare = letters.stretches[number].typed, letters.bare[number]
    apparatus = {aside.start: aside for aside in asides(typed)} if ASIDE in bare else {}
    terms = {edge for term in _QUOTED_TERM.finditer(bare) for edge in (term.start(), term.end() - 1)}
    start, end = max(start, letters.firsts[number]), min(end, letters.firsts[number + 1])
    offset = letters.offset(start, number)
    for place in range(start, end + 1):
        stop = letters.offsets[place] if place < end else letters.offset(end, number)
        while offset < stop:
            if offset in apparatus:
                yield from _aside(place, typed, apparatus[offset], rescript)
                offset = apparatus[offset].end
            elif (token := _TOKEN.match(bare, offset, stop)) and token[0].isprintable():
                kind: Literal["pause", "quote", "aside"]
                kind = "pause" if token[0] in PAUSE_MARKS else "quote" if token[0] in _QUOTES else "aside"
                yield from [Mark(place, kind, token[0])] * (offset not in terms)
                offset = token.end()
            else:
                offset += 1
        offset = stop + 1


def _aside(place: int, typed: str, aside: Aside, rescript: Callable[[str], str]) -> Iterator[Mark]:
    text = typed[aside.start : aside.end]
    text = text.lstrip() if aside.leads else text.strip()
    words = text.strip().strip(_BRACKETS)
    if not (READING.search(words) and not READING.sub("", words).strip(" '")) and not _SYLLABLE.fullmatch(words):
        yield Mark(place, "aside", rescript(text) if aside.kind == "label" else text)


def without_apparatus(cells: Sequence[str], source: str) -> list[str]:
    """Take from a user's translation the marks and notes that came from its source, since this text has its own."""
    kinds = {source[aside.start : aside.end].strip()[:1] for aside in asides(source)}
    text, kept = _cell_by_cell(cells), list(cells)
    for aside in asides(text) if kinds else ():
        if text[aside.start : aside.end].strip()[:1] in kinds:
            kept[aside.start : aside.end] = [""] * (aside.end - aside.start)
    return kept


def _cell_by_cell(cells: Sequence[str]) -> str:
    """With a stand-in for each cell that is empty or holds a term, so that offsets stay."""
    return "".join(cell if len(cell) == 1 else "字" if cell else ASIDE for cell in cells)


def with_marks(cells: list[str], marks: Sequence[Mark], span: range, position: Callable[[int], int]) -> str:
    """`cells` hold the translation of the letters in `span`. `position` gives the cell that follows a place."""
    text, cells = _cell_by_cell(cells), list(cells)
    marks = _with_quotes(cells, text, _wanted(marks, "".join(cells), span))
    pauses = {mark.place: at for at, mark in enumerate(marks) if mark.kind == "pause" and mark.place > span.start}
    if span.stop in pauses and not _pause_before(text, len(text)):
        text, cells = text + "。", [*cells, "。"]
    ending = _pause_before(text, len(text))
    if span.stop in pauses and "？" not in text[ending.start : ending.stop]:
        own = "".join(mark.text for mark in marks if mark.kind == "pause" and mark.place == span.stop)
        cells[ending.start : ending.stop] = [own.translate(_STANDARD_PAUSES)] + [""] * (len(ending) - 1)
    added = [""] * (len(cells) + 1)  # before each cell
    for at, mark in enumerate(marks):
        if mark.kind == "pause":
            continue
        # What stands within a clause goes to the end of that clause's translation.
        place = min((one for one in pauses if one >= mark.place), default=span.stop)
        cell = len(cells) if place == span.stop else position(place)
        if mark.place == span.start:
            cell = 0
        elif at < pauses.get(place, len(marks)):
            cell = _pause_before(text, cell).start
        added[cell] += " " * (added[cell][-1:].isalnum() and mark.text[0].isalnum()) + mark.text
    return "".join(before + cell for before, cell in zip(added, [*cells, ""], strict=True))


def _wanted(marks: Sequence[Mark], translation: str, span: range) -> list[Mark]:
    """Without what the translation already has, and the brackets around words that an editor has supplied."""
    paired = sum(mark.text in _BRACKETS for mark in marks) % 2 == 0
    return [
        mark
        for mark in marks
        if mark.kind != "aside"
        or not (
            mark.text in translation
            or (paired and mark.text in _BRACKETS)
            or (mark.text in _PART_OF_WORDING and span.start < mark.place < span.stop)
        )
    ]


def _with_quotes(cells: list[str], text: str, marks: Sequence[Mark]) -> list[Mark]:
    """Change the translation's quotation marks to the user's, or else remove them. Return the marks still to place."""
    terms = {edge for term in _QUOTED_TERM.finditer(text) for edge in (term.start(), term.end() - 1)}
    stored = [quote.start() for quote in _QUOTE.finditer(text) if quote.start() not in terms]
    typed = [mark.text for mark in marks if mark.kind == "quote"]
    alike = len(typed) == len(stored) and all(
        own in _STRAIGHT or (own in _OPENING) == (text[cell] in _OPENING)
        for own, cell in zip(typed, stored, strict=True)
    )
    for number, cell in enumerate(stored):
        cells[cell] = typed[number] if alike else ""
    return [mark for mark in marks if not (alike and mark.kind == "quote")]


def _pause_before(text: str, cell: int) -> range:
    """The cells of the pause that ends there, before any closing quotation marks."""
    end = len(text[:cell].rstrip(_QUOTES + ASIDE))
    start = len(text[:end].rstrip(PAUSE_MARKS))
    return range(start, end) if start < end else range(cell, cell)
