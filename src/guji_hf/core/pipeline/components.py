"""The loaded components of a model, and the pipeline that they make with a user's options."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from ..decode.checks import Checker
from ..decode.decoding import Decoding
from ..decode.engine import Engine
from ..decode.network_stage import NetworkStage
from ..errors import GujiError
from ..options import Options, Pairs
from ..stages.as_typed import AsTypedStage
from ..stages.memory.anthology import open_anthology
from ..stages.memory.entries import Collection
from ..stages.memory.memory_stage import MemoryStage
from ..stages.memory.user_memory import indexed
from ..stages.modern import LanguageModel, ModernStage
from ..stages.name_memory import NameWeights
from ..stages.punctuation import PauseModel
from ..stages.routing import GENRES, GenreModel
from ..stages.stage import Stage
from ..text.reading import Reader
from ..text.vocabulary import FULLNESS_TAGS, Vocabulary
from .commentary import Commentary
from .genres import GenreDetector
from .splitter import Splitter
from .text_pipeline import TextPipeline

SHARED = "shared"  # the key of a translator that serves every genre


@dataclass(frozen=True)
class DecodingSettings:
    """What decoding needs to know about how a translator was trained. An export stores them as `habits`."""

    fullness: int  # the tag that asks for terser or fuller wording
    longest_source: int  # in characters
    always_copied: str  # characters that a translation must keep
    sharpness: float = 1.0  # how many times too sure of itself distillation has left it

    @classmethod
    def from_manifest(cls, manifest: Mapping[str, Any]) -> "DecodingSettings":
        """Other keys are ignored. A value that decoding cannot use raises `ValueError`."""
        found = cls(**{field.name: manifest[field.name] for field in fields(cls) if field.name in manifest})
        sound = {
            "fullness": isinstance(found.fullness, int) and 0 <= found.fullness < len(FULLNESS_TAGS),
            "longest_source": isinstance(found.longest_source, int) and found.longest_source > 0,
            "always_copied": isinstance(found.always_copied, str),
            "sharpness": isinstance(found.sharpness, int | float) and 0 <= found.sharpness < math.inf,
        }
        for name, is_sound in sound.items():
            if not is_sound:
                raise ValueError(f"its {name} cannot be {getattr(found, name)!r}")
        return found


@dataclass(frozen=True)
class Components:
    vocabulary: Vocabulary
    translators: Mapping[str, tuple[Engine, DecodingSettings]]  # one for each genre, or one that is SHARED
    pause_model: PauseModel
    name_weights: NameWeights
    genre_model: GenreModel
    language_model: LanguageModel
    anthology: Path | None  # an export from before there was one has none

    def pipeline(self, options: Options) -> TextPipeline:
        longest = min(settings.longest_source for _, settings in self.translators.values())
        splitter = Splitter(Reader(self.vocabulary, options.glossary), self.pause_model, longest)
        genres, modern = GenreDetector(splitter, self.genre_model), ModernStage(self.language_model, self.vocabulary)
        stages: list[Stage] = [*self._memories(options), AsTypedStage(options.traditional), modern]
        return TextPipeline(splitter, genres, stages, self._network(options), Commentary(modern))

    def _memories(self, options: Options) -> list[MemoryStage]:
        if options.memory is False or (options.memory is True and not self.anthology):
            return []
        if not self.anthology:
            raise GujiError("This model was exported without the tables that a memory needs. Export it again.")
        anthology = open_anthology(self.anthology)
        own: list[Collection] = (
            [indexed(options.memory, anthology.folding)] if isinstance(options.memory, Pairs) else []
        )
        return [MemoryStage(collection, options, self.vocabulary.normalise) for collection in [*own, anthology]]

    def _network(self, options: Options) -> NetworkStage:
        if options.genre == "none" and SHARED not in self.translators:
            raise GujiError(f"This model has a translator for each genre. Choose auto, {' or '.join(GENRES)}.")
        decodings: dict[str, Decoding] = {}
        for route in GENRES if options.genre == "auto" else [options.genre]:
            engine, own = self.translators.get(route) or self.translators[SHARED]
            checker = Checker(own.always_copied, self.name_weights)
            tag = route if route in GENRES else "auto"
            decodings[route] = Decoding(
                engine, self.vocabulary, checker, tag, own.fullness, options.beam, own.sharpness
            )
        return NetworkStage(decodings, self.name_weights, options)
