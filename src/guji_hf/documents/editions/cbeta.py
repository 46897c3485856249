"""CBETA's plain text: a header, and printed lines that each begin with their reference."""

import re
from collections.abc import Iterator

from ...core.text.characters import HAN_CHARACTER
from ...core.text.segments import each_line
from ..book import BookItem, BookTitle, Paragraph, Skipped
from ..plain.read import read_plain
from .columns import Brackets, Column, read_columns

# Canon, volume, work, page, register and line. A count in brackets says how many characters were moved down to it.
_LINE_HEAD = r"[ \t]*+([A-Z]{1,2}\d{2,3}n[A-Za-z]?\d{3,4}[A-Za-z_]?p[a-z]?\d{3,4}[a-z]\d{2,3})(?:\(\d+\))? ?[║‖∥]"
_HEADED = re.compile(f"^{_LINE_HEAD}", re.MULTILINE)
_TITLE = re.compile(r"^#? ?【經文資訊】(?:[^\r\n]{0,80}?No\. ?[A-Za-z0-9]+)?([^\r\n]*)", re.MULTILINE)
_HEADER = re.compile(r"#(?:[ #【]|[-=]{5}|\s*$)|【(?:經文資訊|版本記錄|編輯說明|原始資料|其[他它]事項)】|[-=]{20}")


def is_cbeta(text: str) -> bool:
    return bool(_HEADED.search(text, 0, 20_000) or _TITLE.search(text, 0, 500))


def read_cbeta(text: str) -> Iterator[BookItem]:
    if title := _TITLE.search(text, 0, 20_000):
        yield BookTitle(title[1].strip(" 《》"))
    yield from (
        Skipped("header line") for line in each_line(text) if _HEADER.match(line) and HAN_CHARACTER.search(line)
    )
    if _HEADED.search(text):
        yield from read_columns(lambda: _columns(text))
    else:  # an edition with a paragraph on each line
        lines = ("\n" if _HEADER.match(line) else line for line in each_line(text))
        yield from (one for one in read_plain("".join(lines)) if isinstance(one, Paragraph) and one.text.strip())


def _columns(text: str) -> Iterator[Column]:
    brackets = Brackets()
    for number, line in enumerate(each_line(text), 1):
        if head := _HEADED.match(line):
            words = line[head.end() :].rstrip()
            brackets.depth *= bool(words)
            yield Column(number, list(brackets.pieces(words, head[1])))
        elif line.strip() and not _HEADER.match(line):  # not the edition's, so a paragraph of its own
            brackets = Brackets()
            yield from (
                Column(number, []),
                Column(number, list(Brackets().pieces(line.rstrip(), ""))),
                Column(number, []),
            )
