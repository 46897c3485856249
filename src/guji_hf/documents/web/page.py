"""The paragraphs of a page."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ...core.text.segments import each_line
from ...core.text.units import Title
from ..book import Annotated, BookItem, Kind, Skipped
from ..plain.read import with_continuations
from .footnotes import is_footnote, with_footnotes
from .markup import BLOCKS, CELLS, HEADINGS, NOTE, Element, End, Event, Ref, replacing
from .styles import Styles

_NOT_TEXT = frozenset(("title", "script", "style", "rp", "template"))
_SKIPPED = {"img": "image", "svg": "image", "audio": "recording", "video": "recording", "rt": "ruby annotation"}
_BYLINE = re.compile(r"\b(?:byline|author)\b", re.IGNORECASE)
_PAGE_BREAK = re.compile(r"pagebreak\b")
_MOST_BLOCKS_IN_A_CELL = 3  # on average. A table with more only lays out the page.
_SPACE = re.compile(r"[ \t\r\n]+")
_AMONG_LATIN = re.compile(r"(?<=[!-~])[ \t\r\n]++[!-~]")
_START = re.compile("[0-9]{1,9}")


def read_page(events: Sequence[Event], paragraph: Annotated, book: Styles | None = None) -> Iterator[BookItem]:
    sheets = (
        text
        for element, text in pairwise(events)
        if isinstance(element, Element) and element.tag == "style" and isinstance(text, str)
    )
    return paragraphs_of(with_footnotes(events), paragraph, Styles(sheets, book))


def paragraphs_of(events: Iterable[Event], paragraph: Annotated, styles: Styles | None = None) -> Iterator[BookItem]:
    return _Walk(styles or Styles(()), paragraph).through(events)


class _Block(NamedTuple):
    element: Element
    kind: Kind
    level: int  # of the heading that it is, or is in


class _Walk:
    def __init__(self, styles: Styles, paragraph: Annotated) -> None:
        self._styles, self._paragraph = styles, paragraph
        self._open = [_Block(Element("body", {}), "prose", 0)]  # the innermost last
        self._note: Element | None = None
        self._footnote: Element | None = None  # a note that may hold blocks
        self._row: Element | None = None
        self._marker, self._has_text = "", False
        self._counts: dict[Element, int] = {}  # of the items or cells so far

    def through(self, events: Iterable[Event]) -> Iterator[BookItem]:
        for event in replacing(events, self._instead):
            if isinstance(event, Skipped):
                yield event
            elif isinstance(event, Ref):
                self._paragraph.cite(event)
            elif isinstance(event, str):
                self._add_text(event)
            elif isinstance(event, End):
                yield from self._leave(event.element)
            else:
                yield from self._enter(event)
        yield from self._finish()

    def _instead(self, element: Element) -> list[Event] | None:
        """What stands for an element that is not read."""
        if element.tag in _NOT_TEXT:
            return []
        if ref := _ref_of(element):
            return [Ref(ref)]
        is_hidden = element.has_words and element.attributes and self._styles.is_hidden(element)
        skipped = _SKIPPED.get(element.tag, "hidden passage" if is_hidden else None)
        return [Skipped(skipped)] if skipped else None

    def _enter(self, element: Element) -> Iterator[BookItem]:
        tag, is_flat = element.tag, self._row or self._footnote
        if tag == NOTE or (is_footnote(element) and (tag not in BLOCKS or self._open[-1].element.tag == "p")):
            if not self._footnote:
                self._footnote = element
                self._paragraph.start_note()
        elif (tag in BLOCKS or tag in CELLS) and not is_flat:
            yield from self._finish()
            self._begin(element)
        elif tag in CELLS:
            self._add("\t" * bool(self._count(element.parent or element)))
        elif tag == "br" or tag in BLOCKS:
            self._add(" " if self._row else "\n")
        # A number in small print refers to a note, and is not one.
        elif not self._note and element.has_words and tag not in ("a", "sup") and self._styles.is_commentary(element):
            self._note = element

    def _begin(self, element: Element) -> None:
        tag, parent, (_, kind, level) = element.tag, element.parent or element, self._open[-1]
        if is_footnote(element):
            kind, level = "note", 0
        elif kind == "prose" and tag in HEADINGS:
            kind, level = "heading", int(tag[1])
        self._open.append(_Block(element, kind, level))
        if tag == "tr" and element.children > 1 and element.blocks <= _MOST_BLOCKS_IN_A_CELL * element.children:
            self._row = element
        elif tag == "li":
            start = int(parent.get("start")) if _START.fullmatch(parent.get("start")) else 1
            self._marker = f"{start + self._count(parent)}. " if parent.tag == "ol" else "- "

    def _leave(self, element: Element) -> Iterator[BookItem]:
        if element is self._footnote:
            self._footnote = None
            self._paragraph.start_note()
        elif element is self._note:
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
        if self._open[-1].element.tag == "pre":
            self._add(
                "".join(line.rstrip() if goes_on else line for line, goes_on in with_continuations(each_line(text)))
            )
        else:
            self._add(_SPACE.sub(_collapsed, text))

    def _add(self, text: str) -> None:
        if text:
            self._has_text = True
            self._paragraph.add(text, bool(self._note or self._footnote))

    def _finish(self) -> Iterator[BookItem]:
        if not self._has_text:
            return
        self._has_text, (element, kind, level) = False, self._open[-1]
        if kind == "prose" and _BYLINE.search(element.get("class")) and "。" not in self._paragraph.text.rstrip()[:-1]:
            kind = "byline"
        for found in self._paragraph.finish("row" if self._row else kind, level, self._marker):
            self._marker = ""
            is_spell = found.kind == "prose" and "dharani" in element.get("class")  # sounds, with no sense to give
            yield replace(found, text=Title(found.text)) if is_spell else found


def _ref_of(element: Element) -> str:
    """A page break as EPUB marks it, or a line head in CBETA's pages."""
    if not element.attributes or element.has_han:
        return ""
    if _PAGE_BREAK.search(f"{element.get('epub:type')} {element.get('role')}"):
        return element.get("title") or element.get("aria-label")
    return element.get("id") if element.get("class") == "lb" else ""


def _collapsed(space: re.Match[str]) -> str:
    """A line end is a space only between Latin words."""
    is_line_end = "\n" in space[0] or "\r" in space[0]
    return "" if is_line_end and not _AMONG_LATIN.match(space.string, space.start()) else " "
