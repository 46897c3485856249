"""Where a command's output goes."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from ..core.errors import GujiError
from ..core.storage import atomic_file


def check_output(output: Path | None, *inputs: Path | None) -> None:
    if output and (output.is_dir() or not output.resolve().parent.is_dir()):
        raise GujiError(f"Cannot write {output}. Name a file in a folder that exists.")
    for file in filter(None, inputs):
        if output and output.is_file() and file.exists() and output.samefile(file):
            raise GujiError(f"The output would overwrite the input {file}. Name another file.")


def is_ordinary(output: Path | None) -> bool:
    """Whether it is a file that can be replaced, unlike a device or a pipe."""
    return output is not None and (output.is_file() or not output.exists())


@contextmanager
def writing(output: Path | None) -> Iterator[IO[bytes]]:
    """An ordinary file appears only if the block succeeds."""
    try:
        with ExitStack() as stack:
            if output and is_ordinary(output):
                stream: IO[bytes] = stack.enter_context(stack.enter_context(atomic_file(output.resolve())).open("wb"))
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
