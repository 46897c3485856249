"""Train each arm in turn, and write the results as they stand after each."""

import logging
from collections import Counter
from pathlib import Path
from typing import Any

import torch

from ..core.errors import GujiError
from ..core.storage import FORMAT_VERSIONS, write_json
from ..jobs.output import check_output, is_ordinary, replacing
from ..training.initial_weights import read_bert
from ..training.recipe import load_recipe
from .arms import planned
from .claims import claims
from .classification import classifier_table
from .lab import Lab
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
    lab = Lab(recipe, corpus, run)
    arms = planned(recipe)
    for number, arm in enumerate(arms, 1):
        if not lab.has(arm):
            _write(lab, name, output)
            log.info("arm %d of %d: %s", number, len(arms), arm.name)
            lab.train(arm)
    return _write(lab, name, output)


def _write(lab: Lab, name: str, output: Path) -> dict[str, Any]:
    tables = translation_tables(lab) | {"5": classifier_table(lab)}
    setup = {
        "version": FORMAT_VERSIONS["paper results"],
        "scale": Path(name).stem,
        "bert": lab.recipe.translator.bert,
        "device": torch.cuda.get_device_name() if torch.cuda.is_available() else "CPU",
        "pairs": {split: Counter(pairs["genre"][:]) for split, pairs in lab.splits.items()},
        "recipe": lab.recipe.model_dump(exclude={"parser", "punctuator", "names"}),
    }
    results = {key: [row.as_json() for row in tables[key]] for key in _ORDER} | {
        "claims": claims(tables),
        "setup": setup,
    }
    with replacing(output, _COMMAND) as draft:
        write_json(draft, results)
    return results
