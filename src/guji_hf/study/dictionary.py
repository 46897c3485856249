"""The bundled dictionary: each headword's senses, the commonest first."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from ..core.storage import read_manifest
from ..engines.folder import BUNDLED

FOLDER = BUNDLED / "dictionary"


class Sense(NamedTuple):
    pinyin: str  # a syllable for each character, with spaces between
    gloss: str
    renderings: tuple[str, ...] = ()  # the modern words that translations use for it
    cues: tuple[str, ...] = ()  # classical phrases in which the headword has this sense

    @property
    def is_surname(self) -> bool:
        return "姓" in self.gloss.replace("百姓", "")


@cache
def dictionary() -> Mapping[str, Sequence[Sense]]:
    """By headword, in the standard simplified forms that `Vocabulary.normalise` gives."""
    read_manifest(FOLDER, "dictionary", "Install guji-hf again.")
    entries: dict[str, list[Sense]] = {}
    for headword, pinyin, gloss, renderings, cues in rows():
        entries.setdefault(headword, []).append(Sense(pinyin, gloss, tuple(renderings.split()), tuple(cues.split())))
    return entries


def rows() -> Iterator[list[str]]:
    """The five columns of every line. Empty ones at the end of a line are not stored."""
    for file in sorted(FOLDER.glob("*.tsv")):
        for line in file.read_text(encoding="utf-8").splitlines():
            columns = line.split("\t")
            yield columns + [""] * (5 - len(columns))


@cache
def longest_headword() -> int:
    return max(map(len, dictionary()))
