"""Files and folders are written under another name, and then take the place and the permissions of the old ones."""

import os
import shutil
import stat
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .overwriting import check_overwrite, files_in


@contextmanager
def drafting(path: Path, is_folder: bool, writer: str = "") -> Iterator[Path]:
    """Yield an empty draft beside `path`, which no more people can read than can read `path`. It goes at the end."""
    draft = _vacant(path, f"draft{writer}")
    mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else 0o777 if is_folder else 0o666
    try:
        if is_folder:
            draft.mkdir(mode | 0o700, parents=True)
        else:
            draft.touch(mode | 0o600)
        yield draft
    finally:
        with suppress(OSError):
            _remove(draft)


def replace_file(path: Path, draft: Path) -> None:
    _keep_permissions(path, draft)
    draft.replace(path)


def replace_folder(folder: Path, draft: Path, outdated: Collection[Path]) -> None:
    """Only the `outdated` files go, and those whose names the draft has. Any others stay where they are."""
    if not folder.exists():
        draft.rename(folder)
        return
    for new in [*draft.rglob("*"), draft]:
        _keep_permissions(folder / new.relative_to(draft), new)
    if all(file in outdated for file in files_in(folder)) and not folder.samefile(os.curdir):
        previous = _vacant(folder, "previous")
        folder.rename(previous)
        draft.rename(folder)
        shutil.rmtree(previous, ignore_errors=True)
    else:
        for file in outdated:
            file.unlink()
            with suppress(OSError):
                for parent in file.relative_to(folder).parents[:-1]:
                    (folder / parent).rmdir()
        _move_into(folder, draft)


def _move_into(folder: Path, draft: Path) -> None:
    for new in list(draft.iterdir()):
        old = folder / new.name
        if new.is_dir() and _is_real_folder(old):
            _move_into(old, new)
        else:
            _remove(old)
            new.rename(old)


def _keep_permissions(old: Path, new: Path) -> None:
    if old.exists() and old.is_dir() == new.is_dir():
        status = old.stat()
        if hasattr(os, "chown"):
            for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
                with suppress(OSError):  # not everyone may give a file away
                    os.chown(new, owner, group)
        with suppress(PermissionError):  # some file systems have no modes
            shutil.copymode(old, new)


def _vacant(path: Path, suffix: str) -> Path:
    """A hidden name beside `path`, cleared of what a killed run left there."""
    hidden = path.with_name(f".{path.name}.{suffix}")
    check_overwrite(hidden, lambda _: True)
    _remove(hidden)
    return hidden


def _is_real_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _remove(path: Path) -> None:
    if _is_real_folder(path):
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
