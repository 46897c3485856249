"""Train a part by its name."""

from pathlib import Path

from ..engines.folder import BUNDLED
from .recipe import Recipe


def train_part(
    part: str, recipe: Recipe, *, corpus: Path, run: Path, treebank: Path, parser: str | None = None
) -> None:
    """Write the trained part to `run / part`. Each import takes seconds, so a part has only its own."""
    if part == "parser":
        from .parser import train_parser

        train_parser(recipe.parser, treebank, run / "parser", recipe.seed)
    elif part == "embeddings":
        from .embeddings import train_embeddings

        own = run / "parser"
        train_embeddings(recipe, corpus, parser or str(own if own.exists() else BUNDLED / "parser"), run)
    elif part == "punctuator":
        from .punctuator import train_punctuator

        train_punctuator(recipe, corpus, run)
    elif part == "names":
        from .names import train_names

        train_names(recipe, corpus, run)
    else:
        from .translator import train_translator

        train_translator(recipe, corpus, run)
