"""Read Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence

from markdown_it.token import Token

from ...core.text.segments import each_line
from ..book import LONGEST_PARAGRAPH, BookItem, Paragraph, Skipped
from ..plain.read import with_continuations
from .parsing import Parser
from .write import fenced

_FRONT_MATTER = re.compile(r"---\r?\n[\w-]++:.*+\n(?:(?!---\r?\n)(?:[\w-]++:|[ -]).*+\n)*+---\r?\n")
_PART_CHARACTERS = 50_000
_FENCE = re.compile(r" {0,3}(```|~~~)")
_TOP_LEVEL = re.compile(r"[^\s\d>*+|-]")
_INDENT = "\u3000"
_MOST_FILLED_COLUMNS = 64  # a short row is filled with empty cells


def read_markdown(text: str, name: str) -> Iterator[BookItem]:
    if front := _FRONT_MATTER.match(text):
        yield Paragraph(front[0].replace("\r", ""), "verbatim", line=1)
    parser, first = Parser(name, len(text)), front[0].count("\n") if front else 0
    for part in _parts(text[front.end() if front else 0 :]):
        yield from _blocks(parser, part, first)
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


def _blocks(parser: Parser, lines: Sequence[str], first: int) -> Iterator[BookItem]:
    tokens, continued = parser.blocks("".join(lines)), [flag for _, flag in with_continuations(lines)]
    markers: list[str] = []  # of the quotations and list items that are open
    images: list[Skipped] = []

    def shown(typed: str, continued: Iterable[bool] = ()) -> str:
        if not typed or len(typed) > LONGEST_PARAGRAPH:  # which the book refuses
            return typed
        children = parser.inline(typed)
        images.extend(Skipped("image") for child in children if child.type == "image")
        return "".join(_inline(children, iter(continued)))

    for number, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        line = first + start + 1
        if token.type in ("blockquote_open", "list_item_open"):
            markers.append("> " if token.markup == ">" else f"{token.info}{token.markup} " if token.info else "- ")
        elif token.type in ("blockquote_close", "list_item_close"):
            markers.pop()
        elif token.type == "hr":
            yield Paragraph("---\n", "verbatim", line=line)
        elif token.type == "fence":
            yield Paragraph(fenced(token.content, token.info), "verbatim", line=line)
        elif token.type == "table":
            width = min(_MOST_FILLED_COLUMNS, max(map(len, token.meta["rows"])))
            for cells in token.meta["rows"]:
                yield Paragraph("\t".join([*map(shown, cells), *[""] * (width - len(cells))]) + "\n", "row")
        elif token.type == "inline":
            text, tag = shown(token.content, continued[start:end]), tokens[number - 1].tag
            if tag != "p":
                yield Paragraph(text + "\n", "heading", int(tag[1]), line=line)
            elif text:
                yield Paragraph(text + "\n", marker="".join(markers), line=line)
                markers = [marker if marker == "> " else " " * len(marker) for marker in markers]
    yield from images


def _inline(children: Sequence[Token], continued: Iterator[bool]) -> Iterator[str]:
    """A line end stays unless the text is hard-wrapped: Chinese is often typed with a paragraph on each line."""
    address = ""
    for child in children:
        if child.type in ("softbreak", "hardbreak"):
            yield "" if next(continued, False) and child.type == "softbreak" else "\n"
        elif child.type == "link_open":
            target = " ".join(map(str, child.attrs.values()))  # the address, and any title
            address = "" if child.markup == "autolink" else f" ({target}) "
        elif child.type == "link_close":
            yield address
        elif child.type != "image":
            yield child.content.replace("**", "")  # CommonMark does not see emphasis that ends in a Chinese mark
