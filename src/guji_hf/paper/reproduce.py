"""Train each variant in turn, and write the results as they stand after each."""

import logging
from collections import Counter
from pathlib import Path
from typing import Any

import torch

from ..core.errors import GujiError
from ..core.storage import FORMAT_VERSIONS, write_json
from ..jobs.output import check_output, is_ordinary, replacing
from ..training.recipe import load_recipe
from ..training.translator.initial_weights import read_bert
from .claims import claims
from .classification import classifier_table
from .experiment import Experiment
from .model_variants import planned
from .translation import translation_tables

log = logging.getLogger(__name__)
_COMMAND = "reproduce"
_ORDER = ("1", "2", "5", "7", "8", "9", "10", "12", "figure 5", "figure 6", "13", "14", "seeds")


def reproduce(name: str | None, bert: str | None, corpus: Path, run: Path, output: Path) -> dict[str, Any]:
    name = name or ("paper" if torch.cuda.is_available() else "paper-cpu")
    recipe = load_recipe(name, bert)
    # Whatever is missing should stop the run now, not after an hour.
    if not is_ordinary(output):
        raise GujiError(f"{output} is not an ordinary file. Name a JSON file for the results.")
    output.parent.mkdir(parents=True, exist_ok=True)
    check_output(output, _COMMAND)
    for named in {recipe.translator.bert, recipe.classifier.bert}:
        read_bert(named)
    experiment = Experiment(recipe, corpus, run)
    variants = planned(recipe)
    for number, variant in enumerate(variants, 1):
        if not experiment.has(variant):
            _write(experiment, name, output)
            log.info("variant %d of %d: %s", number, len(variants), variant.name)
            experiment.train(variant)
    return _write(experiment, name, output)


def _write(experiment: Experiment, name: str, output: Path) -> dict[str, Any]:
    tables = translation_tables(experiment) | {"5": classifier_table(experiment)}
    setup = {
        "version": FORMAT_VERSIONS["paper results"],
        "scale": Path(name).stem,
        "bert": experiment.recipe.translator.bert,
        "device": torch.cuda.get_device_name() if torch.cuda.is_available() else "CPU",
        "pairs": {split: Counter(pairs["genre"][:]) for split, pairs in experiment.splits.items()},
        "recipe": experiment.recipe.model_dump(exclude={"parser", "punctuator", "names"}),
    }
    results = {key: [row.as_json() for row in tables[key]] for key in _ORDER} | {
        "claims": claims(tables),
        "setup": setup,
    }
    with replacing(output, _COMMAND) as draft:
        write_json(draft, results)
    return results
