"""What a command reads beside the files that it is given."""

from pathlib import Path

from ..engines.folder import BUNDLED
from ..engines.model import StoredModel, own_or_bundled

_PARTS = ("punctuator", "names", "router", "language", "classifier", "parser")


def model_folders(stored: StoredModel) -> list[Path]:
    """A model's own folder, and those from which it may take its other parts."""
    return [stored.path, BUNDLED, *(own_or_bundled(stored.path.resolve().parent, part) for part in _PARTS)]
