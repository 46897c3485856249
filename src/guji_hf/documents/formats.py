"""Choose a reader by a file's content and name, and a writer by the user's wish."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO, Literal

from ..core.errors import GujiError, explained
from . import foreign
from .book import MARKUP_PER_CHARACTER, Book, BookItem
from .editions.cbeta import is_cbeta, read_cbeta
from .editions.kanripo import is_kanripo, read_kanripo
from .plain.read import read_lines, read_plain

Format = Literal["text", "bilingual", "jsonl", "html", "md", "docx", "epub", "tmx", "pairs"]
# A table that comes back with a column more has a format of its own: "csv" or "records".
EXTENSIONS = {
    "text": ".txt",
    "bilingual": ".txt",
    "jsonl": ".jsonl",
    "html": ".html",
    "md": ".md",
    "docx": ".docx",
    "epub": ".epub",
    "tmx": ".tmx",
    "pairs": ".csv",
}
_TABLES = (".csv", ".tsv", ".jsonl")
_JSON = (".jsonl", ".ndjson", ".json")  # any of them may hold an object on each line
_MARKED_UP = {
    **dict.fromkeys((".html", ".htm", ".xhtml", ".xht", ".shtml"), "html"),
    **dict.fromkeys((".xml", ".tei"), "xml"),
    **dict.fromkeys((".wiki", ".wikitext", ".mediawiki"), "wikitext"),
}
READABLE = (".txt", ".text", ".md", ".markdown", ".docx", ".epub", *_MARKED_UP, *_TABLES)
BINARY = ("docx", "epub")
MOST_TEXT_BYTES = 200_000_000
MOST_MARKUP = 3_000_000  # tags, attributes and brackets in a page, whose whole tree is held in memory

_BY_EXTENSION = {extension: name for name, extension in reversed(EXTENSIONS.items())} | {
    ".htm": "html",
    ".markdown": "md",
    ".tsv": "pairs",
}
NOT_WRITTEN = frozenset((foreign.EXTENSIONS.keys() | _MARKED_UP.keys()) - _BY_EXTENSION.keys())
_PROLOGUE = r"(?:\s|<\?[^<>]*+>|<!--(?:[^-]|-(?!->))*+-->)*+"
# How a text begins, for one that comes through a pipe or under another name.
_BEGINNINGS = {
    "html": re.compile(rf"{_PROLOGUE}<(?:!doctype\s++html|(?:html|head|body)[\s>])", re.IGNORECASE),
    "xml": re.compile(r"\s*+<(?:\?xml\s|!DOCTYPE\s|TEI[\s>])"),
    "wikitext": re.compile(
        r"(?:\s|\{\{[^{}]*+\}\}|__[A-Z]++__|</?[a-z]++>)*?\{\{\s*+(?:\w*header2?|novel)\s*+\|", re.I
    ),
}
_OPENING_CHARACTERS = 4000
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
    foreign.check_opening(opening, name)
    is_archive = opening.startswith(_ZIP) or (size and suffix[1:] in BINARY)
    if column and (is_archive or suffix in _MARKED_UP):
        raise GujiError(f"{name} is not a CSV, TSV or JSONL file. Leave out --column, or save a sheet as CSV.")
    if is_archive:
        return Book(name, "text", partial(_read_archive, opened, name, check), title, check)
    if not (column and suffix in _JSON):
        foreign.check_extension(suffix, name)
    if size > MOST_TEXT_BYTES:
        raise GujiError(f"{name} is over {MOST_TEXT_BYTES // 10**6} MB. Divide it, and give the folder as --input.")
    from .text import decode

    with opened() as file:
        text = decode(file.read(), name, encoding)
    if len(_CONTROL.findall(text, 0, 10_000)) > 1 + min(len(text), 10_000) // 100:
        raise GujiError(f"{name} is not plain text. Save it as a text file in UTF-8.")
    return _text_book(text, name, suffix, column, by_line, title, check)


def text_book(text: str, column: str | None = None, by_line: bool = False) -> Book:
    return _text_book(text, "The text", "", column, by_line)


def _text_book(
    text: str,
    name: str,
    suffix: str,
    column: str | None,
    by_line: bool,
    title: str = "",
    check: Callable[[int], None] | None = None,
) -> Book:
    book = partial(Book, name, title=title, check=check)
    is_table = bool(column) or (suffix in _TABLES and not by_line)
    if check:  # markup and empty rows take time, though they give no characters
        check(
            text.count("\n") + text.count("\r") - text.count("\r\n") if is_table else len(text) // MARKUP_PER_CHARACTER
        )
    if is_table:
        from .sheets.columns import locate, read_csv_column, read_json_column
        from .sheets.records import is_json

        if suffix in _JSON or is_json(text):
            return book("records", partial(read_json_column, text, column, name))
        place = locate(text, column, name, "\t" if suffix == ".tsv" else ",")
        return book("csv", partial(read_csv_column, text, place, name), delimiter=place.delimiter)
    if by_line and suffix not in _MARKED_UP:
        return book("text", partial(read_lines, text))
    begins_as = next((kind for kind, sign in _BEGINNINGS.items() if sign.match(text, 0, _OPENING_CHARACTERS)), None)
    if kind := begins_as if begins_as == "html" else _MARKED_UP.get(suffix, begins_as):
        return book("text", _markup_reader(kind, text, name))
    foreign.check_text(text, name)
    if suffix in (".md", ".markdown"):
        from .markdown.read import read_markdown

        return book("md", partial(read_markdown, text, name))
    return book(
        "text", partial(read_kanripo if is_kanripo(text) else read_cbeta if is_cbeta(text) else read_plain, text)
    )


def _markup_reader(kind: str, text: str, name: str) -> Callable[[], Iterable[BookItem]]:
    """A page is parsed whole, so what it gives is kept for the next reading."""
    if sum(map(text.count, "<&={[|\n" if kind == "wikitext" else "<&=")) > MOST_MARKUP:
        raise GujiError(f"{name} has too much markup: over {MOST_MARKUP:,} tags. Divide it into volumes.")
    if kind == "html":
        from .web.read import read_html

        found = read_html(text)
    elif kind == "xml":
        from .editions.tei import read_tei

        found = read_tei(text, name)
    else:
        from .wiki.read import read_wikitext

        found = read_wikitext(text)
    with explained(f"Cannot read {name}", "It may be damaged: get it again."):
        return list(found).__iter__


def is_book(file: Path) -> bool:
    """Whether a file in a folder is to be translated. Most XML is data."""
    if file.suffix.lower() != ".xml":
        return file.suffix.lower() in READABLE
    try:
        with file.open("rb") as content:
            return b"<tei" in content.read(_OPENING_CHARACTERS).replace(b"\0", b"").lower()
    except OSError:  # which is reported when it is opened as a book
        return True


def _read_archive(
    opened: Callable[[], IO[bytes]], name: str, check: Callable[[int], None] | None
) -> Iterator[BookItem]:
    from zipfile import ZipFile

    from .archive import CONTAINER, Archive
    from .docx.read import read_docx
    from .epub.read import read_epub

    with (
        explained(f"Cannot read {name}", "It may be damaged: get it again."),
        opened() as file,
        ZipFile(file) as packed,
    ):
        archive = Archive(packed, name, check)
        if archive.members.isdisjoint([CONTAINER, "_rels/.rels"]):
            raise GujiError(f"{name} is an archive, but not a DOCX or EPUB. Unpack it, and give the folder as --input.")
        yield from (read_epub if CONTAINER in archive.members else read_docx)(archive)


def output_format(book: Book, asked: str | None, output: Path | None) -> str:
    """What was asked for, else what the output's extension says, else what suits the input.

    A file is never written under an extension that promises something else.
    """
    suffix = output.suffix.lower() if output else ""
    chosen = asked or _BY_EXTENSION.get(suffix, book.format)
    chosen = "records" if (chosen, book.format) == ("jsonl", "records") else chosen
    is_own_extension = suffix == Path(book.name).suffix.lower()
    if chosen == "pairs" and not asked and (is_own_extension or book.format in ("csv", "records")):
        chosen = book.format
    comes_back = is_own_extension and chosen == book.format
    if suffix in (".csv", ".tsv"):
        if comes_back:
            return chosen
        if chosen == "pairs":
            return "pairs-tsv" if suffix == ".tsv" else chosen
        if chosen == "records":
            raise GujiError("A JSONL table comes back as JSONL. Name an output that ends in .jsonl.")
        if chosen != "csv":
            raise GujiError(f"A {suffix} file holds pairs or a table. Leave out --format, or name a .txt file.")
        if suffix != (own := ".tsv" if book.delimiter == "\t" else ".csv"):
            raise GujiError(f"A table keeps its delimiter. Name an output that ends in {own}.")
    elif not (suffix in _JSON and chosen in ("jsonl", "records") and (asked or comes_back or suffix != ".json")):
        _check_name(suffix, chosen)
    return chosen


def check_text_output(output: Path | None) -> None:
    """For a command that writes only plain text."""
    suffix = output.suffix.lower() if output else ""
    if suffix in NOT_WRITTEN or _BY_EXTENSION.get(suffix, "text") not in ("text", "md"):
        raise GujiError(f"This command writes plain text, not {suffix} files. Name an output that ends in .txt.")


def _check_name(suffix: str, kind: str) -> None:
    if suffix in NOT_WRITTEN:
        raise GujiError(f"Cannot write {suffix} files. Choose one of: {', '.join(sorted(_BY_EXTENSION))}.")
    promised = _BY_EXTENSION.get(suffix, kind)
    if promised != kind and (kind in BINARY or promised not in ("text", "md")):  # those two may hold any text
        raise GujiError(f"A {suffix} file cannot hold that --format. Leave it out, or change the extension.")
