"""The paragraphs of an EPUB's page."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from lxml import etree

from .book import Annotated, Found, Kind, Skipped

_PROLOGUE = re.compile(r"\A\s*(?:<\?xml.*?\?>\s*)?(?:<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)?", re.DOTALL | re.IGNORECASE)
_SELF_CLOSED = re.compile(r"<(title|script|style|textarea|iframe)\b[^<>]*/>")  # HTML would not see them end
_BLOCKS = frozenset(
    "address article aside blockquote body caption dd div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6 header hr "
    "li main nav ol p pre section table tr ul".split()
)
_NOT_TEXT = frozenset(("head", "script", "style", "rp", "template"))
_SKIPPED = {"img": "image", "svg": "image", "audio": "recording", "video": "recording", "rt": "ruby annotation"}
_FOOTNOTE = re.compile(r"(?:foot|end|rear)note\b")
_COMMENTARY = re.compile(r"zhu|note|comment|annot|gloss|small|[注註批]", re.IGNORECASE)
_SMALL_PRINT = re.compile(r"font-size\s*:\s*(?:(?:x+-)?small|0?\.[0-8]\d*r?em|0?\.90?r?em|[1-8]\d%|90%)")
_CLASS_RULE = re.compile(r"\.([\w-]+)\s*\{([^{}]*)\}")
_SPACE = re.compile(r"[ \t\r\n]+")
_SPACE_AMONG_CHINESE = re.compile(r"(?<![!-~])[ \t]*[\r\n][ \t\r\n]*|[ \t]*[\r\n][ \t\r\n]*(?![!-~])")
_HAS_WORDS = re.compile(r"[^\W\d]")


def small_classes(stylesheet: str) -> set[str]:
    """Editions set their commentary in small print, whatever they call its class."""
    return {name for name, rule in _CLASS_RULE.findall(stylesheet) if _SMALL_PRINT.search(rule)}


def read_xhtml(page: str, small: Collection[str], paragraph: Annotated) -> Iterator[Found]:
    """It is read as HTML, which knows the standard entities, defines no others, and forgives what real books do."""
    page = _SELF_CLOSED.sub("", _PROLOGUE.sub("", page))
    root = (
        etree.fromstring(page, etree.HTMLParser(huge_tree=True, remove_comments=True, remove_pis=True))
        if page.strip()
        else None
    )
    if root is not None:
        small = {*small, *small_classes("".join(style.text or "" for style in root.iter("style")))}
        yield from _Walk(small, paragraph).through(root)


class _Walk:
    def __init__(self, small: Collection[str], paragraph: Annotated) -> None:
        self._small, self._paragraph = small, paragraph
        self._open: list[Any] = []  # blocks, the innermost last
        self._note = self._row = None
        self._marker = ""
        self._counts: dict[Any, int] = {}

    def through(self, root: Any) -> Iterator[Found]:
        walker = etree.iterwalk(root, events=("start", "end"))
        for event, element in walker:
            is_note_text = _FOOTNOTE.search(element.get("epub:type", "") + " " + element.get("role", ""))
            if skipped := "footnote" if is_note_text else _SKIPPED.get(element.tag):
                yield from [Skipped(skipped)] * (event == "start")
            if event == "end":
                yield from self._leave(element)
                self._add(element.tail)
            elif skipped or element.tag in _NOT_TEXT:
                walker.skip_subtree()
            else:
                yield from self._enter(element)
                self._add(element.text)
        yield from self._finish()

    def _enter(self, element: Any) -> Iterator[Found]:
        if element.tag in _BLOCKS and self._row is None:
            yield from self._finish()
            self._open.append(element)
            if element.tag == "tr" and len(element) > 1:
                self._row = element
            elif element.tag == "li":
                parent = element.getparent()
                self._counts[parent] = self._counts.get(parent, _number(parent.get("start")) - 1) + 1
                self._marker = f"{self._counts[parent]}. " if parent.tag == "ol" else "- "
        elif element.tag in ("td", "th") and element.getprevious() is not None:
            self._paragraph.add("\t")
        elif element.tag == "br" or element.tag in _BLOCKS:
            self._paragraph.add(" " if self._row is not None else "\n", self._note is not None)
        elif self._note is None and self._is_commentary(element):
            self._note = element

    def _leave(self, element: Any) -> Iterator[Found]:
        if element is self._note:
            self._note = None
        elif self._open and element is self._open[-1]:
            yield from self._finish()
            self._open.pop()
            self._row = None

    def _is_commentary(self, element: Any) -> bool:
        classes = element.get("class", "")
        small = element.tag == "small" or any(name in self._small for name in classes.split())
        marked = small or _COMMENTARY.search(classes) or _SMALL_PRINT.search(element.get("style", ""))
        # A number in small print refers to a note, and is not one.
        return bool(marked and element.tag not in ("a", "sup") and _HAS_WORDS.search("".join(element.itertext())))

    def _add(self, text: str | None) -> None:
        if text and not (self._open and self._open[-1].tag == "pre"):
            text = _SPACE.sub(" ", _SPACE_AMONG_CHINESE.sub("", text))
        if text:
            self._paragraph.add(text, self._note is not None)

    def _finish(self) -> Iterator[Found]:
        level = next((int(block.tag[1]) for block in self._open if re.fullmatch("h[1-6]", block.tag)), 0)
        kind: Kind = "row" if self._row is not None else "heading" if level else "prose"
        for found in self._paragraph.finish(kind, level, self._marker):
            self._marker = ""
            yield found


def _number(text: str | None) -> int:
    return int(text) if text and text.isdecimal() else 1
