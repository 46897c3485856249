"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..core.options import Device, EngineName

CORPUS, RUN, TREEBANK = Path("work/corpus"), Path("work/run"), Path("work/kyoto")

Text = Annotated[str | None, Argument(help="The text. Without it, the --input file or standard input.")]
InputFile = Annotated[Path | None, Option("--input", "-i", help="Read this text file.")]
OutputFile = Annotated[Path | None, Option("--output", "-o", help="Write to this file, in UTF-8.")]
Force = Annotated[
    bool, Option("--force", help="Overwrite what is not this command's own unchanged output, but never an input.")
]
Encoding = Annotated[str | None, Option(help="The input's encoding, if it is not detected rightly.")]
Lines = Annotated[bool, Option("--lines", help="One output line for each input line.")]
NoContext = Annotated[bool, Option("--no-context", help="Take each sentence on its own: for unrelated lines.")]
Corpus = Annotated[Path, Option(help="A folder made by `guji data prepare`.")]
Model = Annotated[str | None, Option(help="best (the default), fast, a model's folder, or its id on the Hub.")]
Engine = Annotated[EngineName, Option(help="CTranslate2 in int8, or the PyTorch reference.")]
DeviceOption = Annotated[Device, Option("--device", help="Where to translate.")]
Beam = Annotated[int, Option(help="The width of the search.")]
Upstream = Annotated[str | None, Option(help="Classical-Modern: a folder, archive or URL. Default: upstream.")]
Verse = Annotated[str | None, Option(help="CCPM: a folder, archive or URL. Default: upstream.")]
Treebank = Annotated[Path, Option(help="For the parser: a folder with the Kyoto treebank's CoNLL-U files.")]
Bert = Annotated[str | None, Option(help="A Hub name or folder, in place of the recipe's BERT.")]
Canon = Annotated[
    Path | None, Option(help="The anthology's pieces as JSON Lines, so that its translations can be trained on.")
]
