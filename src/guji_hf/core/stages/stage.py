"""How the pipeline asks for translations: each stage in turn sees the same sentences, and answers what it can."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from ..journal import Journal
from ..results import Flag, Genre, Note, Origin
from ..text.units import Block, Unit
from .context import Context, Scope


@dataclass(frozen=True)
class Answer:
    """The translation of `start:end` in one text, which becomes one `Sentence`.

    The stretch may take in several sentences, or begin or end inside one: the rest of that goes to the later stages.
    """

    text_number: int
    start: int
    end: int
    text: str  # as it is to be written, in the user's script and with the white space around it: see `spaced_like`
    origin: Origin
    confidence: float = 1.0
    flags: frozenset[Flag] = frozenset()
    work: str = ""
    notes: tuple[Note, ...] = ()  # with offsets from `start`; a note may lack its pinyin or its gloss


@dataclass(frozen=True)
class Piece:
    """A sentence, or a part of one that an answer has cut."""

    unit: Unit
    genre: Genre  # as detected
    genre_probability: float
    answer: Answer | None = None  # of an earlier stage


@dataclass(frozen=True)
class Request:
    """A portion of the texts, for a stage to answer."""

    pieces: Sequence[Piece]  # in order and without gaps, the answered ones too
    behind: Sequence[Block]  # the text on each side of the portion, as typed; it is not to be answered
    ahead: Sequence[Block]
    scope: Scope  # which neighbours may bear on a sentence
    context: Context  # what a stage leaves here is saved, and comes back with the next portion
    journal: Journal  # for slow work; each step's key starts with `key` and a space
    key: str
    report: Callable[[float], None]  # takes the share of the portion that is done

    @property
    def unanswered(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.answer is None]


class Stage(Protocol):
    def answer(self, request: Request) -> Iterable[Answer]:
        """Return answers for any of the unanswered text, in any order. They do not overlap."""
        ...
