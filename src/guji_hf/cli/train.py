"""`guji train`"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from ..core.errors import needs_extra
from ..core.overwriting import protecting
from .options import CORPUS, RUN, TREEBANK, Bert, Corpus, Force, Treebank


def train(
    part: Annotated[
        Literal["parser", "embeddings", "translator", "punctuator", "names", "classifier", "router", "language"],
        Argument(help="What to train."),
    ],
    recipe: Annotated[str, Argument(help="A TOML file, or the name of a recipe in the package.")] = "default",
    corpus: Corpus = CORPUS,
    run: Annotated[Path, Option(help="The folder for checkpoints, curves and the trained parts.")] = RUN,
    treebank: Treebank = TREEBANK,
    parser: Annotated[
        str | None,
        Option(
            help="For the embeddings and the classifier: a spaCy pipeline. Default: the run's, else the bundled one."
        ),
    ] = None,
    bert: Bert = None,
    start: Annotated[str | None, Option(help="Go on from this trained folder, or from `bundled`.")] = None,
    minutes: Annotated[float | None, Option(min=0.001, help="End a network's schedule within this time.")] = None,
    finish: Annotated[
        float | None, Option(min=0.001, help="Make a model from the checkpoint in so many minutes. The run can go on.")
    ] = None,
    parcel: Annotated[bool, Option("--parcel", help="Pack the translator's training for a bare GPU host.")] = False,
    force: Force = False,
) -> None:
    """Train one part. The same command resumes a run that was stopped."""
    with needs_extra("train"), protecting(recipe, force=force):
        from ..training.parts import train_part
        from ..training.recipe import load_recipe

        train_part(
            part,
            load_recipe(recipe, bert, minutes, finish),
            corpus=corpus,
            run=run,
            treebank=treebank,
            parser=parser,
            start=start,
            parcel=parcel,
        )
