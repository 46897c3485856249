"""The error that a user can act on."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any


class GujiError(Exception):
    """A mistake in the user's input or set-up. The message is one line: the cause, then the cure."""


@contextmanager
def explained(problem: str, cure: str) -> Iterator[None]:
    """Turn any failure to read something of the user's into a `GujiError`.

    The readers that this wraps (tokenizers, safetensors, Arrow, spaCy) share no narrower exception.
    """
    try:
        yield
    except (GujiError, ImportError):
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise GujiError(f"{problem}: {cause}. {cure}") from error


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of optional libraries, to say which extra brings them."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise GujiError(
            f'{error.name} is not installed. In the guji-hf folder, run: pip install ".[{extra}]"'
        ) from error


def optional_module(name: str) -> Any:
    """Import a library that only some calls need. transformers would demand one named in an import statement."""
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        raise GujiError(f"{error.name} is not installed. Run: pip install {name.replace('_', '-')}") from error
