"""Stored weights: one int8 copy of each matrix, under the names that the PyTorch model gives them."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save

WEIGHTS_FILE = "weights.int8.safetensors"
_SCALE = ".scale"

Weights = dict[str, NDArray[np.float32]]


def quantise(matrix: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Return int8 rows, and the number that each row was multiplied by: CTranslate2's scheme."""
    largest = np.abs(matrix).max(axis=1, initial=0)
    scale = (127 / np.where(largest > 0, largest, 127)).astype(np.float32)
    return np.rint(matrix * scale[:, None]).astype(np.int8), scale


def save_weights(weights: Mapping[str, NDArray[np.float32]], folder: Path) -> None:
    stored: dict[str, NDArray[np.float32 | np.int8]] = dict(weights)
    for name, weight in weights.items():
        if weight.ndim == 2:
            stored[name], stored[name + _SCALE] = quantise(np.ascontiguousarray(weight))
    (folder / WEIGHTS_FILE).write_bytes(save(stored))


def load_weights(file: Path, *prefixes: str) -> Weights:
    """Return in float32 the weights whose names start with one of the prefixes. They need not be stored in int8."""
    with safe_open(file, "numpy") as stored:
        names = set(stored.keys())
        return {
            name: stored.get_tensor(name) / stored.get_tensor(name + _SCALE)[:, None]
            if name + _SCALE in names
            else stored.get_tensor(name).astype(np.float32)
            for name in sorted(names)
            if name.startswith(prefixes) and not name.endswith(_SCALE)
        }
