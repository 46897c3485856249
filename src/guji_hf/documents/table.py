"""Two columns of text, from CSV, TSV or JSONL as people and spreadsheets save them."""

import csv
import io
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..core.errors import GujiError
from .text import decode

_HEADINGS = (
    {
        "term",
        "source",
        "classical",
        "术语",
        "術語",
        "词",
        "詞",
        "词语",
        "詞語",
        "词条",
        "詞條",
        "原文",
        "原词",
        "文言",
        "文言文",
    },
    {
        "rendering",
        "target",
        "translation",
        "modern",
        "译文",
        "譯文",
        "译法",
        "譯法",
        "译名",
        "譯名",
        "翻译",
        "翻譯",
        "释义",
        "釋義",
        "白话",
        "白話",
    },
    {"genre"},
)
DELIMITERS = "\t,;，"

_Lines = list[tuple[int, list[str]]]


class Row(NamedTuple):
    line: int
    source: str
    target: str
    genre: str  # empty unless a column has that heading


def read_rows(path: Path) -> list[Row]:
    return _parse_rows(decode(path.read_bytes(), str(path)), str(path))


def _parse_rows(text: str, path: str) -> list[Row]:
    rows = list(_json_rows(text, path) if text.lstrip().startswith("{") else _csv_rows(text, path))
    if not rows:
        raise GujiError(f"{path} has no rows. Give two columns: the Classical Chinese, then the modern.")
    for row in rows:
        if not row.source or not row.target:
            raise GujiError(f"{path}, line {row.line}: one of the two columns is empty. Fill it or remove the row.")
    return rows


def read_glossary(path: Path) -> dict[str, str]:
    return parse_glossary(decode(path.read_bytes(), str(path)), str(path))


def parse_glossary(text: str, path: str) -> dict[str, str]:
    """`path` says in a message where the text came from."""
    glossary: dict[str, str] = {}
    for row in _parse_rows(text, path):
        if "\n" in row.source + row.target:
            raise GujiError(f"{path}, line {row.line}: a cell has a line break or an unclosed quote. Remove it.")
        if glossary.setdefault(row.source, row.target) != row.target:
            raise GujiError(f"{path}, line {row.line}: {row.source} already has another rendering. Keep one.")
    return glossary


def _json_rows(text: str, path: str) -> Iterator[Row]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                record = json.loads(line)
                cells = [record[key].strip() if isinstance(record[key], str) else "" for key in record]
                columns = _columns(list(record))
            except (ValueError, TypeError):
                columns = None
            if not columns:
                raise GujiError(f'{path}, line {number}: expected an object such as {{"source": "…", "target": "…"}}.')
            yield _row(number, cells, columns)


def _csv_rows(text: str, path: str) -> Iterator[Row]:
    try:
        readings = [_split(text, delimiter) for delimiter in DELIMITERS]
    except csv.Error as error:
        raise GujiError(f"{path} is not a table ({error}). Save it as CSV or TSV.") from error
    for lines in readings:
        for place, (_, header) in enumerate(lines):  # whatever stands above the header is a title
            if columns := _columns(header):
                yield from _checked(lines[place + 1 :], len(header), columns, path)
                return
    # With no header, the delimiter is the one that gives the most rows of two cells.
    lines = max(readings, key=lambda lines: sum(sum(map(bool, cells)) == 2 for _, cells in lines))
    first = min((next(place for place, cell in enumerate(cells) if cell) for _, cells in lines), default=0)
    yield from _checked(lines, first + 2, [first, first + 1, None], path)


def _split(text: str, delimiter: str) -> _Lines:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    lines = ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
    return [(number, cells) for number, cells in lines if any(cells) and not cells[0].startswith("sep=")]


def _columns(header: Sequence[str]) -> list[int | None] | None:
    names = [name.casefold() for name in header]
    columns = [next((place for place, name in enumerate(names) if name in known), None) for known in _HEADINGS]
    return None if None in columns[:2] else columns


def _checked(lines: _Lines, width: int, columns: Sequence[int | None], path: str) -> Iterator[Row]:
    for number, cells in lines:
        if any(cells[width:]):
            raise GujiError(
                f"{path}, line {number}: too many columns. Quote cells that hold the delimiter, "
                "or head the two columns to use `source` and `target`."
            )
        yield _row(number, cells, columns)


def _row(number: int, cells: Sequence[str], columns: Sequence[int | None]) -> Row:
    return Row(number, *(cells[column] if column is not None and column < len(cells) else "" for column in columns))
