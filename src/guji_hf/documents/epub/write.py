"""Write an EPUB."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import groupby
from typing import IO, Any
from uuid import UUID
from zipfile import ZipFile

from ..archive import CONTAINER, write_member
from ..passage import Passage
from ..templating import filled

_CHAPTER_CHARACTERS = 50_000  # readers are slow to open a longer page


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
