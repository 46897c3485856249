"""The rows of a CSV, TSV or JSONL file, as people and spreadsheets save them. Every table is read through here."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from ...core.errors import GujiError
from ...core.text.segments import each_line

DELIMITERS = "\t,;，"
_TITLE_ROWS = 20  # how far down the header may stand
_OBJECT = re.compile(r'\s*+\{\s*+["}]')
_DELIMITER_HINT = re.compile(r'"?sep=.?"?[\s,;]*')  # a first line that Excel reads


class Record(NamedTuple):
    line: int  # where it starts
    typed: str  # with its line end
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [text for cell in self.cells if (text := cell.strip())]

    @property
    def has_content(self) -> bool:
        return bool(self.filled) and not _DELIMITER_HINT.fullmatch(self.typed)


def is_json(text: str) -> bool:
    return bool(_OBJECT.match(text))


def json_records(text: str, name: str) -> Iterator[tuple[int, str, dict[str, Any]]]:
    """Yield each line's number, the line, and its fields. An empty line has none."""
    for number, line in enumerate(each_line(text), 1):
        try:
            fields = json.loads(line) if line.strip() else {}
        except (ValueError, RecursionError) as error:
            raise _no_object(name, number) from error
        if not isinstance(fields, dict):
            raise _no_object(name, number)
        yield number, line, fields


def csv_records(text: str, delimiter: str, name: str, strict: bool = False) -> Iterator[Record]:
    """With `strict`, a quotation mark out of place is refused."""
    csv.field_size_limit(2**31 - 1)
    taken: list[str] = []

    def lines() -> Iterator[str]:
        for line in each_line(text):
            taken.append(line)
            yield line

    line = 1
    try:
        for cells in csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=strict):
            yield Record(line, "".join(taken), cells)
            line += len(taken)
            taken.clear()
    except csv.Error as error:
        raise GujiError(f"{name}, line {line}: {error}. Check the quotation marks there.") from error


def opening(text: str, delimiter: str, name: str) -> list[Record]:
    """The rows among which a header may stand."""
    return list(islice((record for record in csv_records(text, delimiter, name) if record.has_content), _TITLE_ROWS))


def find_header(
    text: str, name: str, delimiters: Iterable[str], is_header: Callable[[list[str]], bool]
) -> tuple[str, Record] | None:
    """The first delimiter that gives a header, and that row. A title that repeats a heading is passed over."""
    for delimiter in dict.fromkeys(delimiters):
        if headers := [record for record in opening(text, delimiter, name) if is_header(record.cells)]:
            return delimiter, next((record for record in headers if len(record.filled) > 1), headers[0])
    return None


def key_of(heading: str) -> str:
    return heading.strip().casefold()


def _no_object(name: str, line: int) -> GujiError:
    return GujiError(f"{name}, line {line}: expected an object. Give one JSON object on each line.")
