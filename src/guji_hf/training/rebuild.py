"""Rebuild everything that the package bundles."""

import shutil
from itertools import pairwise
from pathlib import Path

from ..core.overwriting import protecting
from ..core.storage import atomic_folder, check_replaceable, read_manifest
from ..corpus.prepare import prepare
from ..engines.classifier import bundle_classifier
from ..syntax.treebank import read_chapters
from .parts import train_part
from .recipe import load_recipe
from .translator.initial_weights import read_bert

_BUNDLED_PARTS = ("parser", "names", "translator", "punctuator", "classifier", "router", "language")
_KEPT_IF_THERE = ("parser", "embeddings", "names")


def rebuild(
    recipe_name: str,
    bert: str | None,
    *,
    corpus: str | None,
    verse: str | None,
    treebank: Path,
    work: Path,
    output: Path,
) -> None:
    """What `work` holds is not made again. The parts that depend on the BERT are checked against it."""
    recipe, prepared, run = load_recipe(recipe_name, bert), work / "corpus", work / "run"
    stages = {work / f"stage-{number}": load_recipe(name, bert) for number, name in enumerate(recipe.later_stages, 1)}
    trained = {part: run / part for part in _BUNDLED_PARTS} | {"translator": [run, *stages][-1] / "translator"}
    # Whatever is missing should stop the run now, not after an hour.
    read_bert(recipe.translator.bert)
    read_chapters(treebank, "test")
    parts = dict.fromkeys(_KEPT_IF_THERE + _BUNDLED_PARTS)
    to_train = [part for part in parts if part not in _KEPT_IF_THERE or not (run / part).exists()]
    with protecting(treebank, prepared, recipe.translator.bert, recipe.classifier.bert):
        for part in to_train:
            check_replaceable(run / part, part)
        for stage in stages:
            check_replaceable(stage / "translator", "translator")
        for part, folder in trained.items():
            with protecting(folder):
                check_replaceable(output / part, part)

    if not prepared.exists():
        prepare(corpus, verse, prepared)
    for part in to_train:
        train_part(part, recipe, corpus=prepared, run=run, treebank=treebank)
    for before, stage in pairwise([run, *stages]):
        start = str(before / "translator")
        train_part("translator", stages[stage], corpus=prepared, run=stage, treebank=treebank, start=start)
    bundle_classifier(trained.pop("classifier"), output / "classifier")
    for part, folder in trained.items():
        with atomic_folder(output / part, part, **read_manifest(folder, part, "Train it again.")) as draft:
            shutil.copytree(folder, draft, dirs_exist_ok=True)
