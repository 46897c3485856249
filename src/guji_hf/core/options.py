"""The choices that every interface offers."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, Literal, get_args

from .errors import GujiError

EngineName = Literal["ct2", "torch"]
Device = Literal["auto", "cpu", "cuda"]
GenreChoice = Literal["auto", "historical", "non-historical", "none"]
Script = Literal["simplified", "traditional"]
WIDEST_BEAM = 16


class Pairs:
    """A user's sources with their translations. They never change, so they are indexed only once."""

    def __init__(self, given: Iterable[tuple[str, str]] | Mapping[str, str]) -> None:
        if isinstance(given, str | os.PathLike) or not isinstance(given, Iterable):
            raise GujiError(f"The memory cannot be {given!r:.40}. Give pairs of source and translation, or False.")
        self._pairs = list(map(_checked_pair, given.items() if isinstance(given, Mapping) else given))

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return iter(self._pairs)

    def __repr__(self) -> str:
        return f"<{len(self._pairs)} pairs, {sha256(repr(self._pairs).encode()).hexdigest()}>"


def _checked_pair(pair: object) -> tuple[str, str]:
    match pair:
        case [str(source), str(target)] if source.strip() and target.strip():
            return source, target
    raise GujiError(f"{pair!r:.40} is not a pair for the memory. Give a source and its translation, as strings.")


@dataclass(frozen=True)
class Options:
    """How to translate. The command, `Translator`, the Hub model and the reader all take these.

    Attributes:
        genre: With `auto` each sentence goes to the translator of its genre. With `none` the model is not told.
        beam: The width of the first search. A sentence that fails a check is always searched more widely.
        glossary: Renderings by term.
        script: The script of the translation. The source may be in either.
        notes: Whether sentences get notes on their hard words.
        pinyin: Whether sentences get a reading for each character.
        memory: Pairs of source and translation, which win over the anthology, and later ones over earlier ones.
            `True` is the anthology alone, and with `False` the network translates everything.
    """

    genre: GenreChoice = "auto"
    beam: int = 1
    glossary: Mapping[str, str] = field(default_factory=dict)
    script: Script = "simplified"
    notes: bool = False
    pinyin: bool = False
    memory: bool | Iterable[tuple[str, str]] | Mapping[str, str] = True

    def __post_init__(self) -> None:
        check_choice(self.genre, GenreChoice)
        check_choice(self.script, Script)
        if not 1 <= self.beam <= WIDEST_BEAM:
            raise GujiError(f"A beam of {self.beam} is out of range. Choose from 1 to {WIDEST_BEAM}.")
        object.__setattr__(self, "glossary", dict(self.glossary or {}))  # the caller may change its own
        if not isinstance(self.memory, bool | Pairs):
            object.__setattr__(self, "memory", True if self.memory is None else Pairs(self.memory))

    @property
    def traditional(self) -> bool:
        return self.script == "traditional"


def check_choice(value: str, choices: Any) -> None:
    if value not in get_args(choices):
        raise GujiError(f"{value!r} is not one of {', '.join(get_args(choices))}.")
