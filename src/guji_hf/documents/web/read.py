"""Read a web page."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ..book import Annotated, BookItem, BookTitle, Skipped
from ..plain.read import with_continuations
from ..plain.titles import with_titles
from .markup import BLOCKS, CELLS, NOTE, Element, End, Event, parse, replacing
from .page import read_page

_CONTROLS = frozenset(("nav", "button", "select", "noscript"))
_ROLES = frozenset(("navigation", "search", "banner", "contentinfo"))
_CLASSES = re.compile(r"(?:^|\s)(?:noprint|mw-editsection|mw-jump-link|ws-noexport|printfooter|catlinks)(?:\s|$)")
_LINE_END = re.compile(r"[\t\r\n]+")
_BOXES = frozenset(("body", "div", "center", "section", "article", "main", "blockquote", *CELLS))


def read_html(text: str) -> Iterator[BookItem]:
    events = parse(text)
    for element, title in pairwise(events):
        if isinstance(element, Element) and element.tag == "title" and type(title) is str:
            yield BookTitle(" ".join(title.split()))
            break
    yield from with_titles(read_page(list(with_paragraphs(list(replacing(events, _navigation)))), Annotated()))


def with_paragraphs(events: Sequence[Event]) -> Iterator[Event]:
    """Many pages have no paragraphs, but one box of lines. There a line ends a paragraph, unless it is wrapped."""
    blocks, wrapped = ["body"], set(_wrapping_breaks(events))
    for event in events:
        if isinstance(event, Element) and event.tag == "br":
            event.tag = "wbr" if event in wrapped else "hr" if blocks[-1] in _BOXES else "br"
        if isinstance(event, Element) and (event.tag in BLOCKS or event.tag in (NOTE, *CELLS)):
            blocks.append(event.tag)
        elif isinstance(event, End) and (event.element.tag in BLOCKS or event.element.tag in (NOTE, *CELLS)):
            blocks.pop()
        yield event


def _wrapping_breaks(events: Iterable[Event]) -> Iterator[Element]:
    lines: list[tuple[str, Element | None]] = []
    pieces: list[str] = []
    for event in events:
        element = event.element if isinstance(event, End) else event
        if type(event) is str:
            pieces.append(event)
        elif isinstance(element, Element) and (element.tag in BLOCKS or (element.tag == "br" and element is event)):
            line = _LINE_END.sub("", "".join(pieces)).strip(" ")
            lines += [(line, element)] if element.tag == "br" else [(line, None)] * bool(line) + [("", None)]
            pieces = []
    flags = with_continuations(line + "\n" for line, _ in lines)
    return (end for (_, end), (_, continued) in zip(lines, flags, strict=True) if end and continued)


def _navigation(element: Element) -> list[Event] | None:
    if element.tag in _CONTROLS or element.get("role") in _ROLES or _CLASSES.search(element.get("class")):
        return [Skipped("navigation element")] if element.has_words else []
    return None
