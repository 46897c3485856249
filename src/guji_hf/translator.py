"""The public class."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import get_args

from .core.checks import Checker
from .core.decoding import Decoding
from .core.engine import Engine
from .core.errors import GujiError, explained, needs_extra
from .core.name_memory import NameWeights
from .core.options import WIDEST_BEAM, Device, EngineName, GenreChoice, Script
from .core.path import TranslationPath
from .core.reading import Reader
from .core.results import Translation
from .core.storage import MANIFEST, read_manifest
from .engines.ct2 import Ct2Engine, Ct2PauseModel
from .engines.folder import BUNDLED, CURE, ModelFolder
from .engines.weights import load_weights


class Translator:
    """Translates Classical Chinese into modern Chinese, offline. One instance may serve many threads.

    Args:
        model: A folder made by `guji train translator`. By default, the bundled model.
        engine: `ct2` is CTranslate2 in int8; `torch` is the slower reference, and needs the `hf` extra.
        genre: Tells the model what kind of text this is. With `auto` it judges from each sentence.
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
        for value, kind in ((engine, EngineName), (device, Device), (genre, GenreChoice), (script, Script)):
            if value not in get_args(kind):
                raise GujiError(f"{value!r} is not one of {', '.join(get_args(kind))}.")
        if not 1 <= beam <= WIDEST_BEAM:
            raise GujiError(f"A beam of {beam} is out of range. Choose from 1 to {WIDEST_BEAM}.")
        if isinstance(glossary, str | os.PathLike):
            from .documents.table import read_glossary

            glossary = read_glossary(Path(glossary))
        folder = ModelFolder.open(BUNDLED / "translator" if model is None else Path(model))
        with explained(f"Cannot read the model in {folder.path}", CURE):
            fullness, longest, copied = (
                folder.manifest[key] for key in ("fullness", "longest_source", "always_copied")
            )
        vocabulary = folder.vocabulary
        self._path = TranslationPath(
            Reader(vocabulary, glossary or {}),
            Ct2PauseModel(_companion(folder, "punctuator")),
            _name_weights(_companion(folder, "names")),
            Decoding(_engine(engine, folder, device), vocabulary, Checker(vocabulary, copied), genre, fullness, beam),
            longest,
            traditional=script == "traditional",
        )

    def translate(self, text: str, *, context: bool = True) -> Translation:
        """Translate a text of any length. Without `context`, no name carries over from one sentence to the next."""
        return next(self.translate_each([text], context=context))

    def translate_each(self, texts: Iterable[str], *, context: bool = True) -> Iterator[Translation]:
        """Yield one translation for each text, reading ahead to fill batches. With `context` they are one document."""
        return self._path.translate(texts, context)

    def punctuate(self, text: str) -> str:
        """Add pauses where the text has none, and modernise those of an edition that has only 。 or 、."""
        return self._path.punctuate(text)


def _companion(folder: ModelFolder, part: str) -> Path:
    """A part trained in the same run as the translator, else the bundled one."""
    beside = folder.path.resolve().with_name(part)
    return beside if (beside / MANIFEST).is_file() else BUNDLED / part


def _name_weights(path: Path) -> NameWeights:
    read_manifest(path, "names", CURE)
    with explained(f"Cannot read the model in {path}", CURE):
        return NameWeights(**{name: weights.ravel().data for name, weights in load_weights(path).items()})


def _engine(name: str, folder: ModelFolder, device: str) -> Engine:
    if name == "ct2":
        return Ct2Engine(folder, device)
    with needs_extra("hf"):
        from .engines.pytorch import TorchEngine
    return TorchEngine.load(folder, device)
