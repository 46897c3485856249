"""What a translation returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

Genre = Literal["historical", "non-historical"]
Origin = Literal["model", "anthology", "memory", "as-typed"]  # where a translation comes from


class Flag(StrEnum):
    """A fault that was still there after every retry."""

    DATE = "date"
    FIGURE = "figure"
    NAME = "name"
    TITLE = "title"
    DROPPED_CLAUSE = "dropped-clause"
    REPETITION = "repetition"
    FRAGMENTS = "fragments"  # a clause had to be translated in parts
    UNTRANSLATED = "untranslated"  # some of the source stands in the translation as it was
    # A result never carries these: the text is cut up or left untranslated instead.
    LOOP = "loop"
    EMPTY = "empty"
    PLACEHOLDER = "placeholder"
    QUOTES = "quotes"


@dataclass(frozen=True)
class Note:
    """What a word means where it stands."""

    start: int  # offsets into the sentence's source
    end: int
    word: str
    pinyin: str  # a syllable for each character, with spaces between
    gloss: str


@dataclass(frozen=True)
class Sentence:
    source: str  # exactly text[start:end], with any white space that follows it
    text: str
    start: int
    end: int
    confidence: float  # from 0 to 1: the geometric mean of the token probabilities, to the power of the sharpness
    flags: tuple[Flag, ...]
    genre: Genre  # as detected, even where the caller chose the translator
    genre_probability: float
    origin: Origin = "model"
    work: str = ""  # the piece of the anthology that it is from
    notes: tuple[Note, ...] = ()  # if they were asked for
    pinyin: tuple[str, ...] = ()  # if it was asked for: one for each character of `source`, empty where it has none


@dataclass(frozen=True)
class Classification:
    genre: Genre
    probability: float


@dataclass(frozen=True)
class Translation:
    sentences: Sequence[Sentence]

    @property
    def text(self) -> str:
        return "".join(sentence.text for sentence in self.sentences)

    @property
    def source(self) -> str:
        return "".join(sentence.source for sentence in self.sentences)

    @property
    def confidence(self) -> float:
        """That of the least sure sentence."""
        return min((sentence.confidence for sentence in self.sentences), default=1.0)

    @property
    def flags(self) -> tuple[Flag, ...]:
        return tuple(sorted({flag for sentence in self.sentences for flag in sentence.flags}))

    @property
    def origin(self) -> Origin:
        """That of the longest sentence that was not kept as typed."""
        translated = [sentence for sentence in self.sentences if sentence.origin != "as-typed"]
        return max(translated, key=lambda sentence: len(sentence.source)).origin if translated else "as-typed"
