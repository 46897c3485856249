"""The folder of a translator or punctuator: manifest, config, vocabulary and int8 weights."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..core.errors import explained
from ..core.storage import read_manifest
from ..core.vocabulary import Vocabulary

BUNDLED = Path(__file__).parents[1] / "bundled"
CONFIG_FILE = "config.json"
CURE = "Give a folder made by `guji train`, or leave the model out to use the bundled one."


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    manifest: dict[str, Any]
    config: dict[str, Any]
    vocabulary: Vocabulary

    @classmethod
    def open(cls, path: Path, kind: str = "translator") -> "ModelFolder":
        manifest = read_manifest(path, kind, CURE)
        with explained(f"Cannot read the model in {path}", CURE):
            return cls(path, manifest, json.loads((path / CONFIG_FILE).read_bytes()), Vocabulary.load(path))
