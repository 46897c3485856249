"""Find the parts of the model that a user names: the bundled one, a folder, or a repository on the Hub."""

import os
import re
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from ..core.errors import GujiError, explained
from ..core.pipeline.components import SHARED
from ..core.stages.routing import GENRES
from ..core.storage import FORMAT_VERSIONS, MANIFEST, check_version, read_manifest, stored_kind
from ..core.text.vocabulary import VOCABULARY_FILES, Vocabulary
from .folder import BUNDLED, CONFIG_FILE, CURE, ModelFolder, StoredWeights, read_config
from .saved import ADAPTER_CONFIG, ADAPTER_FILES, SAVED_WEIGHTS, adapter_base, open_adapted, open_saved
from .weights import PACKED_FILES, WEIGHTS_FILE

RESULTS_FILE = "results.json"
TABLES = ("router", "names", "language")  # the parts that are linear models
REPOSITORY_WEIGHTS = SAVED_WEIGHTS
_BUNDLED_TRANSLATORS: dict[object, str] = {"best": "translator", "fast": "translator"}
_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_DATA_FILES = [
    MANIFEST,
    CONFIG_FILE,
    RESULTS_FILE,
    REPOSITORY_WEIGHTS,
    WEIGHTS_FILE,
    PACKED_FILES,
    *VOCABULARY_FILES,
    *ADAPTER_FILES,
    "tokenizer_config.json",
    "parser/*",
]


class StoredModel(ABC):
    path: Path
    translators: dict[str, ModelFolder]  # one for each genre, or one that is SHARED

    @property
    def first_translator(self) -> ModelFolder:
        return next(iter(self.translators.values()))

    @property
    def vocabulary(self) -> Vocabulary:
        return self.first_translator.vocabulary

    @property
    def uses_pause_head(self) -> bool:
        """Whether the first translator punctuates. A punctuator that belongs to the model comes before it."""
        return bool(self.first_translator.config.get("has_pause_head")) and not self._has_own_punctuator()

    def punctuator(self) -> ModelFolder:
        """The network that punctuates: a light punctuator, or a translator with a pause head."""
        return self.first_translator if self.uses_pause_head else self.network("punctuator")

    @abstractmethod
    def _has_own_punctuator(self) -> bool:
        """Whether it has one other than the bundled one."""

    @abstractmethod
    def network(self, kind: str) -> ModelFolder:
        """The light punctuator or the classifier."""

    @abstractmethod
    def tables(self, kind: str) -> StoredWeights:
        """One of TABLES."""

    @abstractmethod
    def parser(self) -> Path:
        """The classifier's parser."""

    def fingerprint(self) -> list[str]:
        """Of everything that bears on a translation."""
        light = [] if self.uses_pause_head else [self.network("punctuator")]
        parts = [*self.translators.values(), *light, *map(self.tables, TABLES)]
        return [part.fingerprint() + repr(part.manifest) for part in parts]


class TrainedFolder(StoredModel):
    """A translator from `guji train` or `guji finetune`. Other parts lie beside it, or are the bundled ones."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if stored_kind(path) == "translators":
            read_manifest(path, "translators", CURE)
            self.translators = {genre: ModelFolder.open(path / genre) for genre in GENRES}
        else:
            self.translators = {SHARED: ModelFolder.open(path)}

    def network(self, kind: str) -> ModelFolder:
        return ModelFolder.open(self._find(kind), kind)

    def tables(self, kind: str) -> StoredWeights:
        return StoredWeights.open(self._find(kind), kind)

    def parser(self) -> Path:
        return parser_of(self._find("classifier"))

    def _has_own_punctuator(self) -> bool:
        return self._find("punctuator").parent.resolve() != BUNDLED.resolve()

    def _find(self, kind: str) -> Path:
        return own_or_bundled(self.path.resolve().parent, kind)


class FineTunedFolder(TrainedFolder):
    """The translator alone, as transformers or PEFT saves it. The other parts are the bundled ones."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with explained(f"Cannot read the model in {path}", CURE):
            if (path / ADAPTER_CONFIG).is_file():
                folder = open_adapted(path, open_model(adapter_base(path)).translators[SHARED])
            else:
                names = dict.fromkeys(_BUNDLED_TRANSLATORS.values())
                folder = open_saved(path, (ModelFolder.open(BUNDLED / name) for name in names))
        self.translators = {SHARED: folder}

    def _find(self, kind: str) -> Path:
        return BUNDLED / kind


class Repository(StoredModel):
    """What `guji export` or `GujiModel.save_pretrained` writes. Its code is never run from here."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with explained(f"Cannot read the model in {path}", CURE):
            self._config, self._vocabulary = read_config(path), Vocabulary.load(path)
            check_version(self._config["format_version"], "repository", path)
            self.translators = {
                key: self._network("translator", f"translators.{key}", own, self._config["habits"][key])
                for key, own in self._config["translators"].items()
            }

    def network(self, kind: str) -> ModelFolder:
        return self._network(kind, kind, self._config[kind], {})

    def tables(self, kind: str) -> StoredWeights:
        if kind == "language" and kind not in self._config["table_shapes"]:  # an earlier export has none
            return StoredWeights.open(BUNDLED / kind, kind)
        return StoredWeights(self.path, {}, REPOSITORY_WEIGHTS, f"{kind}.")

    def parser(self) -> Path:
        return self.path / "parser"

    def _has_own_punctuator(self) -> bool:
        return bool(self._config.get("punctuator"))

    def _network(self, kind: str, name: str, config: dict[str, Any], facts: dict[str, Any]) -> ModelFolder:
        manifest = {"format": kind, "version": FORMAT_VERSIONS[kind], **facts}
        return ModelFolder(self.path, manifest, REPOSITORY_WEIGHTS, f"{name}.", config, self._vocabulary)


def open_model(name: str | os.PathLike[str] | None) -> StoredModel:
    """A string that is the name of a bundled translator means that one, and never a folder."""
    name = "best" if name is None else name
    path = BUNDLED / _BUNDLED_TRANSLATORS[name] if name in _BUNDLED_TRANSLATORS else Path(name)
    # A mistyped path inside a folder that exists is not sent to the Hub.
    if isinstance(name, str) and _HUB_ID.fullmatch(name) and not path.parent.exists():
        path = _download(name)
    if (path / ADAPTER_CONFIG).is_file():
        return FineTunedFolder(path)
    if not (path / REPOSITORY_WEIGHTS).is_file():
        return TrainedFolder(path)
    with explained(f"Cannot read the model in {path}", CURE):
        is_translator_alone = read_config(path).get("model_type") == "guji-translator"
    return FineTunedFolder(path) if is_translator_alone else Repository(path)


def own_or_bundled(run: Path, kind: str) -> Path:
    return run / kind if (run / kind / MANIFEST).is_file() else BUNDLED / kind


def parser_of(classifier: Path) -> Path:
    """A classifier holds its parser only if that was named for it. Otherwise it is the run's."""
    return classifier / "parser" if (classifier / "parser").is_dir() else own_or_bundled(classifier.parent, "parser")


def _download(repository: str) -> Path:
    from huggingface_hub import snapshot_download

    cure = "Check the name and the connection; for a private model, run `hf auth login`."
    with explained(f"{repository} is no folder, and cannot be had from the Hub", cure):
        path = Path(snapshot_download(repository, allow_patterns=_DATA_FILES))
    ours = (path / CONFIG_FILE).is_file() and str(read_config(path).get("model_type")).startswith("guji")
    if not ours and not (path / ADAPTER_CONFIG).is_file():
        raise GujiError(f"{repository} is not a guji-hf model. Name one that `guji publish` uploaded.")
    return path
