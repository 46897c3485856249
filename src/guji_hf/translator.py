"""The public class."""

import os
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from .core.assembly import Habits, Parts
from .core.context import Scope
from .core.engine import Engine
from .core.errors import explained, needs_extra
from .core.name_memory import NameWeights
from .core.options import Device, EngineName, GenreChoice, Script, check_choice
from .core.results import Classification, Translation
from .core.routing import GenreModel, Router
from .engines.ct2 import Ct2Engine, Ct2PauseModel
from .engines.folder import CURE, ModelFolder
from .engines.model import StoredModel, open_model


class Translator:
    """Translates Classical Chinese into modern Chinese, offline. One instance may serve many threads.

    Args:
        model: A folder from `guji train`, `finetune` or `export`, or a Hub id. By default, the bundled model.
        engine: `ct2` is CTranslate2 in int8; `torch` is the slower reference, and needs the `hf` extra.
        genre: With `auto` each sentence goes to the translator of its genre. With `none` the model is not told.
        beam: The width of the first search. A sentence that fails a check is always searched more widely.
        glossary: Renderings by term, or a CSV or TSV file of them.
        script: The script of the translation. The source may be in either.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        engine: EngineName = "ct2",
        device: Device = "auto",
        genre: GenreChoice = "auto",
        beam: int = 1,
        glossary: Mapping[str, str] | str | os.PathLike[str] | None = None,
        script: Script = "simplified",
    ) -> None:
        check_choice(engine, EngineName)
        check_choice(device, Device)
        if isinstance(glossary, str | os.PathLike):
            from .documents.table import read_glossary

            glossary = read_glossary(Path(glossary))
        self.stored, self._engine, self._device = open_model(model), engine, device
        self.parts = _parts(self.stored, engine, device)
        self._choose(genre, beam, glossary or {}, script)

    def _choose(self, genre: str, beam: int, glossary: Mapping[str, str], script: str) -> None:
        self.path = self.parts.path(genre, beam, glossary, script)
        self.language = "zh-Hant" if script == "traditional" else "zh-Hans"
        self._options: dict[str, Any] = {"genre": genre, "beam": beam, "glossary": dict(glossary), "script": script}

    def with_options(self, **options: Any) -> "Translator":
        """Another translator on the same loaded models, with another `genre`, `beam`, `glossary` or `script`."""
        other = copy(self)
        other._choose(**self._options | options)
        return other

    def translate(self, text: str, *, context: bool = True) -> Translation:
        """Translate a text of any length. Without `context`, each sentence is taken on its own."""
        return next(self.translate_each([text], context=context))

    def translate_each(self, texts: Iterable[str], *, context: bool = True) -> Iterator[Translation]:
        """Yield one translation for each text, reading ahead to fill batches. With `context` they are one document."""
        return self.path.translate(texts, scope_of(context))

    def classify(self, text: str, *, context: bool = True) -> Classification | None:
        """The genre of a text, or None if it has no Chinese. The `torch` engine asks the full classifier."""
        return next(self.classify_each([text], context=context))

    def classify_each(self, texts: Iterable[str], *, context: bool = True) -> Iterator[Classification | None]:
        """Yield the genre of each text. With `context` they are one document, in which neighbours vote."""
        path = self.path if self._engine == "ct2" else replace(self.path, genre_model=self.full_classifier)
        return path.classify(texts, scope_of(context))

    def punctuate(self, text: str) -> str:
        """Add pauses where the text has none, and modernise those of an edition that has only 。 or 、."""
        return self.path.punctuate(text)

    def fingerprint(self) -> str:
        """The same for two translators only if they have the same weights and options."""
        return repr([self.stored.fingerprint(), self._engine, self._device, self._options])

    @cached_property
    def full_classifier(self) -> GenreModel:
        from .engines.pytorch import load_classifier, torch_device

        classifier = load_classifier(self.stored.network("classifier"), self.stored.parser())
        return classifier.to(torch_device(self._device)).log_odds


def scope_of(context: bool) -> Scope:
    return "document" if context else "sentence"


def _parts(stored: StoredModel, engine: str, device: str) -> Parts:
    with explained(f"Cannot read the model in {stored.path}", CURE):
        habits = {key: Habits.among(folder.manifest) for key, folder in stored.translators.items()}
        names = NameWeights(**{name: table.ravel().data for name, table in stored.tables("names").weights().items()})
        router = Router(stored.tables("router").weights()["weights"].ravel())
    return Parts(
        stored.vocabulary,
        {key: (_engine(engine, folder, device), habits[key]) for key, folder in stored.translators.items()},
        Ct2PauseModel(partial(stored.network, "punctuator")),
        names,
        router,
    )


def _engine(name: str, folder: ModelFolder, device: str) -> Engine:
    if name == "ct2":
        return Ct2Engine(folder, device)
    with needs_extra("hf"):
        from .core.torch_engine import TorchEngine
        from .engines.pytorch import load_model, torch_device
    return TorchEngine(load_model(folder).to(torch_device(device)))
