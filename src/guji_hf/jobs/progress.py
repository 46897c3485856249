"""A job's progress, kept in a hidden SQLite file beside its output."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import Any

import msgspec

from ..core.errors import GujiError
from ..core.journal import Journal, Result
from ..core.overwriting import check_overwrite

FORMAT_VERSION = 1


class SavedJournal(Journal):
    """It starts afresh unless the file was written for the same `identity`."""

    def __init__(self, path: Path, identity: str) -> None:
        self._path, self._lock = path, Lock()
        check_overwrite(path, lambda file: not file.is_symlink())
        try:
            self._open(f"{FORMAT_VERSION} {identity}")
        except sqlite3.DatabaseError:  # damaged; it only ever saves time
            self.close()
            path.unlink()
            self._open(f"{FORMAT_VERSION} {identity}")

    def _open(self, identity: str) -> None:
        with suppress(OSError):  # SQLite says what is wrong
            self._path.touch(0o600)  # it holds the book's text
        with self._explained():
            self._database = sqlite3.connect(self._path, timeout=0, check_same_thread=False)
            # The lock is held to the end, which keeps a second run from writing the same output.
            self._database.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = NORMAL; BEGIN EXCLUSIVE;"
                "CREATE TABLE IF NOT EXISTS steps (key TEXT PRIMARY KEY, result BLOB); COMMIT"
            )
        if self.recall("identity", str) != identity:
            self.keep("identity", identity, instead_of="%")

    def step(self, key: str, kind: Any, work: Callable[[], Result]) -> Result:
        result: Result | None = self.recall(key, kind)
        if result is None:
            result = work()
            self.keep(key, result, instead_of=f"{key} %")  # its own parts
        return result

    def recall(self, key: str, kind: Any) -> Any:
        with self._explained():
            row = self._database.execute("SELECT result FROM steps WHERE key = ?", [key]).fetchone()
        try:
            return row and msgspec.json.decode(row[0], type=kind)
        except msgspec.DecodeError:
            return None

    def keep(self, key: str, result: object, instead_of: str) -> None:
        """`instead_of` is an SQL pattern for the keys that this result makes needless."""
        with suppress(UnicodeEncodeError), self._explained(), self._database:  # half a character cannot be saved
            self._database.execute("DELETE FROM steps WHERE key LIKE ? AND key != 'identity'", [instead_of])
            self._database.execute("REPLACE INTO steps VALUES (?, ?)", [key, msgspec.json.encode(result)])

    def close(self) -> None:
        with self._lock:
            self._database.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise GujiError(f"Another run is using {self._path}. Wait for it, or name another output.") from error
            raise GujiError(
                f"Cannot save progress in {self._path}: {error}. Make room there, then run the same command again."
            ) from error


def finished_digest(output: Path) -> str | None:
    """That of the output as it was written, if a job finished it and left its progress file."""
    if not journal_path(output).is_file():
        return None
    address = f"{journal_path(output).absolute().as_uri()}?immutable=1"
    with suppress(sqlite3.Error, msgspec.DecodeError), closing(sqlite3.connect(address, uri=True)) as database:
        for (result,) in database.execute("SELECT result FROM steps WHERE key = 'finished'"):
            return msgspec.json.decode(result, type=tuple[Any, str])[1]
    return None


def journal_path(output: Path) -> Path:
    return output.with_name(f".{output.name}.progress")
