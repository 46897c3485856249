"""Assemble the Space: the files in spaces/, and a wheel of the package as it is installed."""

import shutil
from importlib.metadata import distribution
from pathlib import Path

from wheel.wheelfile import WheelFile

from ..engines.model import StoredModel
from .assets import PACKAGE, SPACE
from .export import export

_TAG = "py3-none-any"
_WHEEL = f"Wheel-Version: 1.0\nGenerator: guji-hf\nRoot-Is-Purelib: true\nTag: {_TAG}\n"


def write_space(folder: Path, model: StoredModel | None) -> None:
    """Without a `model` the Space serves the bundled one."""
    shutil.copytree(SPACE, folder, ignore=shutil.ignore_patterns("__pycache__"))
    if model:
        export(model, folder / "model")
    installed = distribution("guji-hf")
    stem = f"guji_hf-{installed.version}"
    with WheelFile(folder / f"{stem}-{_TAG}.whl", "w") as wheel:
        for file in sorted(PACKAGE.rglob("*")):
            if file.is_file() and "__pycache__" not in file.parts:
                wheel.write(str(file), file.relative_to(PACKAGE.parent).as_posix())
        for name in ("METADATA", "entry_points.txt", "licenses/LICENSE", "licenses/NOTICE"):
            wheel.writestr(f"{stem}.dist-info/{name}", installed.read_text(name) or "")
        wheel.writestr(f"{stem}.dist-info/WHEEL", _WHEEL)
