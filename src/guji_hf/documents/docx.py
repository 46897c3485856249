"""Word documents. Both directions stream the XML, so a long book takes no more memory than a short one."""

import re
from collections.abc import Iterable, Iterator
from typing import IO, Any
from zipfile import ZipFile

from lxml import etree

from ..core.errors import GujiError
from .archive import SAFE_XML, check_size, read_xml, write_member
from .book import BookTitle, Found, Paragraph, Skipped
from .docx_styles import Styles
from .passage import Passage
from .templating import filled

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": "□"}
_SKIPPED = {
    "drawing": "image",
    "pict": "image",
    "object": "embedded object",
    "altChunk": "embedded document",
    "oMath": "formula",
    "footnoteReference": "footnote",
    "endnoteReference": "endnote",
    "commentReference": "comment",
    "rt": "ruby annotation",
}
_NOT_SHOWN = ("pPr", "rPr", "del", "moveFrom", "Fallback")  # properties, deleted text, and second copies
_PAGE_MARGINS = re.compile(r"/(header|footer)\d*\.xml$")
_PARTS = {
    "[Content_Types].xml": "types.xml",
    "_rels/.rels": "package.xml",
    "word/_rels/document.xml.rels": "relations.xml",
    "word/styles.xml": "styles.xml",
    "word/document.xml": "document.xml",
}


def read_docx(archive: ZipFile, name: str) -> Iterator[Found]:
    targets = {
        one.get("Type").rpartition("/")[2]: one.get("Target")
        for one in read_xml(archive, "_rels/.rels", name).iter("{*}Relationship")
    }
    document, members = targets["officeDocument"].lstrip("/"), archive.namelist()
    if not document.startswith("word/"):
        raise GujiError(f"{name} is not a Word document. Save it as DOCX, or a sheet as CSV.")
    check_size(archive, [document], name)

    def part(member: str) -> Any:
        return read_xml(archive, member, name) if member in members else etree.Element("absent")

    yield BookTitle(part("docProps/core.xml").findtext("{*}title", ""))
    margins = (part(member) for member in members if _PAGE_MARGINS.search(member))
    yield from (Skipped("page header or footer") for margin in margins if margin.findtext(".//{*}t"))
    styles = Styles(*(part(f"word/{file}") for file in ("styles.xml", "numbering.xml")))
    with archive.open(document) as file:
        for _, element in etree.iterparse(file, tag=("{*}p", "{*}tr", "{*}altChunk"), **SAFE_XML):
            if next(element.iterancestors("{*}p", "{*}tr"), None) is None:
                yield from _block(element, styles)
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]


def _block(element: Any, styles: Styles) -> Iterator[Found]:
    skipped: list[Skipped] = []
    cells = [cell for cell in element.iter("{*}tc") if next(cell.iterancestors("{*}tr")) is element]
    if len(cells) > 1:
        texts = (" ".join("".join(_text(cell, skipped)).split()) for cell in cells)
        yield Paragraph("\t".join(texts) + "\n", "row")
    elif text := "".join(_text(element, skipped)).rstrip().lstrip("\n"):
        level, marker = styles.describe(element)
        yield Paragraph(text + "\n", "heading" if level else "prose", level, marker)
    yield from skipped


def _text(element: Any, skipped: list[Skipped]) -> Iterator[str]:
    """However many runs a sentence is split over."""
    if not isinstance(element.tag, str):  # a comment, or an entity that stays unresolved
        return
    tag = element.tag.rpartition("}")[2]
    if tag in _SKIPPED:
        skipped.append(Skipped("text box" if element.find(".//{*}txbxContent") is not None else _SKIPPED[tag]))
    elif tag == "t":
        yield "".join(element.itertext())
    elif tag in _CHARACTERS:
        is_page_break = any(value in ("page", "column") for value in element.attrib.values())
        yield "" if is_page_break else _CHARACTERS[tag]
    elif tag not in _NOT_SHOWN:
        for child in element:
            yield from _text(child, skipped)
        yield "\n" * (tag == "p")


def write_docx(stream: IO[bytes], passages: Iterable[Passage], language: str) -> None:
    with ZipFile(stream, "w") as archive:
        for member, template in _PARTS.items():
            write_member(archive, member, filled(f"docx/{template}", passages=passages, language=language))
