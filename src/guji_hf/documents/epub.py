"""EPUB books."""

import posixpath
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import groupby
from typing import IO, Any
from urllib.parse import unquote
from uuid import UUID
from zipfile import ZipFile

from ..core.errors import GujiError
from .archive import check_size, read_xml, write_member
from .book import Annotated, BookTitle, Found, Paragraph, Skipped
from .passage import Passage
from .templating import filled
from .text import decode
from .xhtml import read_xhtml, small_classes

CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"
_CHAPTER_CHARACTERS = 50_000  # readers are slow to open a longer page


def read_epub(archive: ZipFile, name: str) -> Iterator[Found]:
    """The pages in the order of the spine. One that has no heading gets its title from the table of contents."""
    root = read_xml(archive, CONTAINER, name).find(".//{*}rootfile").get("full-path")
    package, members = read_xml(archive, root, name), set(archive.namelist())
    yield BookTitle(package.findtext(".//{*}title", ""))
    items = {item.get("id"): item for item in package.iter("{*}item")}
    paths = {key: _beside(root, item.get("href")) for key, item in items.items()}
    spine = [entry.get("idref") for entry in package.iter("{*}itemref")]
    sheets = [path for path in paths.values() if path.endswith(".css") and path in members]
    check_size(archive, [*sheets, *(paths[key] for key in spine)], name)
    if _ENCRYPTION in members:
        locked = {unquote(one.get("URI")) for one in read_xml(archive, _ENCRYPTION, name).iter("{*}CipherReference")}
        if any(paths[key] in locked for key in spine):
            raise GujiError(f"{name} is copy-protected, so its text cannot be read. Use an edition without DRM.")
    small = {found for sheet in sheets for found in small_classes(archive.read(sheet).decode("latin-1"))}
    contents = [
        key for key, item in items.items() if "nav" in item.get("properties", "").split() or paths[key].endswith(".ncx")
    ]
    titles = dict(
        [entry for key in contents if paths[key] in members for entry in _titles(archive, paths[key], name)][::-1]
    )

    paragraph = Annotated()
    for key in spine:
        if key in contents:
            yield Skipped("table of contents")
        elif "html" not in items[key].get("media-type", "html"):
            yield Skipped("image")
        else:
            page = list(read_xhtml(decode(archive.read(paths[key]), f"{name}: {paths[key]}"), small, paragraph))
            yield from _titled(page, titles.get(paths[key]))


def _titled(page: list[Found], title: str | None) -> list[Found]:
    opening = [found for found in page if isinstance(found, Paragraph)][:3]
    if not title or not opening or any(found.kind == "heading" for found in opening):
        return page
    repeated = opening[0] if opening[0].text.split() == title.split() and not opening[0].anchors else None
    return [Paragraph(title + "\n", "heading", 1), *(found for found in page if found is not repeated)]


def _titles(archive: ZipFile, path: str, name: str) -> Iterator[tuple[str, str]]:
    """Each page's name in the table of contents of EPUB 2 or 3."""
    contents = read_xml(archive, path, name)
    entries = [
        (point.find("{*}content").get("src"), point.find("{*}navLabel")) for point in contents.iter("{*}navPoint")
    ]
    entries += [(link.get("href"), link) for link in contents.iterfind(".//{*}nav//{*}a")]
    yield from (
        (_beside(path, target), " ".join("".join(label.itertext()).split())) for target, label in entries if target
    )


def _beside(member: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(member), unquote(link.partition("#")[0])))


def write_epub(stream: IO[bytes], passages: Iterable[Passage], title: str, language: str) -> None:
    entries: list[tuple[int, int, str]] = []  # page, anchor and label of each heading
    values: dict[str, Any] = {"title": title, "language": language, "entries": entries}
    digest, pages = sha256(), 0
    with ZipFile(stream, "w") as archive:
        write_member(archive, "mimetype", ["application/epub+zip"], packed=False)
        write_member(archive, CONTAINER, filled("epub/container.xml"))
        for pages, group in groupby(_paged(passages), key=lambda found: found[0]):
            page = [passage for _, passage in group if passage]
            digest.update("".join(passage.text for passage in page).encode(errors="replace"))
            entries += [(pages, n, one.label) for n, one in enumerate(page) if one.paragraph.kind == "heading"]
            write_member(archive, f"book/{pages}.xhtml", filled("epub/page.xhtml", passages=page, **values))
        values |= {"pages": pages, "identifier": UUID(bytes=digest.digest()[:16], version=4)}
        for member in ("nav.xhtml", "package.opf"):
            write_member(archive, f"book/{member}", filled(f"epub/{member}", **values))


def _paged(passages: Iterable[Passage]) -> Iterator[tuple[int, Passage | None]]:
    """A chapter starts a page. Even an empty book has one."""
    page, size = 1, 0
    yield page, None
    for passage in passages:
        paragraph = passage.paragraph
        if size > _CHAPTER_CHARACTERS or (size and paragraph.kind == "heading" and paragraph.level <= 2):
            page, size = page + 1, 0
        if paragraph.text.strip():
            size += len(paragraph.text) * (paragraph.kind not in ("heading", "byline"))
            yield page, passage
