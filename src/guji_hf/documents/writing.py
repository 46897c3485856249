"""Choose a writer by the user's wish."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import IO

from ..core.errors import GujiError
from .layout.blocks import blocks
from .layout.choices import Layout
from .passage import Passage, memory_pairs
from .plain.write import as_bilingual, as_text

_TABLES = ("csv", "records")  # the user's own, which come back with a column more
_PAIRS = {"pairs": ",", "pairs-tsv": "\t"}
SPREADSHEETS = ("csv", *_PAIRS)


def write_book(
    stream: IO[bytes],
    passages: Iterable[Passage],
    kind: str,
    title: str,
    language: str,
    by_line: bool = False,
    **choices: bool,
) -> None:
    """`choices` are the other fields of `Layout`. Notes and pinyin are written only if they ask for them."""
    layout = Layout(title, language, by_line, **choices)
    layout = replace(layout, bilingual=layout.bilingual or kind == "bilingual", handout=layout.handout or layout.blank)
    check_layout(kind, layout)
    passages = map(layout.shown, passages)
    if kind == "docx":
        from .docx.write import write_docx

        write_docx(stream, blocks(passages, layout), layout)
    elif kind == "epub":
        from .epub.write import write_epub

        write_epub(stream, blocks(passages, layout), layout)
    else:
        write_text(stream, _as_pieces(passages, kind, layout))


def check_layout(kind: str, layout: Layout) -> None:
    """Refuse what a format has no place for, before any work."""
    is_data = kind in (*_TABLES, *_PAIRS, "tmx")
    if layout.handout and (is_data or kind == "jsonl"):
        raise GujiError("A handout is a page to read. Give --format docx, html, epub, md or text, or name such a file.")
    if layout.is_annotated and is_data:
        raise GujiError("A table or a memory has no place for notes and pinyin. Leave them out, or give --format html.")


def _as_pieces(passages: Iterable[Passage], kind: str, layout: Layout) -> Iterator[str]:
    if kind == "jsonl":
        from .jsonl import as_jsonl

        return as_jsonl(passages, layout)
    if kind == "html":
        from .html import as_html

        return as_html(passages, layout)
    if kind == "md":
        from .markdown.keeping import with_stand_ins
        from .markdown.write import as_markdown

        return as_markdown(blocks(map(with_stand_ins, passages), layout))
    if kind == "tmx":
        from .templating import filled

        return filled("memory.tmx", pairs=memory_pairs(passages), language=layout.language)
    if kind in _PAIRS:
        from .sheets.write import as_pairs

        return as_pairs(memory_pairs(passages), _PAIRS[kind])
    if kind in _TABLES:
        from .sheets.columns import as_table

        return as_table(passages, is_json=kind == "records")
    return as_bilingual(blocks(passages, layout)) if layout.has_source else as_text(passages)


def write_text(stream: IO[bytes], pieces: Iterable[str]) -> None:
    """Write UTF-8, with the line ends as they are, and end the last line."""
    last = "\n"
    for piece in filter(None, pieces):
        stream.write(piece.encode(errors="backslashreplace"))
        last = piece[-1]
    stream.write(b"" if last in "\r\n" else b"\n")
