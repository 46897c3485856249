"""Write cells that a spreadsheet takes for text, and pairs that a memory reads back."""

import re
from collections.abc import Iterable, Iterator

_FORMULA = re.compile(r"'*+\s*+[-=+@＝＋－＠]")


def guarded(cell: str) -> str:
    """With a leading apostrophe if a spreadsheet would run it, or if it looks as though it had been given one."""
    return "'" + cell if _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def as_cell(text: str, delimiter: str) -> str:
    """It is quoted if any spreadsheet might cut it, whatever delimiter that one expects."""
    cell = guarded(text)
    return '"' + cell.replace('"', '""') + '"' if any(one in cell for one in f'"\r\n\t,;{delimiter}') else cell


def as_pairs(pairs: Iterable[tuple[str, str]], delimiter: str) -> Iterator[str]:
    yield f"source{delimiter}target\n"
    for pair in pairs:
        yield delimiter.join(as_cell(side, delimiter) for side in pair) + "\n"
