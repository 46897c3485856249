"""Stored weights: one int8 copy of each matrix, under the names that the PyTorch model gives them."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

WEIGHTS_FILE = "weights.int8.safetensors"
_SCALE = ".scale"

Weights = dict[str, NDArray[np.float32]]


def quantise(matrix: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Return int8 rows, and the number that each row was multiplied by: CTranslate2's scheme."""
    largest = np.abs(matrix).max(axis=1)
    scale = (127 / np.where(largest > 0, largest, 127)).astype(np.float32)
    return np.rint(matrix * scale[:, None]).astype(np.int8), scale


def save_weights(weights: Mapping[str, NDArray[np.float32]], folder: Path) -> None:
    stored: dict[str, NDArray[np.float32 | np.int8]] = dict(weights)
    for name, weight in weights.items():
        if weight.ndim == 2:
            stored[name], stored[name + _SCALE] = quantise(np.ascontiguousarray(weight))
    (folder / WEIGHTS_FILE).write_bytes(save(stored))


def load_weights(folder: Path, prefix: str = "") -> Weights:
    """Return float32 weights, named as in the PyTorch model: all, or those whose names have a prefix."""
    stored = load((folder / WEIGHTS_FILE).read_bytes())
    return {
        name: weight / stored[name + _SCALE][:, None] if weight.ndim == 2 else weight
        for name, weight in stored.items()
        if name.startswith(prefix) and not name.endswith(_SCALE)
    }
