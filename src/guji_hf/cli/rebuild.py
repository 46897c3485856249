"""The command line of scripts/rebuild.py."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from ..core.errors import needs_extra
from ..core.overwriting import protecting
from . import options

app = Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.command()
def rebuild(
    bert: options.Bert = None,
    corpus: options.Upstream = None,
    verse: options.Verse = None,
    canon: options.Canon = None,
    treebank: options.Treebank = options.TREEBANK,
    recipe: Annotated[str, Option(help="A TOML file, or the name of a recipe in the package.")] = "default",
    work: Annotated[Path, Option(help="The folder for the prepared corpus and the run.")] = options.RUN.parent,
    output: Annotated[Path, Option(help="Where the trained parts go.")] = Path("src/guji_hf/bundled"),
    force: options.Force = False,
) -> None:
    """Prepare the corpus, train every part, and put them in the package."""
    with needs_extra("train"), protecting(recipe, corpus, verse, canon, force=force):
        from ..training.rebuild import rebuild

        rebuild(recipe, bert, corpus=corpus, verse=verse, treebank=treebank, work=work, output=output, canon=canon)
