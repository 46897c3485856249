"""Where a command's text comes from and goes to."""

import os
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from ..core.errors import GujiError
from ..core.storage import atomic_file


def read_input(text: str | None, file: Path | None, encoding: str | None, output: Path | None) -> str:
    if text is not None and file:
        raise GujiError("Both a text and --input were given. Give one.")
    if output and (output.is_dir() or not output.resolve().parent.is_dir()):
        raise GujiError(f"Cannot write {output}. Name a file in a folder that exists.")
    if file and output and output.exists() and output.samefile(file):
        raise GujiError(f"The output would overwrite the input {file}. Name another file.")
    if text is not None and not any("\udc80" <= character <= "\udcff" for character in text):
        return text
    from ..documents.text import decode

    if text is not None:  # bytes that the locale could not read
        return decode(os.fsencode(text), "The text", encoding)
    if not file and sys.stdin.isatty():
        raise GujiError("There is no text. Give it as an argument, with --input FILE, or through a pipe.")
    return decode(file.read_bytes() if file else sys.stdin.buffer.read(), str(file or "The input"), encoding)


def write_output(pieces: Iterable[str], output: Path | None) -> None:
    """Write UTF-8, with the line ends as they are, and end the last line."""
    with ExitStack() as stack:
        if output is None:
            stream = sys.stdout.buffer
        elif output.exists() and not output.is_file():  # a device or a pipe cannot be replaced
            stream = stack.enter_context(output.open("wb"))
        else:
            stream = stack.enter_context(stack.enter_context(atomic_file(output.resolve())).open("wb"))
        last = "\n"
        for piece in filter(None, pieces):
            stream.write(piece.encode())
            last = piece[-1]
        stream.write(b"" if last in "\r\n" else b"\n")
        stream.flush()
