"""Where a command's output goes."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from ..core.errors import GujiError
from ..core.overwriting import check_overwrite, digest_of
from ..core.storage import atomic_file
from .receipts import keep_receipts, receipts_of


def check_output(output: Path | None, command: str) -> None:
    """Apply the rule for overwriting to a file that the user named. Call it before the work."""
    if output is None:
        return
    if output.is_dir() or not output.resolve().parent.is_dir():
        raise GujiError(f"Cannot write {output}. Name a file in a folder that exists.")
    # An empty file, as mktemp makes, has nothing to lose.
    check_overwrite(output, lambda file: not file.stat().st_size or (command, digest_of(file)) in receipts_of(file))


def is_ordinary(output: Path | None) -> bool:
    """Whether it is a file that can be replaced, unlike a device or a pipe."""
    return output is not None and (output.is_file() or not output.exists())


@contextmanager
def writing(output: Path | None, command: str) -> Iterator[IO[bytes]]:
    """An ordinary file appears only if the block succeeds."""
    check_output(output, command)
    try:
        with ExitStack() as stack:
            if output and is_ordinary(output):
                stream: IO[bytes] = stack.enter_context(stack.enter_context(replacing(output, command)).open("wb"))
            else:
                stream = stack.enter_context(output.open("wb")) if output else sys.stdout.buffer
            yield stream
            stream.flush()
            if is_ordinary(output):
                os.fsync(stream.fileno())
    except BrokenPipeError:
        raise
    except OSError as error:
        if not output:  # or Python would try again as it exits, and complain again
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise GujiError(
            f"Cannot write {output or 'the output'}: {error.strerror}. Mend that and run it again."
        ) from error


@contextmanager
def replacing(output: Path, command: str) -> Iterator[Path]:
    """Yield a draft, which replaces the file that `output` is or links to, and is known later as the command's."""
    with atomic_file(output.resolve()) as draft:
        yield draft
        check_output(output, command)  # the work may have been long
        receipt = command, digest_of(draft)
        keep_receipts(output, receipt, *receipts_of(output))  # a kill may leave either the new file or the old
    keep_receipts(output, receipt)
