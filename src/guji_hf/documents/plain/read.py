"""Read plain text as paragraphs."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, chain, islice, pairwise

from ...core.text.characters import PAUSES
from ...core.text.segments import each_line
from .. import headings
from ..book import Paragraph
from .wrapping import Wrapping

_SECTION_LINES = 200  # a long file may change its width
_PAUSE = re.compile(f"[{PAUSES}]")
_LOOKAHEAD = 12  # paragraphs


def read_lines(text: str) -> Iterator[Paragraph]:
    """Each line as it is."""
    return (Paragraph(line, line=number) for number, line in enumerate(each_line(text), 1))


def read_plain(text: str) -> Iterator[Paragraph]:
    """Hard-wrapped lines are joined, and headings are marked."""
    paragraphs = _joined(text)
    previous, ahead = "", list(islice(paragraphs, _LOOKAHEAD))
    while ahead:
        this = ahead.pop(0)
        ahead += islice(paragraphs, 1)
        if _is_heading(this.text, previous, [one.text for one in ahead]):
            is_byline = headings.is_byline(this.text)
            yield replace(this, kind="byline" if is_byline else "heading", level=headings.level_of(this.text))
        else:
            yield this
        previous = this.text


def with_continuations(lines: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Yield each line, and whether the next one goes on with its paragraph."""
    pairs = pairwise(chain(lines, [""]))
    earlier: list[str] = []
    while section := list(islice(pairs, _SECTION_LINES)):
        own = [line for line, _ in section]
        wrapping, earlier = Wrapping(earlier[len(own) :] + own), own
        yield from ((line, wrapping.continues(line, after)) for line, after in section)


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


def _is_heading(line: str, previous: str, following: list[str]) -> bool:
    """A short bare line is one if punctuated text follows it, or if it names a work and any longer text does."""
    if not headings.could_be_heading(line):
        return False
    if headings.is_numbered(line) or line.startswith("#"):
        return True
    length = len(line.strip())
    if length > 3 and any(
        len(other.strip()) == length and not _PAUSE.search(other) for other in (previous, *following[:1])
    ):
        return False  # bare verse
    if any(map(_PAUSE.search, following)):
        return True
    return headings.names_a_work(line) and any(len(other.strip()) > length for other in following)
