"""Read the upstream corpora from a URL, an archive or a folder."""

import gzip
import json
import re
import shutil
import tarfile
import tempfile
import urllib.request
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..core.errors import GujiError, explained

CLASSICAL_MODERN_URL = "https://github.com/NiuTrans/Classical-Modern/archive/4e746ea.tar.gz"
CCPM_URL = "https://github.com/THUNLP-AIPoet/CCPM/archive/e7db1a0.tar.gz"
VERSE_BOOK = "CCPM"
CUT_LINE = 0  # the line of a pair that was cut from another, and so is no part of the running text

_CHAPTER_FILE = re.compile(r"(?:^|/)双语数据/([^/]+)/(?:(.+)/)?(source|target)\.txt$")
_VERSE_FILE = re.compile(r"(?:^|/)(train|valid)\.jsonl(\.gz)?$")
_TIMEOUT_S = 60


@dataclass(slots=True)
class Pair:
    source: str
    target: str
    book: str
    chapter: str
    line: int  # from 1, or CUT_LINE
    # (surname, given name) for each surname that the translator added and that repair took out.
    supplied_names: list[tuple[str, str]] = field(default_factory=list)


def read_classical_modern(location: str) -> list[list[Pair]]:
    """Return the chapters in the order of their paths, each in reading order."""
    cure = "Give the Classical-Modern repository as a folder, an archive or a URL."
    sides: dict[tuple[str, str], dict[str, list[str]]] = {}
    with explained(f"Cannot read the corpus {location}", cure):
        for name, content in _files(location, _CHAPTER_FILE):
            with explained(f"Cannot read {name.string}", cure):
                # Not splitlines(): it also breaks at control characters, which would shift one side.
                lines = content.decode("utf-8-sig").replace("\r\n", "\n").removesuffix("\n").split("\n")
            sides.setdefault((name[1], name[2] or ""), {})[name[3]] = lines
    if not sides:
        raise GujiError(f"{location} has no 双语数据/<book>/<chapter>/source.txt. {cure}")
    chapters = []
    for (book, chapter), found in sorted(sides.items()):
        sources, targets = found.get("source", []), found.get("target", [])
        if len(sources) != len(targets):
            raise GujiError(
                f"{book}/{chapter} has {len(sources)} source lines and {len(targets)} target lines. "
                "Fetch the corpus again."
            )
        rows = enumerate(zip(sources, targets, strict=True), 1)
        chapters.append([Pair(source, target, book, chapter, line) for line, (source, target) in rows])
    return chapters


def read_ccpm(location: str) -> tuple[list[list[Pair]], list[str]]:
    """Return the verse pairs, with one chapter for each upstream file that has answers, and all lines to train on."""
    cure = "Give the CCPM repository as a folder, an archive or a URL."
    chapters, lines = {}, []
    with explained(f"Cannot read the verse {location}", cure):
        for name, content in _files(location, _VERSE_FILE):
            rows = list(map(json.loads, (gzip.decompress(content) if name[2] else content).splitlines()))
            chapters[name[1]] = [
                Pair(row["choices"][row["answer"]], row["translation"], VERSE_BOOK, name[1], line)
                for line, row in enumerate(rows, 1)
            ]
            lines += [line for row in rows for line in row["choices"] if name[1] == "train"]
    if not chapters:
        raise GujiError(f"{location} has no train.jsonl or valid.jsonl. {cure}")
    return [chapters[name] for name in sorted(chapters)], lines


def _files(location: str, wanted: re.Pattern[str]) -> Iterator[tuple[re.Match[str], bytes]]:
    """Yield the match and content of each file whose path matches. Archives are read, never unpacked."""
    path = Path(location)
    if location.startswith(("http://", "https://")):
        with tempfile.TemporaryDirectory() as folder:
            download = Path(folder, "download")
            with urllib.request.urlopen(location, timeout=_TIMEOUT_S) as response, download.open("wb") as file:
                shutil.copyfileobj(response, file)
            yield from _files(str(download), wanted)
    elif path.is_dir():
        for found in path.resolve().rglob("*"):
            if name := wanted.search(found.as_posix()):
                yield name, found.read_bytes()
    elif zipfile.is_zipfile(path):
        with zipfile.ZipFile(path, metadata_encoding="utf-8") as zipped:
            for entry in zipped.namelist():
                if name := wanted.search(entry):
                    yield name, zipped.read(entry)
    else:
        with tarfile.open(path, encoding="utf-8") as archive:
            for member in archive:
                if (name := wanted.search(member.name)) and (content := archive.extractfile(member)):
                    yield name, content.read()
