"""`guji translate`"""

import logging
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from ..core.options import GenreChoice, Options, Script
from ..core.overwriting import protecting
from ..documents.formats import Format, open_book, output_format
from ..jobs.bar import progress_bar
from . import options
from .streams import input_of, read_book

log = logging.getLogger(__name__)


def translate(
    launch: Context,
    text: options.Text = None,
    input_file: Annotated[
        Path | None, Option("--input", "-i", help="Text, Markdown, DOCX, EPUB, Kanripo text, a table, or a folder.")
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Write to this file, or folder.")] = None,
    force: options.Force = False,
    lines: options.Lines = False,
    no_context: options.NoContext = False,
    asked: Annotated[Format | None, Option("--format", help="Default: by the output's extension.")] = None,
    encoding: options.Encoding = None,
    column: Annotated[str | None, Option(help="The column of a CSV, TSV or JSONL file to translate.")] = None,
    script: Annotated[Script, Option(help="The script of the translation.")] = Options.script,
    genre: Annotated[GenreChoice, Option(help="The kind of text, in place of the router's choice.")] = Options.genre,
    glossary: Annotated[Path | None, Option(help="A CSV or TSV file of terms and their renderings.")] = None,
    memory: Annotated[
        list[Path] | None, Option(help="A CSV, TSV, JSONL or TMX file of your own translations. Repeat it for more.")
    ] = None,
    no_memory: Annotated[
        bool, Option("--no-memory", help="Use the network alone: no anthology, and no --memory.")
    ] = False,
    bilingual: Annotated[bool, Option("--bilingual", help="Write the source beside its translation.")] = False,
    handout: Annotated[bool, Option("--handout", help="Write a handout: source, pinyin, notes, translation.")] = False,
    blank: Annotated[bool, Option("--blank", help="Write a handout with lines in place of the translation.")] = False,
    notes: Annotated[bool, Option("--notes", help="Explain the hard words.")] = Options.notes,
    pinyin: Annotated[bool, Option("--pinyin", help="Give a reading for each character.")] = Options.pinyin,
    beam: options.Beam = Options.beam,
    model: options.Model = None,
    engine: options.Engine = "ct2",
    device: options.DeviceOption = "auto",
) -> None:
    """Translate Classical Chinese into modern Chinese. The same command resumes a job that was stopped."""
    from ..jobs.book import Job
    from ..jobs.inputs import model_folders
    from ..translator import Translator

    def new_job() -> Job:
        choices = {
            "genre": genre,
            "beam": beam,
            "glossary": glossary,
            "script": script,
            "notes": notes,
            "pinyin": pinyin,
        }
        translator = Translator(
            model, engine=engine, device=device, memory=not no_memory and (memory or True), **choices
        )
        return Job(translator, context=not no_context, by_line=lines, bilingual=bilingual, handout=handout, blank=blank)

    tables = [glossary, *(memory or ())]

    if input_file and input_file.is_dir() and text is None:
        from ..jobs.folder import Shard, translate_folder

        opener = partial(open_book, encoding=encoding, column=column, by_line=lines, column_if_table=True)
        job = new_job()
        with protecting(*tables, *model_folders(job.translator.stored), force=force):
            log.info("guji: %s.", translate_folder(job, input_file, output, asked, opener, launch.obj or Shard()))
    elif not (launch.obj and launch.obj.index):  # of several processes, the first takes a single book alone
        book = read_book(text, input_file, encoding, column, lines)
        kind, job = output_format(book, asked, output), new_job()
        with (
            protecting(input_of(text, input_file), *tables, *model_folders(job.translator.stored), force=force),
            progress_bar(book.characters, shown=bool(output) or not sys.stdout.isatty()) as advance,
        ):
            summary = job.run(book, kind, output, advance)
        if input_file and not summary.sentences:
            log.warning("guji: %s has no text (%s).", input_file, summary)
        elif input_file or summary.skipped:
            log.info("guji: %s.", summary)
