"""The `guji` command: one file for each subcommand, each importing its work only when it runs."""

import io
import logging
import os
import sys
from typing import Annotated

import typer

from .. import __version__
from ..core.errors import GujiError
from . import (
    classify,
    data,
    evaluate,
    export,
    finetune,
    lookup,
    publish,
    punctuate,
    reader,
    reproduce,
    train,
    translate,
)

app = typer.Typer(
    help="Translate Classical Chinese into modern Chinese, offline.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(translate.translate)
app.command()(punctuate.punctuate)
app.command()(classify.classify)
app.command()(lookup.lookup)
app.command()(reader.app)
app.command()(finetune.finetune)
app.command()(evaluate.evaluate)
app.command()(export.export)
app.command()(publish.publish)
app.command()(train.train)
app.command()(reproduce.reproduce)
app.add_typer(data.app, name="data")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"guji-hf {__version__}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version and exit.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    pass


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr, flush=True)  # looked up each time: a progress bar replaces it


def main(arguments: list[str] | None = None, command: typer.Typer = app, shard: object = None) -> None:
    # Pipes carry UTF-8 whatever the locale; a Windows console is written to as Unicode anyway.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    log = logging.getLogger("guji_hf")
    log.setLevel(logging.INFO)
    log.handlers, log.propagate = [_Warnings()], False
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("HF_UPDATE_DOWNLOAD_COUNTS", "0")
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
        os.environ.setdefault("HF_DATASETS_DISABLE_PROGRESS_BARS", "1")
    try:
        # On Windows, Typer would otherwise expand ?, * and %NAME% in the user's text.
        sys.exit(command(arguments, standalone_mode=False, windows_expand_args=False, obj=shard))
    except typer.TyperException as error:
        message = error.format_message()
        sys.exit(message if "\n" in message else f"guji: {message} See --help.")  # several lines are the help itself
    except GujiError as error:
        sys.exit(f"guji: {error}")
    except OSError as error:
        sys.exit(f"guji: {error.filename}: {error.strerror}." if error.filename else f"guji: {error}")
    except MemoryError:
        sys.exit("guji: The memory ran out. Close other programs, or give less at a time.")
    except Exception as error:
        if os.environ.get("GUJI_TRACEBACK"):
            raise
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        sys.exit(
            f"guji: Stopped by an unexpected {type(error).__name__}: {cause}. "
            "If the input and the model are sound, report it, with the output under GUJI_TRACEBACK=1."
        )
