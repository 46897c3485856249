"""Where a command's text comes from and goes to."""

import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import GujiError
from ..core.overwriting import protecting
from ..documents.book import Book
from ..documents.formats import check_text_output, open_book, text_book
from ..documents.writing import write_text
from ..jobs.output import writing

if TYPE_CHECKING:
    from ..engines.model import StoredModel

_STANDARD_INPUT = 0


def read_book(
    text: str | None, file: Path | None, encoding: str | None, column: str | None = None, by_line: bool = False
) -> Book:
    source = _source(text, file)
    if isinstance(source, str):
        return text_book(source, column=column, by_line=by_line)
    return open_book(source, encoding=encoding, column=column, by_line=by_line)


def read_input(text: str | None, file: Path | None, encoding: str | None) -> str:
    """Plain text as it is, or the text of a file with markup."""
    return "".join(paragraph.text for paragraph in read_book(text, file, encoding, by_line=True).paragraphs())


def input_of(text: str | None, file: Path | None) -> Path | int | None:
    """The file that the text is read from, which may be behind standard input."""
    return file or (_STANDARD_INPUT if text is None else None)


def write_output(pieces: Callable[[], Iterable[str]], output: Path | None, command: str, model: "StoredModel") -> None:
    """`pieces` is not called unless the output may be written."""
    from ..jobs.inputs import model_folders

    check_text_output(output)
    with protecting(*model_folders(model)), writing(output, command) as stream:
        write_text(stream, pieces())


def _source(text: str | None, file: Path | None) -> str | bytes | Path:
    if text is not None and file:
        raise GujiError("Both a text and --input were given. Give one.")
    if text is not None:
        unreadable = any("\udc80" <= character <= "\udcff" for character in text)  # by the locale
        return os.fsencode(text) if unreadable else text
    if not file and (not sys.stdin or sys.stdin.isatty()):
        raise GujiError("There is no text. Give it as an argument, with --input FILE, or through a pipe.")
    return file or sys.stdin.buffer.read()
