"""`guji data`"""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from ..core.errors import needs_extra
from ..core.overwriting import protecting
from .options import CORPUS, Canon, Force, Upstream, Verse

app = Typer(help="Work with the training corpus.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def prepare(
    corpus: Upstream = None,
    verse: Verse = None,
    canon: Canon = None,
    output: Annotated[Path, Option("--output", "-o", help="The folder to write.")] = CORPUS,
    force: Force = False,
) -> None:
    """Split, repair and clean the corpus, and save it as a DatasetDict."""
    with needs_extra("train"):
        from ..corpus.prepare import prepare

    with protecting(corpus, verse, canon, force=force):
        splits, report = prepare(corpus, verse, output, canon)
    for heading, counts in (vars(report) | {"pairs": splits.num_rows}).items():
        for name, count in counts.items():
            print(f"{heading}\t{name}\t{count}")
