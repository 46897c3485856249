"""Translate one column of a CSV, TSV or JSONL file. The translation is a new last column; all else stays as typed."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

from ..core.errors import GujiError
from ..core.segments import each_line
from .book import Paragraph
from .passage import Passage
from .table import DELIMITERS

_TITLE_ROWS = 20  # how far down the header may stand
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


class _Record(NamedTuple):
    line: int
    typed: str
    cells: list[str]


def read_json_column(text: str, column: str | None, name: str) -> Iterator[Paragraph]:
    found, keys = False, list[str]()
    for number, line in enumerate(each_line(text), 1):
        try:
            record = json.loads(line) if line.strip() else {}
            keys, cell = keys or list(record.keys()), record.get(column)
        except (ValueError, AttributeError, RecursionError) as error:
            raise GujiError(f"{name}, line {number} is not a JSON object. Give one object on each line.") from error
        found |= column in record
        if cell is None:
            yield Paragraph("", line=number, record=(line, ""))
        elif isinstance(cell, str):
            head, _, tail = line.rpartition("}")
            yield Paragraph(cell + "\n", line=number, record=(f'{head}, "{_new_name(list(record))}": ', "}" + tail))
        else:
            raise GujiError(f"{name}, line {number}: {column} is not text. Name another --column.")
    if keys and not found:
        raise _no_column(name, column, keys)


def read_csv_column(text: str, column: str | None, name: str) -> Iterator[Paragraph]:
    """`column` is a heading or, in a table with no header, a number from 1."""
    csv.field_size_limit(2**31 - 1)
    openings = {one: list(islice(_records(text, one, name, strict=False), _TITLE_ROWS)) for one in DELIMITERS}
    usual = max(DELIMITERS[:3], key=lambda one: sum(len(record.cells) > 1 for record in openings[one]))
    headers = [
        (delimiter, record)
        for delimiter in (usual, *DELIMITERS)
        for record in openings[delimiter]
        if column and _key(column) in map(_key, record.cells)
    ]
    numbered = column is not None and column.isdecimal() and int(column) > 0
    if headers and not (numbered and headers[0][1].line > 1):
        delimiter, header = headers[0]
        place, *others = (place for place, cell in enumerate(header.cells) if _key(cell) == _key(column or ""))
        if others:
            raise GujiError(f"{name} has several columns named {column}. Rename all but one.")
        first, width = header.line, len(header.cells)
    else:
        widest = max((record.cells for record in openings[usual]), key=len, default=[])
        if widest and not (numbered and int(column or 0) <= len(widest)):
            raise _no_column(name, column, widest)
        delimiter, first, width, place = usual, 0, len(widest), int(column or 0) - 1 if numbered else 0

    for line, typed, cells in _records(text, delimiter, name, strict=True):
        row = typed.rstrip("\r\n")
        before, end = row + delimiter * (1 + width - len(cells)), typed[len(row) :]
        if line < first or not any(cells):
            yield Paragraph("", line=line, record=(typed, ""))
        elif len(cells) > width:
            raise GujiError(f"{name}, line {line}: too many columns. Quote the cells that hold the delimiter.")
        elif line == first:
            yield Paragraph("", line=line, record=(before + _new_name(cells), end))
        else:
            yield Paragraph("".join(cells[place : place + 1]) + "\n", line=line, record=(before, end))


def as_table(passages: Iterable[Passage], is_json: bool) -> Iterator[str]:
    for passage in passages:
        before, after = passage.paragraph.record or ("", "")
        cell = passage.text.removesuffix("\n")
        if is_json and passage.text:
            cell = json.dumps(cell, ensure_ascii=False)
        elif not is_json:
            cell = "'" * cell.lstrip().startswith(_FORMULA_STARTS) + cell  # or a spreadsheet would run it
            if any(character in cell for character in f'"\r\n{DELIMITERS[:3]}{before[-1:]}'):
                cell = '"' + cell.replace('"', '""') + '"'
        yield before + cell + after


def _records(text: str, delimiter: str, name: str, strict: bool) -> Iterator[_Record]:
    taken: list[str] = []

    def lines() -> Iterator[str]:
        for line in each_line(text):
            taken.append(line)
            yield line

    line = 1
    try:
        for cells in csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=strict):
            yield _Record(line, "".join(taken), cells)
            line += len(taken)
            taken.clear()
    except csv.Error as error:
        raise GujiError(f"{name}, line {line}: {error}. Check the quotation marks there.") from error


def _key(heading: str) -> str:
    return heading.strip().casefold()


def _new_name(headings: Sequence[str]) -> str:
    names = ("translation" if number == 1 else f"translation_{number}" for number in count(1))
    return next(name for name in names if name not in map(_key, headings))


def _no_column(name: str, column: str | None, headings: Sequence[str]) -> GujiError:
    problem = f"{name} has no column {column}" if column else f"{name} is a table"
    choices = ", ".join(f"{heading.strip()!r:.30}" for heading in headings[:12])
    return GujiError(f"{problem}. Give --column with one of: {choices}; or a column's number, if there is no header.")
