"""The pairs of a TMX file, as translation tools save it."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

from lxml import etree

from ...core.errors import GujiError
from ..archive import SAFE_XML

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_CLASSICAL = ("lzh", "zh-classical", "och", "ltc")
_MODERN = ("zh", "cmn", "chi")
_CODES = {"bpt", "ept", "it", "ph", "ut"}  # they hold the formatting of the tool's own document


def tmx_pairs(content: bytes, name: str) -> Iterator[tuple[int, str, str]]:
    """Yield the line, source and translation of each unit."""
    elements = etree.iterparse(BytesIO(content), tag=("{*}header", "{*}tu"), remove_comments=True, **SAFE_XML)
    language = ""
    try:
        for _, element in elements:
            if etree.QName(element).localname == "header":
                language = element.get("srclang", "")
                continue
            place = f"{name}, line {element.sourceline}"
            yield element.sourceline, *_sides(element, element.get("srclang", language).lower(), place)
            element.clear()
    except etree.XMLSyntaxError as error:
        raise GujiError(f"{name}, line {error.lineno}: {error.msg}. Mend the XML, or export it again.") from error
    if etree.QName(elements.root).localname != "tmx":
        raise GujiError(f"{name} is not TMX. Give a memory as CSV, TSV, JSONL or TMX.")
    if not (version := elements.root.get("version", "1.4")).startswith("1."):
        raise GujiError(f"{name} is TMX {version}, which is too new. Export it as TMX 1.4.")


def _sides(unit: Any, source_language: str, place: str) -> tuple[str, str]:
    sides = [
        (side.get(_LANGUAGE, side.get("lang", "")).lower(), _text(segment, place).strip())
        for side in unit.iterfind("{*}tuv")
        for segment in side.iterfind("{*}seg")
    ]
    # Tools that lack Classical Chinese call it some other Chinese, so the header decides next, and then the order.
    sides.sort(key=lambda side: (not side[0].startswith(_CLASSICAL), side[0] != source_language))
    chinese = [text for language, text in sides[1:] if language.startswith(_MODERN) or not language]
    if not chinese:
        raise GujiError(f"{place}: this unit lacks a source or a Chinese translation. Add it, or remove the unit.")
    return sides[0][1], chinese[0]


def _text(element: Any, place: str) -> str:
    parts = [element.text or ""]
    for child in element:
        if child.tag is etree.Entity:
            raise GujiError(f"{place}: the entity {child.text} is not read. Write its text in its place.")
        if isinstance(child.tag, str) and etree.QName(child).localname not in _CODES:
            parts.append(_text(child, place))
        parts.append(child.tail or "")
    return "".join(parts)
