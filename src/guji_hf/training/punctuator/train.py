"""Train the light punctuator: a narrow encoder, taught to name the mark after each character."""

import random
from pathlib import Path

from datasets import Dataset

from ...core.overwriting import protecting
from ...core.storage import check_replaceable
from ...corpus.prepare import corpus_fingerprint, load_corpus
from ...corpus.runs import passages, runs_of
from ...engines.folder import ModelFolder
from ...engines.model import open_model
from ..loop import start_accelerator
from ..recipe import Recipe
from .fitting import fit_punctuator


def train_punctuator(recipe: Recipe, corpus: Path, run: Path, start: Path | None = None) -> None:
    """Go on from the punctuator in `start`, or begin with the encoder of the run's translator."""
    settings = recipe.punctuator
    check_replaceable(run / "punctuator", "punctuator")
    splits = load_corpus(corpus)
    first = ModelFolder.open(start, "punctuator") if start else open_model(run / "translator").first_translator
    teacher = open_model(settings.teacher).first_translator if settings.teacher else None
    origins = {"corpus": corpus_fingerprint(corpus), "start" if start else "translator": first.fingerprint()}
    text = list(passages(splits["train"])), held_out_runs(splits["validation"], settings.validation_runs)
    accelerator = start_accelerator(recipe.precision, run)
    with protecting(teacher.path if teacher else None):
        fit_punctuator(first, teacher, *text, settings, accelerator, run, origins | {"seed": recipe.seed})


def held_out_runs(validation: Dataset, count: int) -> list[str]:
    """Always the same runs of five sentences."""
    runs = runs_of(validation, 5)
    return random.Random(0).sample(runs, min(len(runs), count))
