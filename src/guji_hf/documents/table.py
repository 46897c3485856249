"""Two columns of text: a glossary, a memory, or pairs of source and translation."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from ..core.errors import GujiError
from ..core.text.characters import HAN_CHARACTER
from .sheets.records import DELIMITERS, Record, csv_records, find_header, is_json, json_records, key_of
from .sheets.write import unguarded
from .text import decode

log = logging.getLogger(__name__)
_HEADINGS = (
    set("term source classical 术语 術語 词 詞 词语 詞語 词条 詞條 原文 原词 文言 文言文".split()),
    set("rendering target translation modern 译文 譯文 译法 譯法 译名 譯名 翻译 翻譯 释义 釋義 白话 白話".split()),
    {"genre"},
)
_EITHER = "text"  # the heading of a translation that guji wrote, and often of a column that it was given
_BEFORE_XML = b"\xef\xbb\xbf\xfe\xff\0 \t\r\n"  # byte order marks and white space, in UTF-8 or UTF-16
_Kind = Literal["glossary", "memory", "pairs"]


class Row(NamedTuple):
    line: int
    source: str
    target: str
    genre: str  # empty unless a column has that heading


class _Columns(NamedTuple):
    source: int
    target: int
    genre: int | None = None


def read_rows(path: Path) -> list[Row]:
    return _parse_rows(decode(path.read_bytes(), str(path)), str(path), "pairs")


def read_glossary(path: Path) -> dict[str, str]:
    return parse_glossary(decode(path.read_bytes(), str(path)), str(path))


def read_memory(path: Path) -> list[tuple[str, str]]:
    if not path.is_file() and not path.is_fifo():
        raise GujiError(f"There is no file {path}. Give a memory as CSV, TSV, JSONL or TMX.")
    return parse_memory(path.read_bytes(), str(path))


def parse_memory(content: bytes, path: str) -> list[tuple[str, str]]:
    """Sources with their translations, in order. `path` says in a message where the bytes came from."""
    if content[:100].lstrip(_BEFORE_XML).startswith(b"<"):
        from .sheets.tmx import tmx_pairs

        rows = [Row(*pair, "") for pair in tmx_pairs(content, path)]
    else:
        found = _rows(decode(content, path), path, "memory")
        rows = [Row(row.line, unguarded(row.source), unguarded(row.target), "") for row in found]
    rows = _filled([row for row in rows if row.source or row.target], path)
    last = {row.source: row for row in rows}
    if other := next((row for row in rows if last[row.source].target != row.target), None):
        lines = other.line, last[other.source].line
        log.warning(
            "guji: %s, lines %d and %d translate the same text. In each such case the later is used.", path, *lines
        )
    return [(row.source, row.target) for row in rows]


def parse_glossary(text: str, path: str) -> dict[str, str]:
    """`path` says in a message where the text came from."""
    glossary: dict[str, str] = {}
    for row in _parse_rows(text, path, "glossary"):
        if len((row.source + row.target).splitlines()) > 1:
            raise GujiError(f"{path}, line {row.line}: a cell has a line break or an unclosed quote. Remove it.")
        if glossary.setdefault(row.source, row.target) != row.target:
            raise GujiError(f"{path}, line {row.line}: {row.source} already has another rendering. Keep one.")
    return glossary


def _parse_rows(text: str, path: str, kind: _Kind) -> list[Row]:
    if not (rows := list(_rows(text, path, kind))):
        raise GujiError(f"{path} has no rows. Give two columns: the Classical Chinese, then the modern.")
    return _filled(rows, path)


def _rows(text: str, path: str, kind: _Kind) -> Iterator[Row]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return _json_rows(text, path) if is_json(text) else _csv_rows(text, path, kind)


def _filled(rows: list[Row], path: str) -> list[Row]:
    for row in rows:
        if not row.target and (stray := next((one for one in DELIMITERS if one in row.source), None)):
            raise GujiError(
                f"{path}, line {row.line}: the second column is empty, or the file mixes {stray!r} with another "
                "delimiter. Give two columns, parted as in the other rows."
            )
        if not row.source or not row.target:
            raise GujiError(f"{path}, line {row.line}: one of the two columns is empty. Fill it or remove the row.")
    return rows


def _json_rows(text: str, path: str) -> Iterator[Row]:
    for line, typed, fields in json_records(text, path):
        columns = _columns(list(fields))
        cells = [value if isinstance(value, str) else None for value in fields.values()]
        if columns and cells[columns.source] is not None:
            row = _row(line, [cell or "" for cell in cells], columns)
            # The JSONL of a translation also has a record for each title and other text that stayed as it was.
            yield from [row] * (row.source != row.target or fields.get("origin") != "as-typed")
        elif typed.strip():
            raise GujiError(f'{path}, line {line}: expected an object such as {{"source": "…", "target": "…"}}.')


def _csv_rows(text: str, path: str, kind: _Kind) -> Iterator[Row]:
    found = find_header(text, path, DELIMITERS, lambda cells: bool(_columns(cells)))
    delimiter, header = found or (_pair_delimiter(text, path), None)
    # A memory's cell may have line breaks, so only a strict reading shows an unclosed quote.
    records = [record for record in csv_records(text, delimiter, path, kind == "memory") if record.has_content]
    if kind == "glossary" and not (header and len(header.filled) > 2):
        records = [_unmixed(record, delimiter, path) for record in records]
    if header and (named := _columns(header.cells)):
        above = (record for record in records if record.line < header.line)
        if not (first := next((record for record in above if _is_pair(record, named)), None)):
            rows = (record for record in records if record.line > header.line and record.filled != header.filled)
            return _checked(rows, len(header.cells), named, path)
        if len(header.filled) > 2 or named.source > named.target:
            raise GujiError(
                f"{path}, line {header.line} looks like a header, but line {first.line} is already a pair. "
                "Move the header to the top, or remove what stands above it."
            )
    start = min((next(place for place, cell in enumerate(one.cells) if cell.strip()) for one in records), default=0)
    return _checked(records, start + 2, _Columns(start, start + 1), path)


def _pair_delimiter(text: str, path: str) -> str:
    """With no header, it is the one that gives the most rows of two cells."""
    return max(DELIMITERS, key=lambda one: sum(len(record.filled) == 2 for record in csv_records(text, one, path)))


def _unmixed(record: Record, delimiter: str, path: str) -> Record:
    """A glossary that is typed by hand changes between , and ， with the keyboard."""
    others = [one for one in DELIMITERS if one != delimiter and one in record.filled[0]]
    # Beside a stronger delimiter, ， and ; are part of the term.
    if not others or (len(record.filled) > 1 and (delimiter != "，" or record.typed.lstrip().startswith('"'))):
        return record
    other = next(csv_records(record.typed, others[0], path))
    if len(record.filled) > 1 or len(other.filled) > 2:
        raise GujiError(
            f"{path}, line {record.line}: the file mixes {delimiter!r} and {others[0]!r}, so it is unclear where "
            "this term ends. Use one of them between the columns."
        )
    return other._replace(line=record.line)


def _is_pair(record: Record, columns: _Columns) -> bool:
    """As opposed to a title, or a line such as `日期：,2026`."""
    _, source, target, _ = _row(record.line, record.cells, columns)
    return bool(target and HAN_CHARACTER.search(source)) and not source.endswith((":", "："))


def _columns(header: Sequence[str]) -> _Columns | None:
    names = list(map(key_of, header))
    if _HEADINGS[0].isdisjoint(names) and _HEADINGS[1].isdisjoint(names):
        return None
    source, target, genre, either = (
        next((place for place, name in enumerate(names) if name in known), None) for known in (*_HEADINGS, {_EITHER})
    )
    source, target = (either if place is None else place for place in (source, target))
    return None if source is None or target is None else _Columns(source, target, genre)


def _checked(records: Iterable[Record], width: int, columns: _Columns, path: str) -> Iterator[Row]:
    for line, _, cells in records:
        if (again := _columns(cells)) and again[:2] != columns[:2]:
            raise GujiError(
                f"{path}, line {line} looks like a header with other columns. Keep one order, and one header."
            )
        if any(map(str.strip, cells[width:])):
            raise GujiError(
                f"{path}, line {line}: too many columns. Quote cells that hold the delimiter, "
                "or head the two columns to use `source` and `target`."
            )
        yield _row(line, cells, columns)


def _row(line: int, cells: Sequence[str], columns: _Columns) -> Row:
    return Row(line, *(cells[place].strip() if place is not None and place < len(cells) else "" for place in columns))
