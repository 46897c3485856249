"""Versioned folders and files that appear whole or not at all."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from .drafts import drafting, replace_file, replace_folder
from .errors import GujiError, explained
from .overwriting import check_overwrite, digest_of, files_in

MANIFEST = "guji.json"
RECORD = "guji.written.json"
FORMAT_VERSIONS = {
    "corpus": 2,
    "parser": 1,
    "embeddings": 1,
    "checkpoint": 2,
    "translator": 2,
    "punctuator": 2,
    "names": 1,
    "translators": 1,
    "classifier": 2,
    "router": 1,
    "repository": 2,
    "paper results": 1,
    "record": 1,
    "parcel": 1,
    "anthology": 1,
    "dictionary": 1,
    "memory": 1,
    "language": 1,
    "general": 1,
}
# Left over from an earlier model, these would be taken for the new one's.
_READ_IF_THERE = ("results.json", "model.safetensors", "parser")


def write_json(path: Path, content: Any) -> None:
    path.write_text(json.dumps(content, ensure_ascii=False, indent=1) + "\n", encoding="utf-8", newline="\n")


def read_manifest(folder: Path, kind: str, cure: str) -> dict[str, Any]:
    """Return what a stored folder says about itself, once it is known to be a readable `kind`."""
    if not (folder / MANIFEST).is_file():
        raise GujiError(f"{folder} is not a {kind} folder: {MANIFEST} is missing. {cure}")
    with explained(f"Cannot read {folder / MANIFEST}", cure):
        manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] != kind:
            raise GujiError(f"{folder} is a {manifest['format']} folder, not a {kind} folder. {cure}")
        check_version(manifest["version"], kind, folder)
    return manifest


def stored_kind(folder: Path) -> str | None:
    """The format that a folder claims to have, if it is plain to see."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        return str(json.loads((folder / MANIFEST).read_bytes())["format"])
    return None


def check_version(version: int, kind: str, name: object) -> None:
    if version > FORMAT_VERSIONS[kind]:
        raise GujiError(f"{name} has {kind} format {version}, which is too new. Upgrade guji-hf.")


def check_replaceable(folder: Path, kind: str) -> None:
    """Apply the rule for overwriting to a folder that is to hold a `kind`. Call it before the work."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise GujiError(f"Cannot write {folder}: {nearest} is not a folder that may be written to. Name another.")
    check_overwrite(folder, _is_recorded(folder) if stored_kind(folder) == kind else lambda _: False)


@contextmanager
def atomic_folder(folder: Path, kind: str, **facts: Any) -> Iterator[Path]:
    """Yield a draft folder, which gets a manifest with `facts` and replaces `folder` if the block succeeds."""
    check_replaceable(folder, kind)
    place = folder.resolve()
    with drafting(place, is_folder=True) as draft:
        yield draft
        write_json(draft / MANIFEST, {"format": kind, "version": FORMAT_VERSIONS[kind], **facts})
        record_files(draft, files_in(draft))
        check_replaceable(folder, kind)  # the work may have been long
        replace_folder(place, draft, _outdated(place))


@contextmanager
def atomic_file(path: Path, writer: str = "") -> Iterator[Path]:
    """Yield a draft file, which replaces `path` if the block succeeds.

    This is for a name of the package's own, such as a checkpoint's: whatever is there goes, unless it is an input.
    A file that the user names goes through `jobs.output.writing`.
    Where several processes may write the same path at once, give each a `writer` name of its own.
    """
    check_overwrite(path, lambda _: True)
    with drafting(path, is_folder=False, writer=writer) as draft:
        yield draft
        replace_file(path, draft)


def check_addable(file: Path) -> None:
    """Apply the rule for overwriting to one file of a stored folder. Call it before the work."""
    check_overwrite(file, _is_recorded(file.parent))


def add_json(file: Path, content: Any) -> None:
    """Write one more file into a stored folder."""
    check_addable(file)
    with atomic_file(file) as draft:
        write_json(draft, content)
    record_files(file.parent, [file], _recorded(file.parent))


def record_files(folder: Path, files: Iterable[Path], earlier: Mapping[str, str] | None = None) -> None:
    """Note in a folder the digests of the files that were written there."""
    digests = {file.relative_to(folder).as_posix(): digest_of(file) for file in files if file != folder / RECORD}
    with atomic_file(folder / RECORD) as draft:
        write_json(draft, {"version": FORMAT_VERSIONS["record"], "sha256": {**(earlier or {}), **digests}})


def _recorded(folder: Path) -> dict[str, str]:
    """Nothing if the record is missing, damaged or too new, for then it shows nothing."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        record = json.loads((folder / RECORD).read_bytes())
        if record["version"] <= FORMAT_VERSIONS["record"]:
            return dict(record["sha256"])
    return {}


def _is_recorded(folder: Path) -> Callable[[Path], bool]:
    digests = _recorded(folder)

    def is_own(file: Path) -> bool:
        name = file.relative_to(folder).as_posix()
        if name == RECORD:
            return bool(digests)
        return name in digests and file.is_file() and not file.is_symlink() and digests[name] == digest_of(file)

    return is_own


def _outdated(folder: Path) -> set[Path]:
    """The files of an earlier output, changed or not."""
    names, parts = {RECORD, *_recorded(folder)}, _READ_IF_THERE if stored_kind(folder) else ()
    found = ((file, file.relative_to(folder)) for file in files_in(folder))
    return {file for file, name in found if name.as_posix() in names or name.parts[0] in parts}
