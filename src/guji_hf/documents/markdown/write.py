"""Write Markdown."""

import re
from collections.abc import Iterable, Iterator

from ...core.text.segments import each_line
from ..passage import Passage

_SPECIAL = re.compile(r"[\\`*_\[\]<>|&~$]|^[#+=-]|(?<=\d)[.)](?=\s)", re.MULTILINE)
_PLAIN_MARKER = re.compile(r"(?:> |- |\d+[.)] | )*")


def as_markdown(passages: Iterable[Passage]) -> Iterator[str]:
    started, columns = False, 0  # of the table that is open
    for passage in passages:
        paragraph, text = passage.paragraph, passage.text.rstrip()
        if not text:
            continue
        cells = passage.text.removesuffix("\n").split("\t") if paragraph.kind == "row" else []
        in_table = 0 < len(cells) <= columns  # a wider row starts a table, or its last cells would not be shown
        if started and not in_table:
            yield "\n"
        lines = [_escaped(line.strip(" \t")) for line in each_line(text)]
        if paragraph.kind == "verbatim":
            is_inert = paragraph.text.startswith("```") or "<" not in paragraph.text  # front matter might hold HTML
            yield paragraph.text if is_inert else fenced(paragraph.text)
        elif paragraph.kind == "heading":
            yield f"{'#' * min(6, paragraph.level)} {_escaped(' '.join(text.lstrip('# ').split()))}\n"
        elif paragraph.kind == "row":
            yield "".join(f"| {_escaped(' '.join(cell.split()))} " for cell in cells) + "|\n"
            yield "" if in_table else "|---" * len(cells) + "|\n"
        else:
            marker = paragraph.marker if _PLAIN_MARKER.fullmatch(paragraph.marker) else _escaped(paragraph.marker)
            yield "> " * (paragraph.kind == "note") + marker + "  \n".join(line.rstrip("\r\n") for line in lines) + "\n"
        started, columns = True, columns if in_table else len(cells)


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language.replace('`', '')}\n{code.rstrip()}\n{fence}\n"
