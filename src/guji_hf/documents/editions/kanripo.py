"""Kanripo's text format: printed columns that end in ¶, page marks, and commentary in round brackets."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from ...core.text.characters import HAN, HAN_CHARACTER, PAUSES
from ...core.text.segments import each_line
from ..book import BookItem, BookTitle, Skipped
from .columns import Brackets, Column, Piece, read_columns

_PAGE = re.compile(f"<pb:([^<>{HAN}¶]*)>")
_OTHER_PAGE = re.compile(f"<md:[^<>{HAN}]*>")  # of an edition other than the one that is followed
_MARKUP = re.compile(f"<(?:pb|md):[^<>{HAN}]*>")
# Word processors show pilcrows too, so without a header or a page mark it takes two columns of unpunctuated text.
_SIGNS = re.compile(rf"^#.*mode: *mandoku|^{_MARKUP.pattern}|^(?:[^\n#{PAUSES},]*¶\r?(?:\n|\Z)){{2}}", re.MULTILINE)
_TITLE = re.compile(r"^#\+TITLE:([^\r\n]*)", re.MULTILINE)
_HEADER = re.compile(r"#(?:\+|\s|-\*-|$)")  # a setting or a comment, as Org mode has them
_OUTLINE = re.compile(r"(\*+) +(.*)")


def is_kanripo(text: str) -> bool:
    return bool(_SIGNS.search(text, 0, 20_000))


def read_kanripo(text: str) -> Iterator[BookItem]:
    if title := _TITLE.search(text, 0, 20_000):
        yield BookTitle(title[1])
    yield from (
        Skipped("header line") for line in each_line(text) if _HEADER.match(line) and HAN_CHARACTER.search(line)
    )
    yield from read_columns(lambda: _columns(text))


def _columns(text: str) -> Iterator[Column]:
    brackets, page, above, has_pilcrows = Brackets(), "", 0, "¶" in text
    for number, (raw, after) in enumerate(pairwise(chain(each_line(text), [""])), 1):
        bare = _MARKUP.sub("", raw).rstrip("\r\n \t")
        outline = _OUTLINE.match(bare)
        if _HEADER.match(raw) or outline or (bare in ("", "¶") and _MARKUP.search(raw)):
            page = [page, *_PAGE.findall(raw)][-1]  # a header names the page that the last file ended on
            above *= "¶" not in raw
            if outline:
                yield Column(number, [Piece(outline[2].replace("¶", ""), False, page)], len(outline[1]))
            continue
        line = _OTHER_PAGE.sub("", raw).rstrip("\r\n \t")
        typed = line.removesuffix("¶").split("¶")
        is_ended = line.endswith("¶") or not has_pilcrows or bool(_PAGE.match(after))
        for count, part in enumerate(typed, 1):
            brackets.depth *= bool(part)  # a bracket that was never closed does not swallow the rest of the book
            pieces: list[Piece] = []
            for place, piece in enumerate(_PAGE.split(part.rstrip())):
                if place % 2:
                    page = piece
                else:
                    pieces += brackets.pieces(piece, page)
            column = Column(number, pieces, 0, above, count < len(typed) or is_ended)
            above = 0 if column.is_ended else column.height
            if pieces or not _PAGE.search(part):
                yield column
