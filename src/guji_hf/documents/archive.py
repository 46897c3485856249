"""The zip archives and XML that DOCX and EPUB are made of."""

from collections.abc import Callable, Iterable
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from lxml import etree

from ..core.errors import GujiError
from .book import MARKUP_PER_CHARACTER

CONTAINER = "META-INF/container.xml"  # every EPUB has it
MOST_UNPACKED_BYTES = 250_000_000  # of the text and markup in one book; images are never unpacked
# Tags take the time, and repeated ones pack into almost nothing, so their number is held to the size of the file.
FREE_TAGS, TAGS_PER_PACKED_BYTE = 100_000, 20
SAFE_XML: dict[str, Any] = {"resolve_entities": False, "no_network": True, "load_dtd": False}
_SPACES_PER_TAG = 10  # an attribute may take no more than a space and a letter


class Archive:
    """A book's files. Each is measured against the limits before it is parsed."""

    def __init__(self, file: ZipFile, name: str, check: Callable[[int], None] | None = None) -> None:
        self.name, self.members = name, set(file.namelist())
        self._file, self._check = file, check
        self._measured: set[str] = set()
        self._packed = self._unpacked = self._tags = 0

    def measure(self, members: Iterable[str]) -> None:
        """`ZipFile` unpacks no more than an archive declares, so the declared sizes can be trusted."""
        entries = [self._file.getinfo(member) for member in dict.fromkeys(members) if member not in self._measured]
        self._packed += sum(entry.compress_size for entry in entries)
        self._unpacked += sum(entry.file_size for entry in entries)
        if self._unpacked > MOST_UNPACKED_BYTES:
            raise GujiError(
                f"{self.name} unpacks to over {MOST_UNPACKED_BYTES // 10**6} MB of text and markup. "
                "Divide it into volumes."
            )
        for entry in entries:
            self._measured.add(entry.filename)
            with self._file.open(entry) as content:
                while chunk := content.read(2**20):
                    self._count_tags(chunk)

    def open(self, member: str) -> IO[bytes]:
        self.measure([member])
        return self._file.open(member)

    def read(self, member: str) -> bytes:
        with self.open(member) as content:
            return content.read()

    def xml(self, member: str) -> Any:
        return etree.fromstring(self.read(member), etree.XMLParser(**SAFE_XML))

    def _count_tags(self, chunk: bytes) -> None:
        spaces = len(chunk) - len(chunk.translate(None, b" \t\r\n\f"))
        self._tags += chunk.count(b"<") + chunk.count(b"&") + spaces // _SPACES_PER_TAG
        if self._tags > (most := FREE_TAGS + TAGS_PER_PACKED_BYTE * self._packed):
            raise GujiError(
                f"{self.name} has too much markup for its size: over {most:,} tags. Save its text as a text file."
            )
        if self._check:
            self._check(self._tags // MARKUP_PER_CHARACTER)


def write_member(archive: ZipFile, member: str, pieces: Iterable[str], packed: bool = True) -> None:
    """With a fixed date, so that the same book always gives the same bytes."""
    info = ZipInfo(member)
    info.compress_type, info.create_system = ZIP_DEFLATED if packed else ZIP_STORED, 0
    with archive.open(info, "w") as file:
        for piece in pieces:
            file.write(piece.encode())
