"""Where a command's text comes from and goes to."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from ..core.errors import GujiError
from ..documents.book import Book
from ..documents.formats import open_book, text_book, write_text
from ..jobs.output import check_output, writing


def read_book(
    text: str | None, file: Path | None, encoding: str | None, column: str | None = None, by_line: bool = False
) -> Book:
    source = _source(text, file)
    if isinstance(source, str):
        return text_book(source, column=column, by_line=by_line)
    return open_book(source, encoding=encoding, column=column, by_line=by_line)


def read_input(text: str | None, file: Path | None, encoding: str | None, output: Path | None) -> str:
    """Plain text as it is, or the text of a DOCX or EPUB."""
    check_output(output, file)
    return "".join(paragraph.text for paragraph in read_book(text, file, encoding, by_line=True).paragraphs())


def write_output(pieces: Iterable[str], output: Path | None) -> None:
    with writing(output) as stream:
        write_text(stream, pieces)


def _source(text: str | None, file: Path | None) -> str | bytes | Path:
    if text is not None and file:
        raise GujiError("Both a text and --input were given. Give one.")
    if text is not None:
        unreadable = any("\udc80" <= character <= "\udcff" for character in text)  # by the locale
        return os.fsencode(text) if unreadable else text
    if not file and sys.stdin.isatty():
        raise GujiError("There is no text. Give it as an argument, with --input FILE, or through a pipe.")
    return file or sys.stdin.buffer.read()
