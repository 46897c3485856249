"""Train a part by its name."""

from pathlib import Path

from ..core.errors import GujiError
from ..core.overwriting import protecting
from ..engines.folder import BUNDLED
from ..engines.model import own_or_bundled
from .recipe import Recipe

_NETWORKS = ("translator", "punctuator", "classifier")
_PARSING = ("embeddings", "classifier")


def train_part(
    part: str,
    recipe: Recipe,
    *,
    corpus: Path,
    run: Path,
    treebank: Path,
    parser: str | None = None,
    start: str | None = None,
    parcel: bool = False,
) -> None:
    """Write the trained part to `run / part`. Each import takes seconds, so a part has only its own.

    `start` is a trained folder of the same part to go on from, or "bundled".
    """
    earlier = BUNDLED / part if start == "bundled" else Path(start) if start else None
    if earlier and part not in _NETWORKS:
        raise GujiError(f"The {part} is always trained afresh. --start is for: {', '.join(_NETWORKS)}.")
    if earlier and earlier.resolve() == (run / part).resolve():
        raise GujiError(f"The run would overwrite {start}, from which it starts. Choose another --run folder.")
    if parcel and part != "translator":
        raise GujiError("Only the translator's training can be packed. Leave out --parcel.")
    data, used_parser = treebank if part == "parser" else corpus, parser if part in _PARSING else None
    with protecting(data, used_parser, earlier, recipe.translator.bert, recipe.classifier.bert):
        _train(part, recipe, corpus, run, treebank, parser, earlier, parcel)


def _train(
    part: str,
    recipe: Recipe,
    corpus: Path,
    run: Path,
    treebank: Path,
    parser: str | None,
    earlier: Path | None,
    parcel: bool,
) -> None:
    if part == "parser":
        from .parser import train_parser

        train_parser(recipe.parser, treebank, run / "parser", recipe.seed)
    elif part == "embeddings":
        from .embeddings.train import train_embeddings

        train_embeddings(recipe, corpus, parser or str(own_or_bundled(run, "parser")), run)
    elif part == "punctuator":
        from .punctuator.train import train_punctuator

        train_punctuator(recipe, corpus, run, earlier)
    elif part == "names":
        from .names import train_names

        train_names(recipe, corpus, run)
    elif part == "classifier":
        from .genre.classifier import train_classifier

        train_classifier(recipe, corpus, run, parser, earlier)
    elif part == "router":
        from .genre.router import train_router

        train_router(recipe, corpus, run)
    elif part == "language":
        from .language.train import train_language

        train_language(corpus, run, recipe.seed)
    else:
        from .translator.train import train_translator

        train_translator(recipe, corpus, run, earlier, parcel=parcel)
