"""Write an EPUB."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import groupby
from typing import IO, Any
from uuid import UUID
from zipfile import ZipFile

from ..archive import CONTAINER, write_member
from ..layout.blocks import Block
from ..layout.choices import Layout
from ..templating import filled

_CHAPTER_CHARACTERS = 50_000  # readers are slow to open a longer page


def write_epub(stream: IO[bytes], blocks: Iterable[Block], layout: Layout) -> None:
    entries: list[tuple[int, int, str]] = []  # page, anchor and label of each heading
    values: dict[str, Any] = {"title": layout.title, "language": layout.language, "entries": entries}
    digest, pages = sha256(), 0
    with ZipFile(stream, "w") as archive:
        write_member(archive, "mimetype", ["application/epub+zip"], packed=False)
        write_member(archive, CONTAINER, filled("epub/container.xml"))
        for pages, group in groupby(_paged(blocks), key=lambda found: found[0]):
            page = [block for _, block in group if block]
            digest.update("".join(block.text for block in page).encode(errors="replace"))
            entries += [(pages, n, one.label) for n, one in enumerate(page) if one.level]
            write_member(archive, f"book/{pages}.xhtml", filled("epub/page.xhtml", blocks=page, **values))
        values |= {"pages": pages, "identifier": UUID(bytes=digest.digest()[:16], version=4)}
        for member in ("nav.xhtml", "package.opf"):
            write_member(archive, f"book/{member}", filled(f"epub/{member}", **values))


def _paged(blocks: Iterable[Block]) -> Iterator[tuple[int, Block | None]]:
    """A chapter starts a page. Even an empty book has one."""
    page, size = 1, 0
    yield page, None
    for block in blocks:
        if size > _CHAPTER_CHARACTERS or (size and block.level in (1, 2)):
            page, size = page + 1, 0
        size += len(block.paragraph.text) * (block.paragraph.kind not in ("heading", "byline"))
        yield page, block
