"""Markdown. Blocks are kept; emphasis, which a translation has no place for, is not."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from markdown_it import MarkdownIt

from ..core.segments import each_line
from .book import Found, Paragraph, Skipped
from .passage import Passage
from .plain import with_continuations

_FRONT_MATTER = re.compile(r"---\r?\n(?:[\w-]+:.*\n(?:[ -].*\n)*)+---\r?\n")
_PART_CHARACTERS = 50_000
_FENCE = re.compile(r" {0,3}(```|~~~)")
_TOP_LEVEL = re.compile(r"[^\s\d>*+|-]")
_SPECIAL = re.compile(r"[\\`*_\[\]<>|&~$]|^[#+=-]|(?<=\d)[.)](?=\s)", re.MULTILINE)
_PLAIN_MARKER = re.compile(r"(?:> |- |\d+[.)] | )*")
_CODE = re.compile(r"(`{3,}).*\n(?:(?!.*\1).*\n)*\1\n|---\n(?:[\w -][^<\n]*\n)*")
_INDENT = "\u3000"


def read_markdown(text: str) -> Iterator[Found]:
    if front := _FRONT_MATTER.match(text):
        yield Paragraph(front[0].replace("\r", ""), "verbatim", line=1)
    # An indent is how people begin a paragraph, not code. HTML stays text, and so does a link's definition.
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["code", "reference"])
    first = front[0].count("\n") if front else 0
    for part in _parts(text[front.end() if front else 0 :]):
        continued = [flag for _, flag in with_continuations(part)]
        yield from _blocks(parser.parse("".join(part)), continued, first)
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


def _blocks(tokens: Sequence[Any], continued: Sequence[bool], first: int) -> Iterator[Found]:
    markers: list[str] = []  # of the quotations and list items that are open
    cells: list[str] = []
    for number, token in enumerate(tokens):
        line = first + token.map[0] + 1 if token.map else 0
        if token.type in ("blockquote_open", "list_item_open"):
            markers.append("> " if token.markup == ">" else f"{token.info}{token.markup} " if token.info else "- ")
        elif token.type in ("blockquote_close", "list_item_close"):
            markers.pop()
        elif token.type == "hr":
            yield Paragraph("---\n", "verbatim", line=line)
        elif token.type == "fence":
            yield Paragraph(_fenced(token.content, token.info), "verbatim", line=line)
        elif token.type == "tr_close":
            yield Paragraph("\t".join(cells) + "\n", "row")
            cells = []
        elif token.type == "inline":
            yield from (Skipped("image") for child in token.children if child.type == "image")
            text, tag = "".join(_inline(token.children, iter(continued[slice(*token.map)]))), tokens[number - 1].tag
            if tag in ("th", "td"):
                cells.append(text)
            elif tag != "p":
                yield Paragraph(text + "\n", "heading", int(tag[1]), line=line)
            elif text:
                yield Paragraph(text + "\n", marker="".join(markers), line=line)
                markers = [marker if marker == "> " else " " * len(marker) for marker in markers]


def _inline(children: Sequence[Any], continued: Iterator[bool]) -> Iterator[str]:
    """A line end stays unless the text is hard-wrapped: Chinese is often typed with a paragraph on each line."""
    address = ""
    for child in children:
        if child.type in ("softbreak", "hardbreak"):
            yield "" if next(continued, False) and child.type == "softbreak" else "\n"
        elif child.type == "link_open":
            address = "" if child.markup == "autolink" else f" ({child.attrGet('href')}) "
        elif child.type == "link_close":
            yield address
        elif child.type != "image":
            yield child.content.replace("**", "")  # CommonMark does not see emphasis that ends in a Chinese mark


def as_markdown(passages: Iterable[Passage]) -> Iterator[str]:
    previous = None
    for passage in passages:
        paragraph, text = passage.paragraph, passage.text.rstrip()
        if not text:
            continue
        if previous and not previous == paragraph.kind == "row":
            yield "\n"
        lines = [_escaped(line.strip(" \t")) for line in each_line(text)]
        if paragraph.kind == "verbatim":
            yield paragraph.text if _CODE.fullmatch(paragraph.text) else _fenced(paragraph.text)
        elif paragraph.kind == "heading":
            yield f"{'#' * min(6, paragraph.level)} {_escaped(' '.join(text.lstrip('# ').split()))}\n"
        elif paragraph.kind == "row":
            cells = passage.text.removesuffix("\n").split("\t")
            yield "".join(f"| {_escaped(' '.join(cell.split()))} " for cell in cells) + "|\n"
            yield "" if previous == "row" else "|---" * len(cells) + "|\n"
        else:
            marker = paragraph.marker if _PLAIN_MARKER.fullmatch(paragraph.marker) else _escaped(paragraph.marker)
            yield "> " * (paragraph.kind == "note") + marker + "  \n".join(line.rstrip("\r\n") for line in lines) + "\n"
        previous = paragraph.kind


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def _fenced(code: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language.replace('`', '')}\n{code.rstrip()}\n{fence}\n"
