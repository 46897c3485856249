"""Rebuild everything that the package bundles."""

import shutil
from pathlib import Path
from typing import NamedTuple

from ..core.overwriting import protecting
from ..core.storage import atomic_folder, check_replaceable, read_manifest
from ..corpus.prepare import prepare
from ..engines.classifier import bundle_classifier
from ..engines.folder import LARGE
from ..syntax.treebank import read_chapters
from .parts import train_part
from .recipe import Recipe, changed, load_recipe
from .translator.initial_weights import read_bert

_KEPT_IF_THERE = ("parser", "embeddings", "names")
_FIRST_PARTS = (*_KEPT_IF_THERE, "translator", "punctuator", "classifier", "router", "language")


class Step(NamedTuple):
    part: str
    recipe: Recipe
    run: Path
    start: "Step | None" = None

    @property
    def folder(self) -> Path:
        return self.run / self.part


def rebuild(
    recipe_name: str,
    bert: str | None,
    *,
    corpus: str | None,
    verse: str | None,
    treebank: Path,
    work: Path,
    output: Path,
    canon: Path | None = None,
) -> None:
    """What `work` holds is not made again. The parts that depend on the BERT are checked against it."""
    recipe, prepared = load_recipe(recipe_name, bert), work / "corpus"
    steps, bundled = _plan(recipe, bert, work)
    steps = [step for step in steps if step.part not in _KEPT_IF_THERE or not step.folder.exists()]
    # Whatever is missing should stop the run now, not after an hour.
    read_bert(recipe.translator.bert)
    read_chapters(treebank, "test")
    with protecting(treebank, prepared, recipe.translator.bert, recipe.classifier.bert):
        for step in steps:
            check_replaceable(step.folder, step.part)
        for name, step in bundled.items():
            with protecting(step.folder):
                check_replaceable(output / name, step.part)

    if not prepared.exists():
        prepare(corpus, verse, prepared, canon)
    for part, own, run, start in steps:
        train_part(part, own, corpus=prepared, run=run, treebank=treebank, start=str(start.folder) if start else None)
    bundle_classifier(bundled.pop("classifier").folder, output / "classifier")
    for name, step in bundled.items():
        facts = read_manifest(step.folder, step.part, "Train it again.")
        with atomic_folder(output / name, step.part, **facts) as draft:
            shutil.copytree(step.folder, draft, dirs_exist_ok=True)


def _plan(recipe: Recipe, bert: str | None, work: Path) -> tuple[list[Step], dict[str, Step]]:
    """The steps in their order, and the last one for each folder of the package."""
    first = {part: Step(part, recipe, work / "run") for part in _FIRST_PARTS}
    small = _stages(recipe.later_stages, bert, work / "stage", first["translator"])
    large = _stages(recipe.large_stages, bert, work / LARGE, None)
    last, taught = first | {"translator": [first["translator"], *small][-1]}, []
    if large:
        last[LARGE] = large[-1]
    if large and recipe.taught_stage:
        teacher = {"teacher": str(large[-1].folder)}
        own = changed(load_recipe(recipe.taught_stage, bert), {"translator": teacher, "punctuator": teacher})
        taught = [Step(part, own, work / "taught", last[part]) for part in ("translator", "punctuator")]
        # These two take the place of the first ones, beside the parser.
        taught += [Step("classifier", own, work / "run", large[-1]), Step("router", own, work / "run")]
        del first["classifier"], first["router"]
    last |= {step.part: step for step in taught}
    del last["embeddings"]
    return [*first.values(), *small, *large, *taught], last


def _stages(recipes: list[str], bert: str | None, stem: Path, start: Step | None) -> list[Step]:
    steps = []
    for number, name in enumerate(recipes, 1):
        steps.append(start := Step("translator", load_recipe(name, bert), Path(f"{stem}-{number}"), start))
    return steps
