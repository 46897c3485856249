"""A page as a run of text and of elements that open and close in pairs, however carelessly it was written.

The tree builders of libxml2 give up at a depth that a page of unclosed tags soon reaches.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from html.parser import HTMLParser
from typing import NamedTuple

from ...core.text.characters import HAN_CHARACTER
from ..book import Skipped

HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
BLOCKS = HEADINGS | frozenset(
    "address article aside blockquote body caption center dd div dl dt figcaption figure footer header hr "
    "li main nav ol p pre section table tr ul".split()
)
NOTE = "note"  # the tag of a note that stands at the place which it comments on
CELLS = ("td", "th")
_EMPTY = frozenset("area base br col embed hr img input link meta param source track wbr".split())
# The open elements that a tag ends, and those that shield them from it.
_PARAGRAPHS = HEADINGS | {"p"}
_ENDS: dict[str, tuple[Collection[str], Collection[str]]] = {
    **dict.fromkeys(_PARAGRAPHS, (_PARAGRAPHS, {*(BLOCKS - _PARAGRAPHS), NOTE, *CELLS})),
    "body": (("head", "title"), ()),
    "li": (("li",), ("ol", "ul", NOTE, *CELLS)),
    "tr": (("tr",), ("table",)),
    **dict.fromkeys(("dd", "dt"), (("dd", "dt"), ("dl", *CELLS))),
    **dict.fromkeys(CELLS, (CELLS, ("table",))),
    **dict.fromkeys(("rb", "rp", "rt"), (("rb", "rp", "rt"), ("ruby",))),
}
_DOCTYPE = re.compile(r"\A\s*+(?:<\?xml[^>]*+>\s*+)?<!DOCTYPE[^\[>]*+\[.*?\]\s*+>", re.DOTALL | re.IGNORECASE)
_HAS_WORDS = re.compile(r"[^\W\d]")


@dataclass(eq=False, slots=True)
class Element:
    tag: str
    attributes: dict[str, str | None]
    parent: "Element | None" = None
    children: int = 0
    has_words: bool = False
    has_han: bool = False
    blocks: int = 0  # and line breaks, at any depth within it

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute) or ""


class End(NamedTuple):
    element: Element


class Ref(str):
    """The page or line of an edition that begins here."""


Event = Element | End | Ref | Skipped | str


def parse(page: str) -> list[Event]:
    """It is read as HTML, which knows the standard entities and defines no others."""
    parser = _Parser()
    parser.feed(_DOCTYPE.sub("", page))
    # Chinese may be lost in a comment, tag or script that never ends.
    is_cut = bool(HAN_CHARACTER.search(parser.rawdata)) and bool(parser.cdata_elem or parser.rawdata.startswith("<"))
    parser.close()
    parser.close_from(0)
    return parser.events + [Skipped("damaged passage")] * is_cut


def replacing(events: Iterable[Event], instead: Callable[[Element], Iterable[Event] | None]) -> Iterator[Event]:
    """Where `instead` gives events for an element, they stand for it and for all that it holds."""
    passing = None
    for event in events:
        if passing:
            passing = None if isinstance(event, End) and event.element is passing else passing
        elif isinstance(event, Element) and (others := instead(event)) is not None:
            passing = event
            yield from others
        else:
            yield event


class _Parser(HTMLParser):
    # Or a title that is left open would take the whole page.
    RCDATA_CONTENT_ELEMENTS = ()  # type: ignore[misc]

    def __init__(self) -> None:
        super().__init__()
        self._open = [Element("body", {})]
        self._depths: dict[str, list[int]] = defaultdict(list, body=[0])  # where each tag stands in `_open`
        self.events: list[Event] = [*self._open]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._start(tag, attrs, tag in _EMPTY)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._start(tag, attrs, True)

    def handle_endtag(self, tag: str) -> None:
        if depth := self._innermost(HEADINGS if tag in HEADINGS else (tag,)):
            self.close_from(depth)

    def handle_data(self, data: str) -> None:
        self._open[-1].has_words |= bool(_HAS_WORDS.search(data))
        self._open[-1].has_han |= bool(HAN_CHARACTER.search(data))
        self.events.append(data)

    def unknown_decl(self, data: str) -> None:
        if data.startswith("CDATA["):
            self.handle_data(data.removeprefix("CDATA["))

    def close_from(self, depth: int) -> None:
        while len(self._open) > depth:
            element = self._open.pop()
            self._depths[element.tag].pop()
            self.events.append(End(element))
            if element.parent:
                element.parent.has_words |= element.has_words
                element.parent.has_han |= element.has_han
                element.parent.blocks += element.blocks + (element.tag in BLOCKS or element.tag == "br")

    def _start(self, tag: str, attributes: list[tuple[str, str | None]], is_empty: bool) -> None:
        if tag in _ENDS:
            ended, shields = _ENDS[tag]
            while (depth := self._innermost(ended)) and depth > self._innermost(shields):
                self.close_from(depth)
        element = Element(tag, dict(attributes), self._open[-1])
        self._open[-1].children += 1
        self._depths[tag].append(len(self._open))
        self._open.append(element)
        self.events.append(element)
        if is_empty:
            self.close_from(len(self._open) - 1)

    def _innermost(self, tags: Collection[str]) -> int:
        return max([depths[-1] for tag in tags if (depths := self._depths.get(tag))], default=0)
