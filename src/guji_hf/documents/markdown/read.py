"""Read Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ...core.text.segments import each_line
from ..book import LONGEST_PARAGRAPH, BookItem, Paragraph, note_mark
from ..plain.read import with_continuations
from ..plain.titles import with_titles
from .inline import Line, Notes
from .parsing import Parser
from .write import fenced

_FRONT_MATTER = re.compile(r"---\r?\n[\w-]++:.*+\n(?:(?!---\r?\n)(?:[\w-]++:|[ -]).*+\n)*+---\r?\n")
_PART_CHARACTERS = 50_000
_FENCE = re.compile(r" {0,3}(```|~~~)")
_TOP_LEVEL = re.compile(r"[^\s\d>*+|-]")
_INDENT = "\u3000"
_MOST_FILLED_COLUMNS = 64  # a short row is filled with empty cells


def read_markdown(text: str, name: str) -> Iterator[BookItem]:
    return with_titles(_read(text, name), keep_kinds=True)


def _read(text: str, name: str) -> Iterator[BookItem]:
    if front := _FRONT_MATTER.match(text):
        yield Paragraph(front[0].replace("\r", ""), "verbatim", line=1)
    parser, notes, first = Parser(name, text), Notes(), front[0].count("\n") if front else 0
    for part in _parts(text[front.end() if front else 0 :]):
        yield from _blocks(parser, notes, part, first)
        first += len(part)


def _parts(text: str) -> Iterator[list[str]]:
    """Runs of lines that parse alone as they do together, so that a book's tokens are never all held."""
    lines: list[str] = []
    size, fence = 0, None
    for line in each_line(text):
        if size > _PART_CHARACTERS and not fence and not lines[-1].strip() and _TOP_LEVEL.match(line.lstrip(_INDENT)):
            yield lines
            lines, size = [], 0
        if (found := _FENCE.match(line)) and fence in (None, found[1]):
            fence = None if fence else found[1]
        lines.append(line)
        size += len(line)
    yield lines


def _blocks(parser: Parser, notes: Notes, lines: Sequence[str], first: int) -> Iterator[BookItem]:
    tokens, continued = parser.blocks("".join(lines)), [flag for _, flag in with_continuations(lines)]
    markers: list[str] = []  # of the quotations and list items that are open
    footnotes: list[tuple[Line, str, int]] = []  # likewise, each with its label and line

    def read(into: Line, typed: str, continued: Iterable[bool] = (), line_end: str = "\n") -> Line:
        if len(typed) > LONGEST_PARAGRAPH:  # which the book refuses
            into.add(typed)
        elif typed:
            into.read(parser.inline(typed), continued, line_end)
        return into

    for number, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        line = first + start + 1
        if token.type in ("blockquote_open", "list_item_open"):
            markers.append("> " if token.markup == ">" else f"{token.info}{token.markup} " if token.info else "- ")
        elif token.type in ("blockquote_close", "list_item_close"):
            markers.pop()
        elif token.type == "footnote_reference_open":
            footnotes.append((Line(notes, is_note=True), token.meta["label"], line))
        elif token.type == "footnote_reference_close":
            note, label, line = footnotes.pop()
            yield from note.finish("note", notes.number(label), note_mark(notes.number(label)), line, label)
        elif token.type == "hr":
            yield Paragraph("---\n", "verbatim", line=line)
        elif token.type == "fence":
            yield Paragraph(fenced(token.content, token.info), "verbatim", line=line)
        elif token.type == "table":
            width = min(_MOST_FILLED_COLUMNS, max(map(len, token.meta["rows"])))
            for cells in token.meta["rows"]:
                row = Line(notes)
                for column, cell in enumerate([*cells, *[""] * (width - len(cells))]):
                    row.add("\t" * bool(column))
                    read(row, cell, line_end=" ")
                yield from row.finish("row")
        elif token.type == "inline" and footnotes:
            footnotes[-1][0].break_line()
            read(footnotes[-1][0], token.content, continued[start:end])
        elif token.type == "inline":
            own, tag = read(Line(notes), token.content, continued[start:end]), tokens[number - 1].tag
            if tag != "p":
                yield from own.finish("heading", int(tag[1]), line=line)
            else:
                yield from own.finish("prose", marker="".join(markers), line=line)
                markers = [marker if marker == "> " else " " * len(marker) for marker in markers]
