"""Choose a writer by the user's wish."""

from collections.abc import Iterable, Iterator
from typing import IO

from .passage import Passage
from .plain.write import as_bilingual, as_text


def write_book(
    stream: IO[bytes],
    passages: Iterable[Passage],
    kind: str,
    title: str,
    language: str,
    by_line: bool = False,
    *,
    bilingual: bool = False,
    handout: bool = False,
    blank: bool = False,
) -> None:
    kind = "bilingual" if kind == "text" and (bilingual or handout or blank) else kind
    if kind == "docx":
        from .docx.write import write_docx

        write_docx(stream, passages, language)
    elif kind == "epub":
        from .epub.write import write_epub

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
        from .markdown.write import as_markdown

        return as_markdown(passages)
    if kind in ("csv", "records"):
        from .sheets.columns import as_table

        return as_table(passages, is_json=kind == "records")
    return as_bilingual(passages) if kind == "bilingual" else as_text(passages)


def write_text(stream: IO[bytes], pieces: Iterable[str]) -> None:
    """Write UTF-8, with the line ends as they are, and end the last line."""
    last = "\n"
    for piece in filter(None, pieces):
        stream.write(piece.encode(errors="backslashreplace"))
        last = piece[-1]
    stream.write(b"" if last in "\r\n" else b"\n")
