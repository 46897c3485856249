"""Translate one column of a CSV, TSV or JSONL file. The translation is a new last column; all else stays as typed."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from ...core.errors import GujiError
from ...core.text.characters import HAN_CHARACTER
from ..book import BookItem, Paragraph, Skipped
from ..passage import Passage
from .records import DELIMITERS, Record, csv_records, find_header, json_records, key_of, opening
from .write import as_cell

_NUMBER = re.compile(r"\d{1,9}")
_MOST_MISSING_CELLS = 1_000  # in one row; each is written out


class Place(NamedTuple):
    """Where the text stands in a CSV or TSV file."""

    delimiter: str
    header_line: int  # 0 if there is no header
    width: int
    column: int


def read_json_column(text: str, column: str | None, name: str) -> Iterator[Paragraph]:
    found, keys = False, list[str]()
    for line, typed, fields in json_records(text, name):
        keys = keys or list(fields)
        own = column if column in fields else next((key for key in fields if key_of(key) == key_of(column or "")), None)
        found |= own is not None
        if own is None or fields[own] is None:
            yield Paragraph("", line=line, record=(typed, ""))
        elif isinstance(fields[own], str):
            head, _, tail = typed.rpartition("}")
            yield Paragraph(fields[own] + "\n", line=line, record=(f'{head}, "{_new_name(fields)}": ', "}" + tail))
        else:
            raise GujiError(f"{name}, line {line}: {column} is not text. Name another --column.")
    if keys and not found:
        raise _no_column(name, column, keys)


def locate(text: str, column: str | None, name: str, default: str) -> Place:
    """`column` is a heading or, in a table with no header, a number from 1. `default` parts a lone column."""
    openings = {one: opening(text, one, name) for one in (default, *DELIMITERS[:3])}
    shares = {one: sum(len(row.cells) > 1 for row in rows) / max(1, len(rows)) for one, rows in openings.items()}
    usual = max(shares, key=lambda one: shares[one] * (shares[one] >= 0.5))
    widest = max((record.cells for record in openings[usual]), key=len, default=[])
    number = int(column) if column and _NUMBER.fullmatch(column) else 0
    is_position, wanted = 0 < number <= len(widest), key_of(column or "")

    if wanted and (found := find_header(text, name, (usual, *DELIMITERS), lambda cells: wanted in map(key_of, cells))):
        delimiter, header = found
        place, *others = (place for place, cell in enumerate(header.cells) if key_of(cell) == wanted)
        if not is_position or _heads_chinese(header, place, openings[usual]):
            if others:
                raise GujiError(f"{name} has several columns named {column}. Rename all but one.")
            return Place(delimiter if len(header.cells) > 1 else default, header.line, len(header.cells), place)
    if widest and not is_position:
        raise _no_column(name, column, widest)
    return Place(usual, 0, len(widest), max(0, number - 1))


def _heads_chinese(header: Record, place: int, rows: Sequence[Record]) -> bool:
    """A number is a heading, and not a value, in a first row that has no Chinese and stands over some."""
    below = "".join(cell for row in rows[1:] for cell in row.cells[place : place + 1])
    return header == rows[0] and not HAN_CHARACTER.search(header.typed) and bool(HAN_CHARACTER.search(below))


def read_csv_column(text: str, place: Place, name: str) -> Iterator[BookItem]:
    delimiter, header_line, width, column = place
    for record in csv_records(text, delimiter, name, strict=True):
        line, typed, cells = record
        row = typed.rstrip("\r\n")
        if line < header_line or not record.has_content:
            yield from [Skipped("title row")] * bool(HAN_CHARACTER.search(typed))
            yield Paragraph("", line=line, record=(typed, ""))
            continue
        if len(cells) > width:
            if not row.endswith(delimiter * (len(cells) - width)) or any(cells[width:]):
                raise GujiError(f"{name}, line {line}: too many columns. Quote the cells that hold the delimiter.")
            row = row[: width - len(cells)]  # the new column takes the place of the first empty cell left over
        if width - len(cells) > _MOST_MISSING_CELLS:
            raise GujiError(f"{name}, line {line} lacks over {_MOST_MISSING_CELLS:,} cells. Remove the unused columns.")
        before, end = row + delimiter * max(1, 1 + width - len(cells)), typed[len(typed.rstrip("\r\n")) :]
        if line == header_line:
            yield Paragraph("", line=line, record=(before + _new_name(cells), end))
        else:
            yield Paragraph("".join(cells[column : column + 1]) + "\n", line=line, record=(before, end))


def as_table(passages: Iterable[Passage], is_json: bool) -> Iterator[str]:
    for passage in passages:
        before, after = passage.paragraph.record or ("", "")
        cell = passage.text.removesuffix("\n")
        if is_json and passage.text:
            cell = json.dumps(cell, ensure_ascii=False)
        elif not is_json:
            cell = as_cell(cell, before[-1:])
        yield before + cell + after


def _new_name(headings: Iterable[str]) -> str:
    taken = set(map(key_of, headings))
    names = ("translation" if number == 1 else f"translation_{number}" for number in count(1))
    return next(name for name in names if name not in taken)


def _no_column(name: str, column: str | None, headings: Sequence[str]) -> GujiError:
    problem = f"{name} has no column {column}" if column else f"{name} is a table"
    choices = ", ".join(f"{heading.strip()!r:.30}" for heading in headings[:12])
    return GujiError(f"{problem}. Give --column with one of: {choices}; or a column's number, if there is no header.")
