"""Move a page's footnotes to the links that call them."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from .markup import BLOCKS, NOTE, Element, End, Event, replacing

_TYPE = re.compile(r"(?:foot|end|rear)note\b")
_CLASS = re.compile(r"(?:^|\s)(?:duokan-)?(?:foot|end|f)note(?:-item)?(?:\s|$)", re.IGNORECASE)
_ID = re.compile(r"cite_note-|(?:fn[:-]?|ftn|edn)\d")  # as MediaWiki, Pandoc and Word number theirs
_MARK = re.compile(r"[\W\d_a-z①-⓿注註]*|[\[〔【（(].{1,6}[\]〕】）)]", re.DOTALL)


def is_footnote(element: Element) -> bool:
    return bool(element.attributes) and bool(
        _TYPE.search(f"{element.get('epub:type')} {element.get('role')}")
        or (element.tag in BLOCKS and (_CLASS.search(element.get("class")) or _ID.match(element.get("id"))))
    )


def with_footnotes(events: Sequence[Event]) -> Iterator[Event]:
    """A note goes to its first link, in place of the link's mark. One that has no link on this page stays."""
    notes, links = _find(events)
    moved = {note.start: note for note in links.values()}
    link, calls_a_note, place = None, False, 0
    while place < len(events):
        event = events[place]
        place = moved[place].stop if place in moved else place + 1
        if isinstance(event, Element) and event.tag == "a" and not link:
            link, calls_a_note = event, "noteref" in event.get("epub:type") + event.get("role")
        if isinstance(event, Element) and event in notes and notes[event].start in moved:
            continue
        if link and type(event) is str and link in links and _MARK.fullmatch(event.strip()):
            continue
        yield f"[{event}]" if link and calls_a_note and type(event) is str and event.isdecimal() else event
        if isinstance(event, End):
            link = None if event.element is link else link
            if span := links.get(event.element):
                content = replacing(events[span.start + 1 : span.stop - 1], _link_back)
                yield from (note := Element(NOTE, {}), *content, End(note))


def _find(events: Sequence[Event]) -> tuple[dict[Element, range], dict[Element, range]]:
    """Where each note stands among the events: by its own element, and by the link that takes it."""
    notes: dict[Element, range] = {}
    targets: dict[str, range] = {}
    opened, start, names = None, 0, list[str]()
    for place, event in enumerate(events):
        if isinstance(event, Element):
            if is_footnote(event):  # one that holds another is only a list of them
                opened, start, names = event, place, names if opened else []
            if opened:
                names += filter(None, (event.get("id"), event.get("name")))
        elif isinstance(event, End) and opened and event.element is opened:
            notes[opened], opened = (span := range(start, place + 1)), None
            targets |= dict.fromkeys(names, span)
    links: dict[range, Element] = {}
    inside = 0
    for place, event in enumerate(events):
        if isinstance(event, Element):
            inside = notes[event].stop if event in notes else inside
            if event.tag == "a" and place >= inside and (found := targets.get(_fragment(event))):
                links.setdefault(found, event)
    return notes, {link: span for span, link in links.items()}


def _fragment(link: Element) -> str:
    return unquote(link.get("href").partition("#")[2])


def _link_back(element: Element) -> list[Event] | None:
    return [] if not element.has_han and (_fragment(element) or "backlink" in element.get("class")) else None
