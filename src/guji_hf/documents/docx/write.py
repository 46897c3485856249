"""Write a Word document."""

from collections.abc import Iterable
from typing import IO
from zipfile import ZipFile

from ..archive import write_member
from ..layout.blocks import Block
from ..layout.choices import Layout
from ..templating import filled

_PARTS = {
    "[Content_Types].xml": "types.xml",
    "_rels/.rels": "package.xml",
    "word/_rels/document.xml.rels": "relations.xml",
    "word/styles.xml": "styles.xml",
    "word/document.xml": "document.xml",
}


def write_docx(stream: IO[bytes], blocks: Iterable[Block], layout: Layout) -> None:
    with ZipFile(stream, "w") as archive:
        for member, template in _PARTS.items():
            write_member(archive, member, filled(f"docx/{template}", blocks=blocks, layout=layout))
