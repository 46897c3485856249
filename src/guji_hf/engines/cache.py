"""Converted models are derived from the stored weights on first use, and kept in the user's cache."""

import logging
import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Literal
from zipfile import BadZipFile, ZipFile

import ctranslate2
from platformdirs import user_cache_path

from ..core.errors import explained
from ..core.overwriting import digest_of
from ..core.storage import atomic_file
from .folder import CURE, ModelFolder

log = logging.getLogger(__name__)
Role = Literal["translator", "punctuator"]  # a translator with a pause head is converted once for each
HEAD_FILE = "head.safetensors"  # among a punctuator's files: the `weight` and `bias` that score the marks
_HASHED_AT_ONCE = 16_000_000  # bytes


def converted_files(folder: ModelFolder, role: Role, precision: str) -> dict[str, bytes]:
    """The files of the CTranslate2 model. A damaged or unwritable cache costs time and nothing else."""
    key = sha256(repr((ctranslate2.__version__, role, precision, folder.config, folder.vocabulary.tokens)).encode())
    key.update(folder.fingerprint(_digest).encode() + Path(__file__).with_name("convert.py").read_bytes())
    archive = _cache() / f"{key.hexdigest()[:32]}.zip"
    with suppress(OSError, BadZipFile), ZipFile(archive) as cached:
        return {name: cached.read(name) for name in cached.namelist()}

    if folder.config.get("backbone") == "bert":  # the small models take a moment
        log.info("guji: unpacking the %s for this computer, into %s ...", role, archive.parent)
    files = _convert(folder, role, precision)
    with suppress(OSError):
        archive.parent.mkdir(parents=True, exist_ok=True)
        with atomic_file(archive, str(os.getpid())) as draft, ZipFile(draft, "w") as cached:
            for name, content in files.items():
                cached.writestr(name, content)
    return files


def _cache() -> Path:
    return Path(os.environ.get("GUJI_CACHE") or user_cache_path("guji-hf", False))


def _digest(file: Path) -> str:
    """Hashing large weights would slow every launch, so the digest is noted for as long as the file is untouched."""
    status = file.stat()
    if status.st_size <= _HASHED_AT_ONCE:
        return digest_of(file)
    state = file.resolve(), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    note = _cache() / f"{sha256(ascii(state).encode()).hexdigest()[:32]}.digest"
    with suppress(OSError):
        if len(noted := note.read_bytes()) == sha256().digest_size:
            return noted.hex()
    digest = digest_of(file)
    with suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        with atomic_file(note, str(os.getpid())) as draft:
            draft.write_bytes(bytes.fromhex(digest))
    return digest


def _convert(folder: ModelFolder, role: Role, precision: str) -> dict[str, bytes]:
    from tempfile import TemporaryDirectory

    from .convert import convert_punctuator, convert_translator  # imports torch, if that is installed

    convert = convert_translator if role == "translator" else convert_punctuator
    with TemporaryDirectory() as draft:
        with explained(f"Cannot read the model in {folder.path}", CURE):
            convert(folder.weights(), folder.config, folder.vocabulary.tokens, Path(draft), precision)
        return {file.name: file.read_bytes() for file in Path(draft).iterdir()}
