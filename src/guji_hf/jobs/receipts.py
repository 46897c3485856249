"""What was last written under each name that a user gave, kept apart from the user's files. It holds only digests."""

import json
import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from platformdirs import user_state_path

from ..core.storage import atomic_file, write_json

FORMAT_VERSION = 1
TRANSLATE = "translate"  # the one command that keeps progress files
Receipt = tuple[str, str]  # a command, and the digest of what it wrote


def receipts_of(output: Path) -> list[Receipt]:
    """A stopped job's progress file counts too, so that the job can go on elsewhere."""
    found: list[Receipt] = []
    with suppress(OSError, ValueError, TypeError):
        found += [(command, digest) for command, digest in json.loads(_place(output).read_bytes())]
    if output.is_file():
        from .progress import finished_digest

        found += [(TRANSLATE, digest) for digest in filter(None, [finished_digest(output)])]
    return found


def keep_receipts(output: Path, *receipts: Receipt) -> None:
    """If they cannot be kept, the only cost is that the output is not known again."""
    with suppress(OSError):
        place = _place(output)
        place.parent.mkdir(0o700, parents=True, exist_ok=True)
        with atomic_file(place, str(os.getpid())) as draft:
            write_json(draft, receipts)


def _place(output: Path) -> Path:
    folder = Path(os.environ.get("GUJI_CACHE") or user_state_path("guji-hf", False), f"receipts-{FORMAT_VERSION}")
    return folder / sha256(os.fsencode(os.path.normcase(output.resolve()))).hexdigest()
