"""Versioned folders and files that appear whole or not at all."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from .errors import GujiError, explained

MANIFEST = "guji.json"
FORMAT_VERSIONS = {
    "corpus": 1,
    "parser": 1,
    "embeddings": 1,
    "checkpoint": 2,
    "translator": 2,
    "punctuator": 2,
    "names": 1,
    "translators": 1,
    "classifier": 1,
    "router": 1,
    "repository": 2,
    "paper results": 1,
}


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
    """Refuse to overwrite anything but an empty folder or an earlier output of the same kind."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        read_manifest(folder, kind, "It would be overwritten: choose a new or empty folder.")


@contextmanager
def atomic_folder(folder: Path, kind: str, **facts: Any) -> Iterator[Path]:
    """Yield a draft folder, which gets a manifest with `facts` and replaces `folder` if the block succeeds."""
    folder = folder.resolve()
    check_replaceable(folder, kind)
    draft, previous = _beside(folder, "draft"), _beside(folder, "previous")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        yield draft
        write_json(draft / MANIFEST, {"format": kind, "version": FORMAT_VERSIONS[kind], **facts})
        if folder.exists():
            shutil.rmtree(previous, ignore_errors=True)
            folder.rename(previous)
        draft.rename(folder)
        shutil.rmtree(previous, ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def atomic_file(path: Path, writer: str = "") -> Iterator[Path]:
    """Yield a draft file, which replaces `path` if the block succeeds. A later call reuses a killed one's draft.

    Where several processes may write the same path at once, give each a `writer` name of its own.
    """
    draft = _beside(path, f"draft{writer}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(f".{path.name}.{suffix}")
