"""From the printed columns of an edition to paragraphs."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from ...core.text.characters import HAN_CHARACTER, PAUSES, STOPS, han_only
from .. import headings
from ..book import Annotated, Paragraph

_COMPOSED = r"\[(?=[^\[\]]{1,40}\])[^\[\]*/@+-]++[*/@+-][^\[\]]++\]"  # such as [(台/十)*力]
_GAIJI = re.compile(rf"&[\w-]+;|\[[^\[\]]{{1,12}}\]|{_COMPOSED}")  # one character that Unicode lacks
_BRACKET = re.compile(f"([()]|{_COMPOSED})")
_MARK = re.compile(f"[{PAUSES}「」『』“”]")  # a modern editor's, which took no room in the column
_PAUSE = re.compile(f"[{PAUSES}]")
_FINISHED = re.compile(f"(?:[{STOPS}]|[」』”])[」』”）》]*$")
_CANNOT_BEGIN = tuple(PAUSES + "」』”》")
_LONGEST_HEADING, _LONGEST_NAME = 12, 4


class Piece(NamedTuple):
    text: str
    is_note: bool
    ref: str


class Column(NamedTuple):
    """A printed column, or the part of one that stands on a line of the file. One with no pieces is empty."""

    line: int
    pieces: list[Piece]
    level: int = 0  # of a heading that the editors marked
    above: int = 0  # the height that earlier lines of the file took from the same column
    is_ended: bool = True  # or else the printed column goes on in the next line

    @property
    def height(self) -> int:
        """Commentary is printed small, two abreast."""
        sizes = ((len(_MARK.sub("", _GAIJI.sub("□", text))), is_note) for text, is_note, _ in self.pieces)
        return self.above + sum(-(-size // (2 if is_note else 1)) for size, is_note in sizes)

    @property
    def indent(self) -> int:
        first = self.pieces[0].text if self.pieces else ""
        return len(first) - len(first.lstrip())

    @property
    def text(self) -> str:
        """Without commentary, unless there is nothing else."""
        main = "".join(piece.text for piece in self.pieces if not piece.is_note).strip()
        return main or "".join(piece.text for piece in self.pieces).strip()


class Brackets:
    """Commentary stands in round brackets, which may run over several columns."""

    def __init__(self) -> None:
        self.depth = 0

    def pieces(self, text: str, ref: str) -> Iterator[Piece]:
        is_chinese = self.depth or HAN_CHARACTER.search(text) or text.startswith("(")  # not so No. 220(9)
        for piece in _BRACKET.split(text) if is_chinese else [text]:
            if piece == "(" or (piece == ")" and self.depth):
                self.depth += 1 if piece == "(" else -1
            elif words := piece.replace("/", "") if self.depth and not _GAIJI.fullmatch(piece) else piece:
                yield Piece(words, self.depth > 0, ref)


def read_columns(columns: Callable[[], Iterable[Column]]) -> Iterator[Paragraph]:
    """Bare text runs on until a column is left short. Punctuated text also waits for the end of a sentence."""
    heights = Counter(column.height for column in columns() if column.pieces and not column.above)
    tall = (height for height in heights if height > _LONGEST_HEADING)
    full = max(tall, key=lambda height: (heights[height], height), default=_LONGEST_HEADING + 1) - 1
    paragraph, first, is_punctuated = Annotated(), None, False
    for column, after in pairwise(chain(columns(), [Column(0, [])])):
        if not column.pieces:
            continue
        first = first or column
        for number, (text, is_note, ref) in enumerate(column.pieces):
            paragraph.cite(ref)
            paragraph.add(text if number else text.lstrip(), is_note)
        is_punctuated = is_punctuated or bool(_MARK.search(column.text))
        is_short = (column if is_punctuated else column._replace(above=0)).height < full
        if column.level or after.level or not after.pieces:
            ends = True
        elif is_punctuated:
            ends = _ends_punctuated(column, after, is_short)
        else:
            opens_a_sentence = first is column and _opens_a_sentence(column, after)
            ends = after.indent > column.indent or (is_short and not opens_a_sentence)
        if ends:
            yield from _finish(paragraph, first, first is column and is_short)
            first, is_punctuated = None, False


def _ends_punctuated(column: Column, after: Column, is_short: bool) -> bool:
    if after.text.startswith(_CANNOT_BEGIN) or (after.pieces[0].is_note and column.pieces[-1].is_note):
        return False
    if _FINISHED.search(end := column.text[-12:]):
        return is_short or not column.is_ended or after.indent > column.indent
    if _PAUSE.match(end[-1:]):
        return after.indent > 0  # verse
    return is_short and column.is_ended and headings.is_numbered(after.text)


def _opens_a_sentence(column: Column, after: Column) -> bool:
    """Whether a few bare characters before punctuated text are its beginning, and not its title."""
    text = column.text
    if not _PAUSE.search(after.text) or text.startswith("《") or not HAN_CHARACTER.search(text):
        return False
    if after.text.startswith(_CANNOT_BEGIN):
        return True
    is_named = headings.is_numbered(text) or headings.is_byline(text) or headings.names_a_work(text)
    return (
        not is_named and (not column.is_ended or column.above > 0 or len(text) <= _LONGEST_NAME) and not column.indent
    )


def _finish(paragraph: Annotated, first: Column, is_alone: bool) -> Iterator[Paragraph]:
    text = paragraph.text
    alone = is_alone and headings.could_be_heading(text)
    if first.level or (alone and headings.is_numbered(text)):
        return paragraph.finish("heading", first.level or headings.level_of(text), line=first.line)
    if alone and (headings.is_byline(text) or text.rstrip().endswith(("譯", "译"))):
        return paragraph.finish("byline", line=first.line)
    is_name = all(len(han_only(part)) <= _LONGEST_NAME for part in text.split()) or text.lstrip().startswith("《")
    if alone and (is_name or headings.names_a_work(text)):
        return paragraph.finish("heading", 2, line=first.line)
    return paragraph.finish(line=first.line)
