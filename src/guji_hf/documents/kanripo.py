"""Kanripo's text format: printed columns that end in ¶, page marks, and commentary in round brackets."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..core.text.characters import HAN, HAN_CHARACTER, PAUSES, STOPS
from ..core.text.segments import each_line
from . import headings
from .book import Annotated, BookItem, BookTitle, Paragraph, Skipped

_MARKUP = re.compile(f"<(?:pb|md):[^<>{HAN}]*>")
# Word processors show pilcrows too, so without a header or a page mark it takes two columns of unpunctuated text.
_SIGNS = re.compile(rf"^#.*mode: *mandoku|^{_MARKUP.pattern}|^(?:[^\n#{PAUSES},]*¶\r?(?:\n|\Z)){{2}}", re.MULTILINE)
_TITLE = re.compile(r"^#\+TITLE:([^\r\n]*)", re.MULTILINE)
_HEADER = re.compile(r"#(?:\+|\s|-\*-|$)")  # a setting or a comment, as Org mode has them
_OUTLINE = re.compile(r"(\*+) +(.*)")
_GAIJI = re.compile(r"&[\w-]+;|\[[^\[\]]{1,12}\]")  # one character that Unicode lacks
_BRACKET = re.compile(r"([()])")
_PAUSE = re.compile(f"[{PAUSES}]")
_LONGEST_HEADING = 12


class _Column(NamedTuple):
    line: int
    pieces: list[tuple[str, bool]]  # text, and whether it is commentary
    level: int = 0  # of a heading that the editors marked

    @property
    def height(self) -> int:
        """Commentary is printed small, two abreast."""
        return sum(-(-len(_GAIJI.sub("□", text)) // (2 if is_note else 1)) for text, is_note in self.pieces)

    @property
    def indent(self) -> int:
        first = self.pieces[0][0] if self.pieces else ""
        return len(first) - len(first.lstrip())


def is_kanripo(text: str) -> bool:
    return bool(_SIGNS.search(text, 0, 20_000))


def read_kanripo(text: str) -> Iterator[BookItem]:
    """A paragraph runs on until a column is left short."""
    if title := _TITLE.search(text, 0, 20_000):
        yield BookTitle(title[1])
    yield from (
        Skipped("header line") for line in each_line(text) if _HEADER.match(line) and HAN_CHARACTER.search(line)
    )
    heights = Counter(height for column in _columns(text) if (height := column.height) > _LONGEST_HEADING)
    full = max(heights, key=lambda height: (heights[height], height), default=_LONGEST_HEADING + 1) - 1
    paragraph, columns = Annotated(), list[_Column]()
    for column in _columns(text):
        if columns and (column.level or not column.pieces or column.indent > columns[-1].indent):
            yield from _finish(paragraph, columns, full)
        if column.pieces:
            for number, (piece, is_note) in enumerate(column.pieces):
                paragraph.add(piece if number else piece.lstrip(), is_note)
            columns.append(column)
            last = column.pieces[-1][0].rstrip("」』”")
            runs_on = _PAUSE.search(last) and last[-1] not in STOPS  # a punctuated edition has uneven lines
            if column.level or (column.height < full and not runs_on):
                yield from _finish(paragraph, columns, full)
    if columns:
        yield from _finish(paragraph, columns, full)


def _finish(paragraph: Annotated, columns: list[_Column], full: int) -> Iterator[Paragraph]:
    first, text = columns[0], paragraph.text
    alone = len(columns) == 1 and first.height < full and headings.could_be_heading(text)
    columns.clear()
    if first.level or (alone and headings.is_numbered(text)):
        return paragraph.finish("heading", first.level or headings.level_of(text), line=first.line)
    if alone and headings.is_byline(text):
        return paragraph.finish("byline", line=first.line)
    if alone and (headings.names_a_work(text) or headings.is_title(text)):
        return paragraph.finish("heading", 2, line=first.line)
    return paragraph.finish(line=first.line)


def _columns(text: str) -> Iterator[_Column]:
    depth = 0
    for number, raw in enumerate(each_line(text), 1):
        line = _MARKUP.sub("", raw).rstrip("\r\n \t")
        if _HEADER.match(raw) or (line in ("", "¶") and _MARKUP.search(raw)):
            continue
        if outline := _OUTLINE.match(line):
            yield _Column(number, [(outline[2].replace("¶", ""), False)], len(outline[1]))
            continue
        for column in line.removesuffix("¶").split("¶"):
            pieces = []
            depth *= bool(column)  # a bracket that was never closed does not swallow the rest of the book
            for piece in filter(None, _BRACKET.split(column.rstrip())):
                if piece == "(" or (piece == ")" and depth):
                    depth += 1 if piece == "(" else -1
                else:
                    pieces.append((piece.replace("/", "") if depth else piece, depth > 0))
            yield _Column(number, [piece for piece in pieces if piece[0]])
