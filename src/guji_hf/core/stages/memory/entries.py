"""What the anthology and a user's memory have in common: numbered entries, known by the hashes of their clauses."""

from binascii import b2a_base64
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple, Protocol

from ...results import Origin
from .folding import Folding
from .letters import Letters, Stretch

DIGEST_SIZE = 8  # in characters of Base64


class Clause(NamedTuple):
    digest: bytes
    length: int


Form = tuple[Clause, ...]  # a source as one edition words it


@dataclass(frozen=True)
class Entry:
    number: int  # entries that follow each other in a text have consecutive numbers
    forms: tuple[Form, ...]
    text: str
    work: str = ""
    piece: int = 0  # tells apart works of one name
    notes: str = ""
    source: str = ""  # as it was given, if it is stored


class Seed(NamedTuple):
    """A clause of an entry, which a text has at `place`."""

    entry: Entry
    form: Form
    clause: int
    place: int


class Shortest(NamedTuple):
    """The fewest letters that are served with no neighbour."""

    quoted: int  # as a whole sentence that follows a colon, or stands by itself or among other known ones
    sentence: int  # as a whole sentence in any text
    run: int  # between lesser pauses


class Collection(Protocol):
    origin: Origin
    folding: Folding
    shortest: Shortest

    def entry(self, number: int) -> Entry | None: ...

    def seeds(self, letters: Letters) -> Iterable[Seed]: ...


def digest(folded: str) -> bytes:
    return b2a_base64(blake2b(folded.encode(errors="replace"), digest_size=6).digest(), newline=False)


def form_of(source: str, folding: Folding, foreign: bool) -> Form:
    clauses = Letters([Stretch(0, 0, source)], folding, foreign).clauses()
    return tuple(Clause(digest(clause), len(clause)) for clause in clauses)
