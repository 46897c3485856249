"""Choose a reader by a file's content and name, and a writer by the user's wish."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO, Literal

from ..core.errors import GujiError, explained
from .book import Book, Found
from .kanripo import is_kanripo, read_kanripo
from .passage import Passage
from .plain import as_bilingual, as_text, read_lines, read_plain

Format = Literal["text", "bilingual", "jsonl", "html", "md", "docx", "epub"]
# A table that comes back with a column more has a format of its own: "csv" or "records".
EXTENSIONS = {
    "text": ".txt",
    "bilingual": ".txt",
    "jsonl": ".jsonl",
    "html": ".html",
    "md": ".md",
    "docx": ".docx",
    "epub": ".epub",
}
_TABLES = (".csv", ".tsv", ".jsonl")
READABLE = (".txt", ".text", ".md", ".markdown", ".docx", ".epub", *_TABLES)
BINARY = ("docx", "epub")
MOST_TEXT_BYTES = 200_000_000

_BY_EXTENSION = {extension: name for name, extension in reversed(EXTENSIONS.items())} | {
    ".htm": "html",
    ".markdown": "md",
}
_CANNOT_WRITE = (".pdf", ".doc", ".rtf", ".odt", ".xls", ".xlsx", ".mobi")
_CANNOT_READ = {
    b"%PDF-": "a PDF",
    b"{\\rtf": "an RTF document",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
}
_ZIP = b"PK\x03\x04"
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")


def open_book(
    source: Path | bytes,
    *,
    name: str = "",
    encoding: str | None = None,
    column: str | None = None,
    by_line: bool = False,
    column_if_table: bool = False,
    check: Callable[[int], None] | None = None,
) -> Book:
    """Read a file, or bytes that came under a `name` or through a pipe. Whatever is wrong with it is found now.

    With `column_if_table`, `column` is ignored unless the extension is a table's.
    """
    name = str(source) if isinstance(source, Path) else name
    name, suffix, title = name or "The input", Path(name).suffix.lower(), Path(name).stem
    column = None if column_if_table and suffix not in _TABLES else column
    if isinstance(source, Path) and not source.is_file():  # a pipe can be read only once
        source = source.read_bytes()

    def opened() -> IO[bytes]:
        return source.open("rb") if isinstance(source, Path) else BytesIO(source)

    with opened() as file:
        opening, size = file.read(8), file.seek(0, 2)
    if kind := next((kind for magic, kind in _CANNOT_READ.items() if opening.startswith(magic)), None):
        raise GujiError(f"{name} is {kind}, not plain text. Save it as DOCX, EPUB or a text file.")
    if opening.startswith(_ZIP) or (size and suffix[1:] in BINARY):
        if column:
            raise GujiError(f"{name} is not a CSV, TSV or JSONL file. Leave out --column, or save a sheet as CSV.")
        return Book(name, "text", partial(_read_archive, opened, name), title, check)
    if size > MOST_TEXT_BYTES:
        raise GujiError(f"{name} is over {MOST_TEXT_BYTES // 10**6} MB. Divide it, and give the folder as --input.")
    from .text import decode

    with opened() as file:
        text = decode(file.read(), name, encoding)
    if len(_CONTROL.findall(text, 0, 10_000)) > 1 + min(len(text), 10_000) // 100:
        raise GujiError(f"{name} is not plain text. Save it as a text file in UTF-8.")
    return Book(name, *_text_reader(text, name, suffix, column, by_line), title, check)


def text_book(text: str, column: str | None = None, by_line: bool = False) -> Book:
    return Book("The text", *_text_reader(text, "The text", "", column, by_line))


def _text_reader(
    text: str, name: str, suffix: str, column: str | None, by_line: bool
) -> tuple[str, Callable[[], Iterable[Found]]]:
    """The output format that suits the text, and its reader."""
    if column or (suffix in _TABLES and not by_line):
        from .columns import read_csv_column, read_json_column

        if suffix == ".jsonl" or (not suffix and text[:1000].lstrip().startswith("{")):
            return "records", partial(read_json_column, text, column, name)
        return "csv", partial(read_csv_column, text, column, name)
    if by_line:
        return "text", partial(read_lines, text)
    if suffix in (".md", ".markdown"):
        from .markdown import read_markdown

        return "md", partial(read_markdown, text)
    return "text", partial(read_kanripo if is_kanripo(text) else read_plain, text)


def _read_archive(opened: Callable[[], IO[bytes]], name: str) -> Iterator[Found]:
    from zipfile import ZipFile

    from .docx import read_docx
    from .epub import CONTAINER, read_epub

    with (
        explained(f"Cannot read {name}", "It may be damaged: get it again."),
        opened() as file,
        ZipFile(file) as archive,
    ):
        members = archive.namelist()
        if CONTAINER not in members and "_rels/.rels" not in members:
            raise GujiError(f"{name} is an archive, but not a DOCX or EPUB. Unpack it, and give the folder as --input.")
        yield from (read_epub if CONTAINER in members else read_docx)(archive, name)


def output_format(book: Book, asked: str | None, output: Path | None) -> str:
    """What was asked for, else what the output's extension says, else what suits the input."""
    suffix = output.suffix.lower() if output else ""
    if not asked and suffix in _CANNOT_WRITE:
        raise GujiError(f"Cannot write {suffix} files. Choose one of: {', '.join(sorted(_BY_EXTENSION))}.")
    chosen = asked or _BY_EXTENSION.get(suffix, book.format)
    if not asked and suffix in (".csv", ".tsv") and book.format == "records":
        raise GujiError("A JSONL table comes back as JSONL. Name an output that ends in .jsonl.")
    return "records" if (chosen, book.format) == ("jsonl", "records") else chosen


def write_book(
    stream: IO[bytes], passages: Iterable[Passage], kind: str, title: str, language: str, by_line: bool
) -> None:
    if kind == "docx":
        from .docx import write_docx

        write_docx(stream, passages, language)
    elif kind == "epub":
        from .epub import write_epub

        write_epub(stream, passages, title, language)
    else:
        write_text(stream, _as_pieces(passages, kind, title, language, by_line))


def _as_pieces(passages: Iterable[Passage], kind: str, title: str, language: str, by_line: bool) -> Iterator[str]:
    if kind == "jsonl":
        from .jsonl import as_jsonl

        return as_jsonl(passages, by_line)
    if kind == "html":
        from .html import as_html

        return as_html(passages, title, language)
    if kind == "md":
        from .markdown import as_markdown

        return as_markdown(passages)
    if kind in ("csv", "records"):
        from .columns import as_table

        return as_table(passages, is_json=kind == "records")
    return as_bilingual(passages) if kind == "bilingual" else as_text(passages)


def write_text(stream: IO[bytes], pieces: Iterable[str]) -> None:
    """Write UTF-8, with the line ends as they are, and end the last line."""
    last = "\n"
    for piece in filter(None, pieces):
        stream.write(piece.encode(errors="backslashreplace"))
        last = piece[-1]
    stream.write(b"" if last in "\r\n" else b"\n")
