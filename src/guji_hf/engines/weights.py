"""Stored weights: one rounded copy of each, under the name that the PyTorch model gives it.

A small model is one safetensors file. A large one is packed: several such files, each compressed with Zstandard.
"""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load, save

from ..core.errors import GujiError

if sys.version_info >= (3, 14):
    from compression import zstd
else:  # a GPU host, which only trains
    zstd = None

WEIGHTS_FILE = "weights.int8.safetensors"
PACKED_FILES = "weights-*.safetensors.zst"
_SCALE = ".scale"
_PACK_ABOVE = _WEIGHTS_IN_A_FILE = 40_000_000
_PACKED_LEVELS = 63  # on each side of zero: 7 bits
# Every token passes through these, and a few large entries in each row would leave the rest no precision.
_NEVER_ROUNDED = ("projection.weight", "output_map.weight", "positions.table.weight")

Weights = dict[str, NDArray[np.float32]]


def quantise(matrix: NDArray[np.float32], levels: int = 127) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Return int8 rows, and the number that each row was multiplied by: CTranslate2's scheme."""
    largest = np.abs(matrix).max(axis=1, initial=0)
    scale = (levels / np.where(largest > 0, largest, levels)).astype(np.float32)
    return np.rint(matrix * scale[:, None]).astype(np.int8), scale


def save_weights(
    weights: Mapping[str, NDArray[np.float32]], folder: Path, of_bert: bool = False, may_pack: bool = True
) -> None:
    """The layers `of_bert` keep 7 bits. Python 3.12 has no Zstandard, and stores them unpacked."""
    packed = may_pack and zstd is not None and sum(weight.size for weight in weights.values()) > _PACK_ABOVE
    files: list[dict[str, NDArray[np.generic]]] = [{}]
    for name, weight in weights.items():
        if packed and sum(stored.nbytes for stored in files[-1].values()) + weight.size > _WEIGHTS_IN_A_FILE:
            files.append({})
        if weight.ndim != 2:
            files[-1][name] = weight
        elif of_bert and name.endswith(_NEVER_ROUNDED):
            files[-1][name] = weight.astype(np.float16)
        else:
            levels = _PACKED_LEVELS if of_bert and ".embedding." not in name else 127
            files[-1][name], files[-1][name + _SCALE] = quantise(np.ascontiguousarray(weight), levels)
    if packed:
        for number, stored in enumerate(files, 1):
            (folder / PACKED_FILES.replace("*", f"{number}-of-{len(files)}")).write_bytes(zstd.compress(save(stored)))
    else:
        (folder / WEIGHTS_FILE).write_bytes(save(files[0]))


def weight_files(file: Path) -> list[Path]:
    """The file itself, or the packed files that stand in its place."""
    return [file] if file.exists() else sorted(file.parent.glob(PACKED_FILES)) or [file]


def load_weights(file: Path, *prefixes: str) -> Weights:
    """Return in float32 the weights whose names start with one of the prefixes. They need not be stored in int8."""
    return {
        name: weight / stored[name + _SCALE][:, None] if name + _SCALE in stored else weight.astype(np.float32)
        for stored in _stored(file, prefixes)
        for name, weight in sorted(stored.items())
        if not name.endswith(_SCALE)
    }


def _stored(file: Path, prefixes: tuple[str, ...]) -> Iterator[dict[str, NDArray[np.float32]]]:
    for part in weight_files(file):
        if part.suffix == ".zst":
            if zstd is None:
                raise GujiError(f"The model in {part.parent} is packed with Zstandard. Use Python 3.14 or later.")
            unpacked = load(zstd.decompress(part.read_bytes()))
            yield {name: weight for name, weight in unpacked.items() if name.startswith(prefixes)}
        else:
            with safe_open(part, "numpy") as stored:
                yield {name: stored.get_tensor(name) for name in stored.offset_keys() if name.startswith(prefixes)}
