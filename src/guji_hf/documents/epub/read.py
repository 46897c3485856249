"""Read an EPUB."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from ...core.errors import GujiError
from ..archive import CONTAINER, Archive
from ..book import Annotated, BookItem, BookTitle, Paragraph, Skipped
from ..plain.titles import with_titles
from ..text import decode
from ..web.markup import parse
from ..web.page import read_page
from ..web.styles import Styles

_ENCRYPTION = "META-INF/encryption.xml"


def read_epub(archive: Archive) -> Iterator[BookItem]:
    """The pages in the order of the spine. One that has no heading gets its title from the table of contents."""
    root = archive.xml(CONTAINER).find(".//{*}rootfile").get("full-path")
    package = archive.xml(root)
    yield BookTitle(package.findtext(".//{*}title", ""))
    paths = {item.get("id"): _beside(root, item.get("href")) for item in package.iter("{*}item")}
    items = {paths[item.get("id")]: item for item in package.iter("{*}item")}
    spine = dict.fromkeys(paths[entry.get("idref")] for entry in package.iter("{*}itemref"))
    pages = {path for path in spine if not items[path].get("media-type", "").startswith("image/")}
    present = {path: item for path, item in items.items() if path in archive.members}
    sheets = [path for path in present if path.endswith(".css")]
    archive.measure([*sheets, *sorted(pages)])
    if _ENCRYPTION in archive.members:
        locked = (unquote(one.get("URI")) for one in archive.xml(_ENCRYPTION).iter("{*}CipherReference"))
        if any(path in spine for path in locked):
            raise GujiError(
                f"{archive.name} is copy-protected, so its text cannot be read. Use an edition without DRM."
            )
    styles = Styles(archive.read(sheet).decode(errors="replace") for sheet in sheets)
    contents = {
        path: list(_titles(archive, path))
        for path, item in present.items()
        if "nav" in item.get("properties", "").split() or path.endswith(".ncx")
    }
    titles = dict([entry for entries in contents.values() for entry in entries][::-1])

    paragraph = Annotated()
    for path in spine:
        if path in contents:
            yield Skipped("table of contents")
        elif path not in pages:
            yield Skipped("image")
        else:
            page = read_page(parse(decode(archive.read(path), f"{archive.name}: {path!r}")), paragraph, styles)
            yield from with_titles(_titled(list(page), titles.get(path)))
    for path, item in present.items():  # a link may lead to one
        if "html" in item.get("media-type", "") and path not in spine and path not in contents:
            yield Skipped("unlisted page")


def _titled(page: list[BookItem], title: str | None) -> list[BookItem]:
    opening = [found for found in page if isinstance(found, Paragraph)][:3]
    if not title or not opening or any(found.kind == "heading" for found in opening):
        return page
    repeated = opening[0] if opening[0].text.split() == title.split() and not opening[0].anchors else None
    return [Paragraph(title + "\n", "heading", 1), *(found for found in page if found is not repeated)]


def _titles(archive: Archive, path: str) -> Iterator[tuple[str, str]]:
    """Each page's name in the table of contents of EPUB 2 or 3."""
    contents = archive.xml(path)
    entries = [
        (point.find("{*}content").get("src"), point.find("{*}navLabel")) for point in contents.iter("{*}navPoint")
    ]
    entries += [(link.get("href"), link) for link in contents.iter("{*}a")]
    yield from (
        (_beside(path, target), " ".join("".join(label.itertext()).split())) for target, label in entries if target
    )


def _beside(member: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(member), unquote(link.partition("#")[0])))
