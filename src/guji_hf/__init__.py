"""Translate Classical Chinese into modern Chinese, offline."""

from typing import TYPE_CHECKING, Any

from .core.errors import GujiError
from .core.results import Classification, Flag, Note, Sentence, Translation

if TYPE_CHECKING:
    from .translator import Translator

__version__ = "0.1.0"
__all__ = ["Classification", "Flag", "GujiError", "Note", "Sentence", "Translation", "Translator"]


def __getattr__(name: str) -> Any:
    # On demand, so that training runs where CTranslate2 is not installed.
    if name == "Translator":
        from .translator import Translator

        return Translator
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
