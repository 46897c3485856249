"""The paragraphs of an EPUB's page."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from ..book import Annotated, BookItem, Kind, Skipped
from .markup import BLOCKS, CELLS, HEADINGS, Element, End, parse
from .styles import Styles

_NOT_TEXT = frozenset(("title", "script", "style", "rp", "template"))
_SKIPPED = {"img": "image", "svg": "image", "audio": "recording", "video": "recording", "rt": "ruby annotation"}
_FOOTNOTE = re.compile(r"(?:foot|end|rear)note\b")
_SPACE = re.compile(r"[ \t\r\n]+")
_AMONG_LATIN = re.compile(r"(?<=[!-~])[ \t\r\n]++[!-~]")
_START = re.compile("[0-9]{1,9}")


def read_page(page: str, book: Styles, paragraph: Annotated) -> Iterator[BookItem]:
    events, is_cut = parse(page)
    sheets = (
        text
        for element, text in pairwise(events)
        if isinstance(element, Element) and element.tag == "style" and isinstance(text, str)
    )
    yield from _Walk(Styles(sheets, book), paragraph).through(events)
    yield from [Skipped("damaged passage")] * is_cut


class _Block(NamedTuple):
    element: Element
    level: int  # of the heading that it is, or is in


class _Walk:
    def __init__(self, styles: Styles, paragraph: Annotated) -> None:
        self._styles, self._paragraph = styles, paragraph
        self._open: list[_Block] = []  # the innermost last
        self._note: Element | None = None
        self._row: Element | None = None
        self._marker, self._has_text = "", False
        self._counts: dict[Element, int] = {}  # of the items or cells so far

    def through(self, events: Iterable[Element | End | str]) -> Iterator[BookItem]:
        passing = None  # the element whose content is left out
        for event in events:
            if passing:
                passing = None if isinstance(event, End) and event.element is passing else passing
            elif isinstance(event, str):
                self._add_text(event)
            elif isinstance(event, End):
                yield from self._leave(event.element)
            elif event.tag in _NOT_TEXT:
                passing = event
            elif skipped := self._skipped(event):
                passing = event
                yield Skipped(skipped)
            else:
                yield from self._enter(event)

    def _skipped(self, element: Element) -> str | None:
        if element.attributes and _FOOTNOTE.search(f"{element.get('epub:type')} {element.get('role')}"):
            return "footnote"
        is_hidden = element.has_words and element.attributes and self._styles.is_hidden(element)
        return _SKIPPED.get(element.tag, "hidden passage" if is_hidden else None)

    def _enter(self, element: Element) -> Iterator[BookItem]:
        tag, parent = element.tag, element.parent or element
        if tag in BLOCKS and self._row is None:
            yield from self._finish()
            outer = self._open[-1].level if self._open else 0
            self._open.append(_Block(element, outer or (int(tag[1]) if tag in HEADINGS else 0)))
            if tag == "tr" and element.children > 1:
                self._row = element
            elif tag == "li":
                start = int(parent.get("start")) if _START.fullmatch(parent.get("start")) else 1
                self._marker = f"{start + self._count(parent)}. " if parent.tag == "ol" else "- "
        elif tag in CELLS:
            self._add("\t" * bool(self._count(parent)))
        elif tag == "br" or tag in BLOCKS:
            self._add(" " if self._row else "\n", self._note is not None)
        # A number in small print refers to a note, and is not one.
        elif not self._note and element.has_words and tag not in ("a", "sup") and self._styles.is_commentary(element):
            self._note = element

    def _leave(self, element: Element) -> Iterator[BookItem]:
        if element is self._note:
            self._note = None
        elif element is self._open[-1].element:
            yield from self._finish()
            self._open.pop()
            self._row = None

    def _count(self, parent: Element) -> int:
        """How many came before this one."""
        self._counts[parent] = self._counts.get(parent, -1) + 1
        return self._counts[parent]

    def _add_text(self, text: str) -> None:
        is_preformatted = self._open[-1].element.tag == "pre"
        self._add(text if is_preformatted else _SPACE.sub(_collapsed, text), self._note is not None)

    def _add(self, text: str, is_note: bool = False) -> None:
        if text:
            self._has_text = True
            self._paragraph.add(text, is_note)

    def _finish(self) -> Iterator[BookItem]:
        if self._has_text:
            self._has_text, level = False, self._open[-1].level
            kind: Kind = "row" if self._row else "heading" if level else "prose"
            for found in self._paragraph.finish(kind, level, self._marker):
                self._marker = ""
                yield found


def _collapsed(space: re.Match[str]) -> str:
    """A line end is a space only between Latin words."""
    is_line_end = "\n" in space[0] or "\r" in space[0]
    return "" if is_line_end and not _AMONG_LATIN.match(space.string, space.start()) else " "
