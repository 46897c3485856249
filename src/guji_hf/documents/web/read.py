"""Read a web page."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ..book import Annotated, BookItem, BookTitle, Skipped
from ..plain.titles import with_titles
from .markup import BLOCKS, CELLS, NOTE, Element, End, Event, parse, replacing
from .page import read_page

_CONTROLS = frozenset(("nav", "button", "select", "noscript"))
_ROLES = frozenset(("navigation", "search", "banner", "contentinfo"))
_CLASSES = re.compile(r"(?:^|\s)(?:noprint|mw-editsection|mw-jump-link|ws-noexport|printfooter|catlinks)(?:\s|$)")
_BOXES = frozenset(("body", "div", "center", "section", "article", "main", "blockquote", *CELLS))


def read_html(text: str) -> Iterator[BookItem]:
    events = parse(text)
    for element, title in pairwise(events):
        if isinstance(element, Element) and element.tag == "title" and type(title) is str:
            yield BookTitle(" ".join(title.split()))
            break
    yield from with_titles(read_page(list(with_paragraphs(replacing(events, _navigation))), Annotated()))


def with_paragraphs(events: Iterable[Event]) -> Iterator[Event]:
    """Many pages have no paragraphs, but one box of lines. There a line break ends a paragraph."""
    blocks = ["body"]
    for event in events:
        if isinstance(event, Element) and event.tag == "br" and blocks[-1] in _BOXES:
            event.tag = "hr"
        if isinstance(event, Element) and (event.tag in BLOCKS or event.tag in (NOTE, *CELLS)):
            blocks.append(event.tag)
        elif isinstance(event, End) and (event.element.tag in BLOCKS or event.element.tag in (NOTE, *CELLS)):
            blocks.pop()
        yield event


def _navigation(element: Element) -> list[Event] | None:
    if element.tag in _CONTROLS or element.get("role") in _ROLES or _CLASSES.search(element.get("class")):
        return [Skipped("navigation element")] if element.has_words else []
    return None
