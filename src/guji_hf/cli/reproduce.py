"""`guji reproduce`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..core.errors import needs_extra
from ..core.overwriting import protecting
from .options import CORPUS, Bert, Corpus, Force


def reproduce(
    recipe: Annotated[
        str | None, Argument(help="A TOML file or a recipe's name. Default: paper on a GPU, else paper-cpu.")
    ] = None,
    corpus: Corpus = CORPUS,
    run: Annotated[Path, Option(help="The folder for the data sample and every model.")] = Path("work/paper"),
    output: Annotated[Path, Option("--output", "-o", help="The results.")] = Path("benchmarks/results/paper.json"),
    bert: Bert = None,
    force: Force = False,
) -> None:
    """Run the paper's experiments and judge its claims. The same command resumes a run that was stopped."""
    with needs_extra("train"), protecting(recipe, corpus, bert, force=force):
        from ..paper.reproduce import reproduce

        claims = reproduce(recipe, bert, corpus, run, output)["claims"]
    for claim in claims:
        print(claim["arm"], claim["verdict"], sep="\t")
