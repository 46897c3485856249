"""The choices that every interface offers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from .errors import GujiError

EngineName = Literal["ct2", "torch"]
Device = Literal["auto", "cpu", "cuda"]
GenreChoice = Literal["auto", "historical", "non-historical", "none"]
Script = Literal["simplified", "traditional"]
WIDEST_BEAM = 16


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
    """

    genre: GenreChoice = "auto"
    beam: int = 1
    glossary: Mapping[str, str] = field(default_factory=dict)
    script: Script = "simplified"
    notes: bool = False
    pinyin: bool = False

    def __post_init__(self) -> None:
        check_choice(self.genre, GenreChoice)
        check_choice(self.script, Script)
        if not 1 <= self.beam <= WIDEST_BEAM:
            raise GujiError(f"A beam of {self.beam} is out of range. Choose from 1 to {WIDEST_BEAM}.")
        object.__setattr__(self, "glossary", dict(self.glossary or {}))  # the caller may change its own

    @property
    def traditional(self) -> bool:
        return self.script == "traditional"


def check_choice(value: str, choices: Any) -> None:
    if value not in get_args(choices):
        raise GujiError(f"{value!r} is not one of {', '.join(get_args(choices))}.")
