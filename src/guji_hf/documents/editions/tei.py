"""Read TEI XML, with the elements that CBETA adds to it."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from ...core.errors import GujiError
from ...core.text.characters import HAN_CHARACTER, PRIVATE_USE
from ..archive import SAFE_XML
from ..book import Annotated, BookItem, BookTitle, Skipped
from ..web.markup import NOTE, Element, End, Event, Ref
from ..web.page import paragraphs_of

_XML = "{http://www.w3.org/XML/1998/namespace}"
_CBETA = "{http://www.cbeta.org/ns/1.0}"
_DIVISION = re.compile(r"div\d?")
_PARAGRAPHS = "p ab l lg sp entry form def juan docNumber trailer opener closer dateline signed salute list text"
_AS_HTML = dict.fromkeys(_PARAGRAPHS.split(), "div") | {
    "item": "div",
    "table": "table",
    "row": "tr",
    "cell": "td",
    "jhead": "h1",
    "docTitle": "h1",
    "note": NOTE,
    "sg": NOTE,  # how a character is to be sounded
}
_BYLINES = ("byline", "docAuthor", "speaker")
_SKIPPED = {
    "teiHeader": "header",
    "mulu": "contents label",
    "fw": "page header or footer",
    "graphic": "image",
    "figDesc": "image description",
    "del": "deleted passage",
    "rt": "ruby annotation",
}
_SIGNS = {"caesura": "\u3000", "gap": "□", "unclear": "□", "space": "\u3000"}
_CHOSEN = ("lem", "corr", "reg", "expan")
_COLLATION = re.compile(r"orig|mod|add|rest|star|equivalent|cf\.?\d*")  # the types of CBETA's notes on variants
_UNKNOWN = re.compile(rf"[\s{PRIVATE_USE}]*")
_CODE = re.compile(r"U\+([0-9A-Fa-f]{4,5})")
_LONGEST_GAIJI = 40


def read_tei(text: str, name: str) -> Iterator[BookItem]:
    root = etree.fromstring(text.lstrip().encode(), etree.XMLParser(encoding="utf-8", **SAFE_XML))
    if not _name(root).lower().startswith("tei"):
        raise GujiError(f"{name} is XML, but not TEI. Save its text as DOCX, EPUB or a text file.")
    titles = sorted(root.iterfind(".//{*}titleStmt/{*}title"), key=lambda title: title.get("level") != "m")
    chinese = (words for title in titles if HAN_CHARACTER.search(words := "".join(title.itertext())))
    yield BookTitle(re.split(r"No\. ?\w+ ", next(chinese, ""))[-1])
    yield from paragraphs_of(_Edition(root).events(root, None, 0), Annotated())


def _name(node: Any) -> str:
    return node.tag.rpartition("}")[2] if isinstance(node.tag, str) else ""


class _Edition:
    """Gives each element as the HTML that a page would have for it."""

    def __init__(self, root: Any) -> None:
        self._work, self._page = root.get(_XML + "id", ""), ""
        self._gaiji = {f"#{char.get(_XML + 'id')}": _gaiji(char) for char in root.iter("{*}char")}
        # A second edition's lines may be marked beside those of the one that is followed.
        editions = [mark.get("ed", "") for mark in root.iter("{*}lb", "{*}pb")]
        own = (edition for edition in editions if edition and self._work.startswith(edition))
        self._edition = next(own, None) or next(filter(None, editions), "")

    def events(self, node: Any, parent: Element | None, depth: int) -> Iterator[Event]:
        name = _name(node)
        if not name:
            yield node.text if node.tag is etree.Entity else ""  # which stays unresolved
        elif skipped := _skipped(node, name):
            yield Skipped(skipped)
        elif name in ("lb", "pb") and not len(node) and not node.text:
            yield from self._ref(node, name)
        elif name == "g" and not len(node) and _UNKNOWN.fullmatch(node.text or ""):
            yield self._gaiji.get(node.get("ref")) or node.text or "□"
        elif name in _SIGNS and not len(node) and not node.text:
            yield _SIGNS[name] * (node.get("quantity") != "0")
        elif name in ("app", "choice") and (forms := [child for child in node if _name(child) not in ("", "note")]):
            chosen = next((form for form in forms if _name(form) in _CHOSEN), forms[0])
            yield node.text or ""
            for child in node:
                is_variant = child is not chosen and _name(child) not in ("", "note")
                yield from [Skipped("variant reading")] if is_variant else self.events(child, parent, depth)
                yield child.tail or ""
        else:
            element = _as_html(node, name, parent, depth)
            yield from (element, node.text or "")
            for child in node:
                yield from self.events(child, element, depth + bool(_DIVISION.fullmatch(name)))
                yield child.tail or ""
            yield End(element)

    def _ref(self, mark: Any, name: str) -> Iterator[Ref]:
        """CBETA's lines get the form of its line heads. Elsewhere a line is numbered within its page."""
        number = mark.get("n", "")
        if not number or mark.get("ed", self._edition) != self._edition or mark.get("type") == "old":
            return
        if name == "pb":
            self._page = number[:20]
        elif self._page and number.isdecimal() and not number.startswith("0"):
            number = f"{self._page}.{number}"
        work = re.fullmatch(r"[A-Z]{1,2}\d{2,3}n[A-Za-z]?\d{3,4}([A-Za-z]?)", self._work)
        yield Ref(f"{self._work}{'' if work[1] else '_'}p{number}" if work else number)


def _as_html(node: Any, name: str, parent: Element | None, depth: int) -> Element:
    if name == "head":
        return Element(f"h{min(6, depth + 1)}", {}, parent)
    if name in _BYLINES or node.get(_CBETA + "type") == "dharani":
        return Element("div", {"class": "byline" if name in _BYLINES else "dharani"}, parent)
    tag = "div" if _DIVISION.fullmatch(name) else _AS_HTML.get(name, "span")
    return Element(tag, {}, parent, len(node))


def _skipped(node: Any, name: str) -> str | None:
    place = node.get("place", "")
    if name == "note" and _COLLATION.fullmatch(node.get("type", "")) and "inline" not in place:
        return "collation note"
    if node.tag == _CBETA + "div" and _name(node.getparent()) == "back":
        return "collation table"
    is_other_script = node.get(_XML + "lang", "").startswith(("sa-Sidd", "sa-x-rj"))
    if name in ("t", "foreign") and ("foot" in place or is_other_script):
        return "Indic form"
    return _SKIPPED.get(name)


def _gaiji(char: Any) -> str:
    """A character that the file has no code for: its code elsewhere, its usual form, or how it is composed."""
    forms = {one.findtext("{*}localName"): one.findtext("{*}value", "") for one in char.iterfind("{*}charProp")}
    for mapping in char.iterfind("{*}mapping"):
        if (code := _CODE.fullmatch(mapping.text or "")) and HAN_CHARACTER.match(character := chr(int(code[1], 16))):
            forms[mapping.get("type")] = character
    found = map(forms.get, ("unicode", "normal_unicode", "normalized form", "composition"))
    return next(filter(None, found), "")[:_LONGEST_GAIJI]
