"""The zip archives and XML that DOCX and EPUB are made of."""

from collections.abc import Iterable
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from lxml import etree

from ..core.errors import GujiError

MOST_UNPACKED_BYTES = 250_000_000  # of the text in one book; images are never unpacked
SAFE_XML: dict[str, Any] = {"resolve_entities": False, "no_network": True, "load_dtd": False}


def check_size(archive: ZipFile, members: Iterable[str], name: str) -> None:
    """`ZipFile` unpacks no more than an archive declares, so the declared sizes can be trusted."""
    if sum(archive.getinfo(member).file_size for member in members) > MOST_UNPACKED_BYTES:
        raise GujiError(f"{name} unpacks to over {MOST_UNPACKED_BYTES // 10**6} MB of text. Divide it into volumes.")


def read_xml(archive: ZipFile, member: str, name: str) -> Any:
    check_size(archive, [member], name)
    return etree.fromstring(archive.read(member), etree.XMLParser(**SAFE_XML))


def write_member(archive: ZipFile, member: str, pieces: Iterable[str], packed: bool = True) -> None:
    """With a fixed date, so that the same book always gives the same bytes."""
    info = ZipInfo(member)
    info.compress_type, info.create_system = ZIP_DEFLATED if packed else ZIP_STORED, 0
    with archive.open(info, "w") as file:
        for piece in pieces:
            file.write(piece.encode())
