"""Read a Word document."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from ...core.errors import GujiError
from ..archive import SAFE_XML, Archive
from ..book import Annotated, BookItem, BookTitle, Skipped
from ..plain.titles import Prominent, with_titles
from .styles import Styles, attribute, is_on

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": "□"}
_SKIPPED = {
    "drawing": "image",
    "pict": "image",
    "object": "embedded object",
    "altChunk": "embedded document",
    "subDoc": "embedded document",
    "oMath": "formula",
    "commentReference": "comment",
    "rt": "ruby annotation",
}
_NOTES = {"footnoteReference": "footnote", "endnoteReference": "endnote"}
_NOTE_PLACE = "\0"  # which XML cannot hold
_LONGEST_PROMINENT = 60  # characters
_NOT_SHOWN = ("pPr", "rPr", "del", "moveFrom")  # properties and deleted text
_BLOCKS = ("{*}p", "{*}tr", "{*}altChunk", "{*}oMath")
_PAGE_MARGINS = re.compile(r"/(header|footer)\d*\.xml$")
_HIDDEN = Skipped("hidden passage")


def read_docx(archive: Archive) -> Iterator[BookItem]:
    return with_titles(_read(archive))


def _read(archive: Archive) -> Iterator[BookItem]:
    targets = {
        one.get("Type", "").rpartition("/")[2]: one.get("Target", "")
        for one in archive.xml("_rels/.rels").iter("{*}Relationship")
    }
    document = targets.get("officeDocument", "").lstrip("/")
    if not document.startswith("word/"):
        raise GujiError(f"{archive.name} is not a Word document. Save it as DOCX, or a sheet as CSV.")
    archive.measure([document])

    def part(member: str) -> Any:
        return archive.xml(member) if member in archive.members else etree.Element("absent")

    yield BookTitle(part("docProps/core.xml").findtext("{*}title", ""))
    margins = (part(member) for member in sorted(archive.members) if _PAGE_MARGINS.search(member))
    yield from (Skipped("page header or footer") for margin in margins if _has_text(margin))
    styles = Styles(*(part(f"word/{file}") for file in ("styles.xml", "numbering.xml")))
    notes = {
        (kind, attribute(note, "id")): note
        for kind in _NOTES.values()
        for note in part(f"word/{kind}s.xml").iterchildren("{*}" + kind)
    }
    paragraph = Annotated()
    with archive.open(document) as file:
        for _, element in etree.iterparse(file, tag=_BLOCKS, **SAFE_XML):
            if next(element.iterancestors(*_BLOCKS), None) is None:
                yield from _Block(styles, notes).read(element, paragraph)
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]


def _has_text(element: Any) -> bool:
    return any(piece.text and piece.text.strip() for piece in element.iter("{*}t"))


class _Block:
    """A paragraph or a table row, however many runs its sentences are split over."""

    def __init__(self, styles: Styles, notes: dict[tuple[str, str | None], Any]) -> None:
        """A note is taken out of `notes` where it is first called."""
        self._styles, self._notes = styles, notes
        self._called: list[Any] = []
        self._skipped: list[Skipped] = []

    def read(self, element: Any, paragraph: Annotated) -> Iterator[BookItem]:
        cells = [cell for cell in element.iter("{*}tc") if next(cell.iterancestors("{*}tr"), None) is element]
        if len(cells) > 1 and not is_on(element, "trPr/hidden"):
            self._add("\t".join(" ".join(self._text(cell).split()) for cell in cells), paragraph)
            yield from paragraph.finish("row")
        elif text := self._text(element).rstrip().lstrip("\n"):
            level, marker = self._styles.describe(element)
            self._add(text, paragraph)
            is_prominent = not level and len(text) <= _LONGEST_PROMINENT and self._styles.is_prominent(element)
            for found in paragraph.finish("heading" if level else "prose", level, marker):
                yield Prominent(**vars(found)) if is_prominent else found
        yield from self._skipped

    def _add(self, text: str, paragraph: Annotated) -> None:
        *pieces, last = text.split(_NOTE_PLACE)
        for piece, note in zip(pieces, self._called, strict=True):
            paragraph.add(piece)
            paragraph.start_note()
            block = _Block(self._styles, {})
            paragraph.add(block._text(note), is_note=True)
            self._skipped += block._skipped
        paragraph.add(last)

    def _text(self, element: Any, hidden_style: bool = False) -> str:
        if not isinstance(element.tag, str):  # a comment, or an entity that stays unresolved
            return ""
        tag = element.tag.rpartition("}")[2]
        if tag in _SKIPPED:
            is_box = element.find(".//{*}txbxContent") is not None
            self._skipped.append(Skipped("text box" if is_box else _SKIPPED[tag]))
            return ""
        if tag in _NOTES:
            if (note := self._notes.pop((_NOTES[tag], attribute(element, "id")), None)) is None:
                self._skipped.append(Skipped(_NOTES[tag]))
                return ""
            self._called.append(note)
            return _NOTE_PLACE
        if tag == "t":
            return "".join(element.itertext())
        if tag in _CHARACTERS:
            is_page_break = any(value in ("page", "column") for value in element.attrib.values())
            return "" if is_page_break else _CHARACTERS[tag]
        if tag in _NOT_SHOWN or not len(element):
            return "\n" * (tag == "p")
        if self._styles.hides_run(element, hidden_style) if tag == "r" else is_on(element, "trPr/hidden"):
            if _has_text(element) and self._skipped[-1:] != [_HIDDEN]:
                self._skipped.append(_HIDDEN)
            return ""
        if tag == "AlternateContent":
            return self._first_form(element, hidden_style)
        hidden_style = self._styles.hides_paragraph(element) if tag == "p" else hidden_style
        return "".join(self._text(child, hidden_style) for child in element) + "\n" * (tag == "p")

    def _first_form(self, forms: Any, hidden_style: bool) -> str:
        """The same content is stored for several versions of Word. Take the first that means anything here."""
        count = len(self._skipped)
        for form in forms:
            if (text := self._text(form, hidden_style)) or len(self._skipped) > count:
                return text
        return ""
