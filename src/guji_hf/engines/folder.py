"""One stored part of a model: its manifest and weights and, for a network, its config and vocabulary."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..core.errors import explained
from ..core.overwriting import digest_of
from ..core.storage import read_manifest
from ..core.text.vocabulary import Vocabulary
from .weights import WEIGHTS_FILE, Weights, load_weights, weight_files

BUNDLED = Path(__file__).parents[1] / "bundled"
LARGE = "large"  # the folder of the large translator among the bundled parts
CONFIG_FILE = "config.json"
CURE = "Give a folder from `guji train`, `finetune` or `export`, or leave the model out to use the bundled one."


@dataclass(frozen=True)
class StoredWeights:
    path: Path
    manifest: dict[str, Any]
    file: str
    prefix: str  # of this part's weights, in a file that holds several parts

    @classmethod
    def open(cls, path: Path, kind: str) -> "StoredWeights":
        return cls(path, read_manifest(path, kind, CURE), WEIGHTS_FILE, "")

    def weights(self, *prefixes: str) -> Weights:
        """In float32 and in today's format: all, or those whose names start with one of the prefixes."""
        with explained(f"Cannot read the model in {self.path}", CURE):
            stored = load_weights(self.path / self.file, *(self.prefix + prefix for prefix in prefixes or [""]))
        return {name.removeprefix(self.prefix): weight for name, weight in stored.items()}

    def fingerprint(self, digest: Callable[[Path], str] = digest_of) -> str:
        with explained(f"Cannot read the model in {self.path}", CURE):
            return self.prefix + "".join(map(digest, weight_files(self.path / self.file)))


@dataclass(frozen=True)
class ModelFolder(StoredWeights):
    config: dict[str, Any]
    vocabulary: Vocabulary

    @classmethod
    def open(cls, path: Path, kind: str = "translator") -> "ModelFolder":
        manifest = read_manifest(path, kind, CURE)
        with explained(f"Cannot read the model in {path}", CURE):
            return cls(path, manifest, WEIGHTS_FILE, "", read_config(path), Vocabulary.load(path))


def read_config(folder: Path) -> dict[str, Any]:
    """Less the keys by which transformers could be told to fetch and run code, such as an attention kernel."""

    def harmless(settings: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in settings.items() if not ("implementation" in key or key == "auto_map")}

    return dict(json.loads((folder / CONFIG_FILE).read_bytes(), object_hook=harmless))
