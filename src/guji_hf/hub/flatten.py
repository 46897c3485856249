"""Copy core/ into one folder, since transformers loads a repository's code only from its top."""

import re
from pathlib import Path

from .assets import PACKAGE

_RELATIVE_IMPORT = re.compile(r"^( *from )\.+(?:\w+\.)*(\w+ import )", re.MULTILINE)


def core_modules() -> list[Path]:
    return sorted((PACKAGE / "core").rglob("[!_]*.py"))


def write_flat_core(folder: Path) -> None:
    """`from ..text.units import Unit` becomes `from .units import Unit`."""
    for module in core_modules():
        flat = _RELATIVE_IMPORT.sub(r"\1.\2", module.read_text(encoding="utf-8"))
        (folder / module.name).write_bytes(flat.encode())
