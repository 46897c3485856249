"""Put a model's parts together as a translation path, with the user's options."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .checks import Checker
from .decoding import Decoding
from .engine import Engine
from .errors import GujiError
from .name_memory import NameWeights
from .options import WIDEST_BEAM, GenreChoice, Script, check_choice
from .path import TranslationPath
from .punctuation import PauseModel
from .reading import Reader
from .routing import GENRES, GenreModel
from .vocabulary import Vocabulary

SHARED = "shared"  # the key of a translator that serves every genre


@dataclass(frozen=True)
class Habits:
    """What decoding needs to know about how a translator was trained."""

    fullness: int
    longest_source: int
    always_copied: str
    sharpness: float = 1.0  # how many times too sure of itself distillation has left it

    @classmethod
    def among(cls, facts: Mapping[str, Any]) -> "Habits":
        return cls(**{name: facts[name] for name in cls.__annotations__ if name in facts})


@dataclass(frozen=True)
class Parts:
    vocabulary: Vocabulary
    translators: Mapping[str, tuple[Engine, Habits]]  # one for each genre, or one that is SHARED
    pause_model: PauseModel
    name_weights: NameWeights
    genre_model: GenreModel

    def path(self, genre: str, beam: int, glossary: Mapping[str, str], script: str) -> TranslationPath:
        check_choice(genre, GenreChoice)
        check_choice(script, Script)
        if not 1 <= beam <= WIDEST_BEAM:
            raise GujiError(f"A beam of {beam} is out of range. Choose from 1 to {WIDEST_BEAM}.")
        if genre == "none" and SHARED not in self.translators:
            raise GujiError(f"This model has a translator for each genre. Choose auto, {' or '.join(GENRES)}.")
        decodings = {}
        for route in GENRES if genre == "auto" else [genre]:
            engine, habits = self.translators.get(route) or self.translators[SHARED]
            checker = Checker(self.vocabulary, habits.always_copied, self.name_weights)
            tag = route if route in GENRES else "auto"
            decodings[route] = Decoding(engine, self.vocabulary, checker, tag, habits.fullness, beam, habits.sharpness)
        return TranslationPath(
            Reader(self.vocabulary, glossary),
            self.pause_model,
            self.name_weights,
            self.genre_model,
            decodings,
            min(habits.longest_source for _, habits in self.translators.values()),
            genre,
            traditional=script == "traditional",
        )
