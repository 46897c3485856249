"""Read plain text as paragraphs."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, chain, islice, pairwise

from ...core.text.segments import each_line
from ..book import BookItem, Paragraph
from .titles import with_titles
from .wrapping import Wrapping, has_cells

_SECTION_LINES = 200  # a long file may change its width


def read_lines(text: str) -> Iterator[Paragraph]:
    """Each line as it is."""
    return (Paragraph(line, line=number) for number, line in enumerate(each_line(text), 1))


def read_plain(text: str) -> Iterator[BookItem]:
    """Hard-wrapped lines are joined, and headings and the rows of tables are marked."""
    return with_titles(_with_rows(_joined(text)))


def with_continuations(lines: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Yield each line, and whether the next one goes on with its paragraph."""
    pairs = pairwise(chain(lines, [""]))
    earlier: list[str] = []
    while section := list(islice(pairs, _SECTION_LINES)):
        own = [line for line, _ in section]
        wrapping, earlier = Wrapping(earlier[len(own) :] + own), own
        yield from ((line, wrapping.continues(line, after)) for line, after in section)


def _with_rows(paragraphs: Iterable[Paragraph]) -> Iterator[Paragraph]:
    """It takes two lines with cells to make a table. Within one, a row may have a single cell that is filled."""
    in_table = False
    for this, after in pairwise(chain(paragraphs, [Paragraph("")])):
        in_table = "\t" in this.text if in_table else has_cells(this.text) and has_cells(after.text)
        yield replace(this, kind="row") if in_table and not this.gaps else this


def _joined(text: str) -> Iterator[Paragraph]:
    lines: list[str] = []
    for number, (line, continued) in enumerate(with_continuations(each_line(text)), 1):
        lines.append(line)
        if not continued:
            pieces = [lines[0], *map(str.lstrip, lines[1:])]
            pieces[:-1] = map(str.rstrip, pieces[:-1])
            ends = (one[len(one.rstrip()) :] + two[: len(two) - len(two.lstrip())] for one, two in pairwise(lines))
            gaps = tuple(zip(accumulate(map(len, pieces)), ends, strict=False))
            yield Paragraph("".join(pieces), line=number - len(lines) + 1, gaps=gaps)
            lines = []
