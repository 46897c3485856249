"""The one rule for every writer.

A command never overwrites or removes a file that it reads, nor one that it cannot show to be its own unchanged
output. `force` lifts the second half only.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from hashlib import file_digest
from pathlib import Path

from .errors import GujiError

_Identity = tuple[int, int]  # the same under every name and link that a file has


@dataclass(frozen=True)
class _Terms:
    inputs: tuple[Path | int, ...] = ()
    force: bool = False

    @cached_property
    def read(self) -> dict[_Identity, list[tuple[Path | int, Path | int]]]:
        """Each file that is read, with the input that it is or lies in."""
        found: dict[_Identity, list[tuple[Path | int, Path | int]]] = {}
        for source in self.inputs:
            for file in files_in(source) if isinstance(source, Path) and source.is_dir() else [source]:
                if identity := _identity(file):
                    found.setdefault(identity, []).append((file, source))
        return found


_terms: ContextVar[_Terms | None] = ContextVar("terms", default=None)


@contextmanager
def protecting(*inputs: str | os.PathLike[str] | int | None, force: bool = False) -> Iterator[None]:
    """Tell every writer in the block what is read: files, folders or file descriptors. It adds to an outer block.

    A name that is nothing on disk, such as a URL or a Hub id, does no harm.
    """
    outer = _terms.get() or _Terms()
    added = (one if isinstance(one, int) else Path(one) for one in inputs if one is not None and one != "")
    token = _terms.set(_Terms((*outer.inputs, *added), outer.force or force))
    try:
        yield
    finally:
        _terms.reset(token)


def check_overwrite(output: Path, is_own: Callable[[Path], bool]) -> None:
    """Refuse unless the file `output`, or all that is in the folder `output`, may be replaced."""
    terms = _terms.get() or _Terms()
    files = list(files_in(output)) if output.is_dir() else [output] if output.is_file() else []
    own = set(filter(is_own, files))
    for file in files:
        if identity := _identity(file):
            for read, source in terms.read.get(identity, ()):
                # An earlier output may be kept inside a folder that is read.
                within = isinstance(source, Path) and source.resolve() in output.resolve().parents
                if not (within and file in own) and _identity(read) == identity:
                    name = file if isinstance(read, int) else read
                    raise GujiError(f"The output {output} would overwrite the input {name}. Name another output.")
    if not terms.force and (other := next((file for file in files if file not in own), None)):
        raise GujiError(
            f"{other} is not this command's own unchanged output, and could be overwritten. "
            "Move it away, name another output, or add --force."
        )


def files_in(folder: Path) -> Iterator[Path]:
    """All that is in and below a folder, but for folders. A link counts as a file, and is not followed."""
    for root, folders, files in folder.walk():
        folders.sort()
        yield from (root / name for name in sorted(files))


def digest_of(file: Path) -> str:
    with file.open("rb") as content:
        return file_digest(content, "sha256").hexdigest()


def _identity(file: Path | int) -> _Identity | None:
    with suppress(OSError):
        status = os.stat(file)  # noqa: PTH116
        return status.st_dev, status.st_ino
    return None
