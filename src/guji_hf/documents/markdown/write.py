"""Write Markdown."""

import re
from collections.abc import Iterable, Iterator

from ...core.text.segments import each_line
from ..layout.blocks import Block
from .keeping import restored

_SPECIAL = re.compile(r"[\\`*_\[\]<>|&~$]|^[#+=-]|(?<=\d)[.)](?=\s)", re.MULTILINE)
_PLAIN_MARKER = re.compile(r"(?:> |- |\d+[.)] | )*")


def as_markdown(blocks: Iterable[Block]) -> Iterator[str]:
    started, columns = False, 0  # of the table that is open
    for block in blocks:
        cells = block.text.split("\t") if block.paragraph.kind == "row" and block.spans else []
        in_table = 0 < len(cells) <= columns  # a wider row starts a table, or its last cells would not be shown
        if started and not in_table:
            yield "\n"
        if cells:
            yield restored("".join(f"| {_escaped(' '.join(cell.split()))} " for cell in cells), block.paragraph) + "|\n"
            yield "" if in_table else "|---" * len(cells) + "|\n"
        else:
            yield restored(_written(block), block.paragraph)
        started, columns = True, columns if in_table else len(cells)


def _written(block: Block) -> str:
    paragraph, text = block.paragraph, block.text.rstrip()
    if paragraph.kind == "verbatim":
        is_inert = paragraph.text.startswith("```") or "<" not in paragraph.text  # front matter might hold HTML
        return paragraph.text if is_inert else fenced(paragraph.text)
    if block.level:
        return f"{'#' * block.level} {_escaped(' '.join(text.split()))}\n"
    if block.role == "label":
        return f"**{text}**\n"
    marker = paragraph.marker if _PLAIN_MARKER.fullmatch(paragraph.marker) else _escaped(paragraph.marker)
    if block.role == "under":  # a quotation, inside the list item or quotation that its source began
        marker = re.sub("[^>]", " ", paragraph.marker) * bool(_PLAIN_MARKER.fullmatch(paragraph.marker)) + "> "
    lines = (_escaped(line.strip(" \t")).rstrip("\r\n") for line in each_line(text))
    return "> " * (paragraph.kind == "note") + marker + "  \n".join(lines) + "\n"


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language.replace('`', '')}\n{code.rstrip()}\n{fence}\n"
