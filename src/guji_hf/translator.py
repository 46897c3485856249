"""The public class."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any

from .core.decode.engine import Engine
from .core.errors import GujiError, explained, needs_extra
from .core.options import Device, EngineName, Options, Pairs, check_choice
from .core.pipeline.components import Components, DecodingSettings
from .core.pipeline.text_pipeline import TextPipeline
from .core.results import Classification, Sentence, Translation
from .core.stages.context import Scope
from .core.stages.memory.anthology import ANTHOLOGY_FOLDER, open_anthology
from .core.stages.name_memory import FEATURE_SLOTS, SPREAD_SLOTS, NameWeights
from .core.stages.punctuation import PauseModel
from .core.stages.routing import GenreModel, Router
from .engines.ct2 import Ct2Engine, Ct2PauseModel
from .engines.folder import BUNDLED, CURE, ModelFolder
from .engines.model import StoredModel, open_model
from .study.alignment import Word, align
from .study.alternatives import alternatives
from .study.annotation import annotate
from .study.parse import Parse, parse

_ANTHOLOGY = BUNDLED / ANTHOLOGY_FOLDER  # whatever the model


class Translator:
    """Translates Classical Chinese into modern Chinese, offline. One instance may serve many threads.

    Args:
        model: A folder from `guji train`, `finetune` or `export`, or a Hub id. By default, the bundled model.
        engine: `ct2` is CTranslate2 in int8; `torch` is the slower reference, and needs the `hf` extra.
        options: The fields of `Options`: `genre`, `beam`, `script`, `notes`, `pinyin`, `glossary` and `memory`.
            The glossary may also be a file, and the memory a file or a list of files.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        engine: EngineName = "ct2",
        device: Device = "auto",
        **options: Any,
    ) -> None:
        check_choice(engine, EngineName)
        check_choice(device, Device)
        self.options = _changed(Options(), options)
        self.stored, self._engine, self._device = open_model(model), engine, device
        self.components = _load(self.stored, engine, device)
        self.pipeline = self._pipeline()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy loads the model again. `datasets` tells by the fingerprint whether its cached results still hold."""
        settings = {"engine": self._engine, "device": self._device, **vars(self.options)}
        return _reopened, (self.stored.path.resolve(), settings, self.fingerprint())

    @property
    def language(self) -> str:
        """The language tag of its translations."""
        return "zh-Hant" if self.options.traditional else "zh-Hans"

    def with_options(self, **options: Any) -> "Translator":
        """Another translator on the same loaded models, with these options changed."""
        other = object.__new__(type(self))
        vars(other).update(vars(self), options=_changed(self.options, options))
        other.pipeline = other._pipeline()
        return other

    def translate(self, text: str, *, context: bool = True) -> Translation:
        """Translate a text of any length. Without `context`, each sentence is taken on its own."""
        return next(self.translate_each([text], context=context))

    def translate_each(self, texts: Iterable[str], *, context: bool = True) -> Iterator[Translation]:
        """Yield one translation for each text, reading ahead to fill batches. With `context` they are one document."""
        return self.pipeline.translate(texts, scope_of(context))

    def stream(self, texts: Iterable[str], *, context: bool = True) -> Iterator[tuple[int, Sentence]]:
        """Yield each sentence with the number of its text, the first ones soon. An empty text has an empty sentence."""
        return self.pipeline.sentences(texts, scope_of(context), eager=True)

    def classify(self, text: str, *, context: bool = True) -> Classification | None:
        """The genre of a text, or None if it has no Chinese. The `torch` engine asks the full classifier."""
        return next(self.classify_each([text], context=context))

    def classify_each(self, texts: Iterable[str], *, context: bool = True) -> Iterator[Classification | None]:
        """Yield the genre of each text. With `context` they are one document, in which neighbours vote."""
        genres = self.pipeline.genres
        if self._engine != "ct2":
            genres = replace(genres, model=self.full_classifier)
        return genres.classify(texts, scope_of(context))

    def punctuate(self, text: str) -> str:
        """Add pauses where the text has none, and modernise those of an edition that has only 。 or 、."""
        return self.pipeline.splitter.punctuate(text)

    def align(self, source: str, text: str) -> list[Word]:
        """For each word of a sentence, the characters of its translation `text` that render it."""
        found = self.classify(source)
        return align(self.pipeline, source, text, found.genre if found else "")

    def alternatives(self, source: str, text: str = "", before: str = "") -> list[str]:
        """Translations of a sentence other than `text`, the likeliest first. `before` is the text that precedes it."""
        return alternatives(self.pipeline, source, before, text)

    def parse(self, source: str) -> Parse:
        """The characters of a sentence and the dependencies between them. It needs spaCy."""
        return parse(self.with_options(glossary={}).pipeline.splitter, self.stored.parser(), source)

    def fingerprint(self) -> str:
        """The same for two translators only if they have the same weights and options."""
        anthology = self.options.memory and open_anthology(_ANTHOLOGY).fingerprint()
        return repr([self.stored.fingerprint(), anthology, self._engine, self._device, vars(self.options)])

    def _pipeline(self) -> TextPipeline:
        return replace(self.components.pipeline(self.options), annotate=partial(annotate, options=self.options))

    @cached_property
    def full_classifier(self) -> GenreModel:
        from .engines.classifier import load_classifier
        from .engines.pytorch import torch_device

        classifier = load_classifier(self.stored.network("classifier"), self.stored.parser())
        return classifier.to(torch_device(self._device)).log_odds


def scope_of(context: bool) -> Scope:
    return "document" if context else "sentence"


def _reopened(model: Path, settings: dict[str, Any], fingerprint: str) -> Translator:
    translator = Translator(model, **settings)
    if translator.fingerprint() != fingerprint:
        raise GujiError(f"The model in {model} has changed since this Translator was pickled. Make a new one.")
    return translator


def _changed(options: Options, changes: Mapping[str, Any]) -> Options:
    if isinstance(glossary := changes.get("glossary"), str | os.PathLike):
        from .documents.table import read_glossary

        changes = {**changes, "glossary": read_glossary(Path(glossary))}
    memory = changes.get("memory")
    parts = [memory] if isinstance(memory, str | os.PathLike) else memory
    if isinstance(parts, Iterable) and not isinstance(parts, Mapping | Pairs):
        changes = {**changes, "memory": chain.from_iterable(map(_pairs_of, parts))}
    return replace(options, **changes)


def _pairs_of(part: Any) -> list[Any]:
    """A memory is given as files, as pairs, or as both."""
    if not isinstance(part, str | os.PathLike):
        return [part]
    from .documents.table import read_memory

    return read_memory(Path(part))


def _load(stored: StoredModel, engine: str, device: str) -> Components:
    """A damaged model is refused here, by the name of its folder, and not in the middle of a translation."""
    with explained(f"Cannot read the model in {stored.path}", CURE):
        settings = {key: DecodingSettings.from_manifest(folder.manifest) for key, folder in stored.translators.items()}
        names = NameWeights.of(stored.tables("names").weights())
        router, language = (Router(stored.tables(kind).weights()["weights"].ravel()) for kind in ("router", "language"))
        if not (router.weights.size and language.weights.size):
            raise ValueError("its router or its language model has no weights")
        if min(len(names.people), len(names.uses)) < FEATURE_SLOTS or len(names.spread) < SPREAD_SLOTS:
            raise ValueError("its name memory has too few weights")
    engines = {key: _engine(engine, folder, device) for key, folder in stored.translators.items()}
    return Components(
        stored.vocabulary,
        {key: (own, settings[key]) for key, own in engines.items()},
        _pause_model(stored, next(iter(engines.values()))),
        names,
        router,
        language,
        _ANTHOLOGY,
    )


def _pause_model(stored: StoredModel, first_engine: Any) -> PauseModel:
    """The PyTorch engine already holds the encoder that a pause head reads."""
    if isinstance(first_engine, Ct2Engine) or not stored.uses_pause_head:
        return Ct2PauseModel(stored.punctuator)
    from .core.hf.modeling_punctuator import head_chances

    return partial(head_chances, first_engine.model, stored.vocabulary)


def _engine(name: str, folder: ModelFolder, device: str) -> Engine:
    if name == "ct2":
        return Ct2Engine(folder, device)
    with needs_extra("hf"):
        from .core.hf.torch_engine import TorchEngine
        from .engines.pytorch import load_model, torch_device
    return TorchEngine(load_model(folder).to(torch_device(device)))
