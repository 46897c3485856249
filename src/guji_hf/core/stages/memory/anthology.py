"""The stored translations of famous pieces. docs/memory.md describes the files."""

import re
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from itertools import pairwise
from pathlib import Path

import numpy as np

from ...errors import explained
from ...results import Origin
from ...storage import read_manifest
from .candidates import candidates
from .entries import DIGEST_SIZE, Clause, Entry, Form, Seed, Shortest, digest, form_of
from .folding import open_folding
from .letters import Letters, Stretch

ANTHOLOGY_FOLDER = "anthology"
_CURE = "Install the package or download the model again, or turn the memory off."
_SEED_LENGTHS = range(3, 8)  # an edition may run clauses together; shorter ones are everywhere
_CLAUSE = re.compile(r"(\S+):(\d+)")


class Anthology:
    """An entry's number is that of its line. Only the lines that a text may need are ever parsed."""

    origin: Origin = "anthology"
    shortest = Shortest(quoted=7, sentence=10, run=12)

    def __init__(self, folder: Path) -> None:
        manifest = read_manifest(folder, "anthology", _CURE)
        with explained(f"Cannot read the anthology in {folder}", _CURE):
            self.folding = open_folding(folder)
            self._files = [(folder / name, (folder / name).read_bytes().strip() + b"\n") for name in manifest["files"]]
        self._content = b"".join(content for _, content in self._files)
        codes = np.frombuffer(self._content, np.uint8)
        self._starts = np.append(0, np.flatnonzero(codes == ord("\n")) + 1)
        self._titles = np.flatnonzero(codes[self._starts[:-1]] == ord("#"))
        # The index is made of whole arrays, since a loop over the lines would slow every launch.
        places = np.flatnonzero(codes == ord(":")) - DIGEST_SIZE
        digests = codes[places[:, None] + np.arange(DIGEST_SIZE)].view(np.uint64).ravel()
        order = digests.argsort()
        self._digests, self._lines = digests[order], self._starts.searchsorted(places, "right")[order] - 1
        self._entries: dict[int, Entry | None] = {}

    def entry(self, number: int) -> Entry | None:
        if number not in self._entries:
            self._entries[number] = self._parse(number) if 0 <= number < len(self._starts) - 1 else None
        return self._entries[number]

    def seeds(self, letters: Letters) -> Iterator[Seed]:
        asked = [
            (start, digest(letters.text[start : start + length]))
            for start, end in pairwise(sorted(letters.edges))
            for length in {*_SEED_LENGTHS, max(end - start, _SEED_LENGTHS[0])}
            if start + length <= len(letters.text)
        ]
        wanted = np.frombuffer(b"".join(own for _, own in asked), np.uint64)
        firsts, lasts = self._digests.searchsorted(wanted), self._digests.searchsorted(wanted, "right")
        for found in np.flatnonzero(firsts < lasts):
            place, own = asked[found]
            for entry in filter(None, map(self.entry, sorted(set(self._lines[firsts[found] : lasts[found]].tolist())))):
                for form in entry.forms:
                    yield from (Seed(entry, form, at, place) for at, clause in enumerate(form) if clause.digest == own)

    def key(self, source: str) -> str:
        """How a line names this source."""
        form = form_of(source, self.folding, foreign=False)
        return " ".join(f"{clause.digest.decode()}:{clause.length}" for clause in form)

    def find(self, source: str) -> Iterator[tuple[Path, int, Entry]]:
        """The file and line of each entry that has this source, or much of it."""
        letters = Letters([Stretch(0, 0, source)], self.folding, foreign=False)
        matches = (match for match in candidates(letters, self) if 2 * match.length > len(letters.text))
        for entry in dict.fromkeys(match.entry for match in matches):
            line = entry.number
            for file, content in self._files:
                if 0 <= line < content.count(b"\n"):
                    yield file, line + 1, entry
                line -= content.count(b"\n")

    def fingerprint(self) -> str:
        return sha256(self._content).hexdigest()

    def _parse(self, number: int) -> Entry | None:
        key, text, notes, *_ = *self._cells(number), "", ""
        if key.startswith("#") or not text:
            return None
        title = int(self._titles[self._titles.searchsorted(number) - 1])
        work = self._cells(title)[0].lstrip("# ")
        return Entry(number, tuple(map(_parse_form, key.split("|"))), text, work, title, notes)

    def _cells(self, number: int) -> list[str]:
        return self._content[self._starts[number] : self._starts[number + 1]].decode().strip().split("\t")


def _parse_form(key: str) -> Form:
    return tuple(Clause(own.encode(), int(length)) for own, length in _CLAUSE.findall(key))


@cache
def open_anthology(folder: Path) -> Anthology:
    return Anthology(folder)
