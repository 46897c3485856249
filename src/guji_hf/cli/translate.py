"""`guji translate`"""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from ..core.options import GenreChoice, Script
from ..core.results import Translation
from ..documents.jsonl import records
from . import options
from .streams import read_input, write_output

log = logging.getLogger(__name__)
_MOST_WARNINGS = 10


def translate(
    text: options.Text = None,
    input_file: options.InputFile = None,
    output: options.OutputFile = None,
    lines: options.Lines = False,
    no_context: options.NoContext = False,
    output_format: Annotated[
        Literal["text", "jsonl"] | None,
        Option("--format", help="jsonl adds offsets, confidence and flags. Default: by the output's extension."),
    ] = None,
    encoding: options.Encoding = None,
    script: Annotated[Script, Option(help="The script of the translation.")] = "simplified",
    genre: Annotated[GenreChoice, Option(help="The kind of text.")] = "auto",
    glossary: Annotated[Path | None, Option(help="A CSV or TSV file of terms and their renderings.")] = None,
    beam: options.Beam = 1,
    model: options.Model = None,
    engine: options.Engine = "ct2",
    device: options.DeviceOption = "auto",
) -> None:
    """Translate Classical Chinese into modern Chinese."""
    from ..core import segments
    from ..translator import Translator

    source = read_input(text, input_file, encoding, output)
    translator = Translator(
        model, engine=engine, device=device, genre=genre, beam=beam, glossary=glossary, script=script
    )
    results = _warning_of_flags(translator.translate_each(segments.lines(source), context=not no_context))
    if (output_format or (output and output.suffix[1:].lower())) == "jsonl":
        write_output(records(results, by_line=lines), output)
    else:
        write_output((result.text for result in results), output)


def _warning_of_flags(results: Iterable[Translation]) -> Iterator[Translation]:
    flagged = 0
    for line, result in enumerate(results, 1):
        for sentence in (sentence for sentence in result.sentences if sentence.flags):
            flagged += 1
            if flagged <= _MOST_WARNINGS:
                log.warning(
                    "guji: check line %d (%s): %r", line, ", ".join(sentence.flags), sentence.source.strip()[:30]
                )
        yield result
    if flagged > _MOST_WARNINGS:
        log.warning("guji: %d sentences need checking. --format jsonl marks them all.", flagged)
