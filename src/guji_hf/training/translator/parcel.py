"""A translator's training, packed for a host that has only torch, transformers and accelerate, and no network.

`guji train translator --parcel` writes one. On the host: python -m guji_hf.training.translator.parcel RUN [MINUTES]
"""

import bz2
import json
import logging
import random
import sys
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from ...core.errors import GujiError
from ...core.hf.modeling_translator import GujiTranslatorModel
from ...core.storage import RECORD, atomic_folder, check_replaceable, read_manifest
from ...core.text.vocabulary import Vocabulary
from ...corpus.augment import in_traditional_script
from ...engines.folder import ModelFolder
from ...engines.pytorch import load_model, store_model, write_model
from ..loop import start_accelerator, train
from .batches import Epoch, Row, TrainingPairs
from .objective import Objective
from .task import Encoded, mean_loss, translator_task
from .teaching import taught_rows

ROWS_FILE = "rows.json.bz2"
_TEACHER = "teacher"


def write_parcel(
    folder: Path,
    model: GujiTranslatorModel,
    pairs: TrainingPairs,
    held_out: Mapping[str, Encoded],
    teacher: ModelFolder | None,
    **settings: Any,
) -> None:
    """`settings` are `precision`, `schedule`, `objective`, and the `facts` that the trained translator is to state."""
    rng = random.Random(pairs.seed)
    # The host has no OpenCC, so this kind of noise is added once and for all.
    noisy = [rng.random() < pairs.mix.noise_share for _ in pairs.rows]
    rows = [
        row._replace(source=in_traditional_script(row.source)) if is_noisy else row
        for row, is_noisy in zip(pairs.rows, noisy, strict=True)
    ]
    batches = {"batch_tokens": pairs.batch_tokens, "seed": pairs.seed, "fullness": pairs.fixed_fullness}
    settings |= {"held_out": held_out, "mix": pairs.mix.model_dump(), "batches": batches}
    with atomic_folder(folder, "parcel", **settings) as draft:
        write_model(draft, model, model.config, pairs.vocabulary, may_pack=False)
        write_rows(draft / ROWS_FILE, rows)
        if teacher:
            with atomic_folder(draft / _TEACHER, "translator", **teacher.manifest) as own:
                weights = load_model(teacher)
                write_model(own, weights, weights.config, teacher.vocabulary, may_pack=False)


def write_rows(file: Path, rows: Sequence[Row]) -> None:
    file.write_bytes(bz2.compress(json.dumps(rows, ensure_ascii=False, separators=(",", ":")).encode("utf-16")))


def read_rows(file: Path) -> list[Row]:
    return [Row(*row) for row in json.loads(bz2.decompress(file.read_bytes()))]


def train_parcel(run: Path, minutes: float | None = None) -> None:
    """Train `run / "parcel"` into `run / "translator"`."""
    parcel = run / "parcel"
    settings = read_manifest(parcel, "parcel", "Make one with `guji train translator --parcel`.")
    settings["schedule"] |= {"time_limit_s": 60 * minutes} if minutes else {}
    check_replaceable(run / "translator", "translator")
    folder, rows = ModelFolder.open(parcel, "parcel"), read_rows(parcel / ROWS_FILE)
    if (parcel / _TEACHER).exists():
        rows = taught_rows(
            rows, ModelFolder.open(parcel / _TEACHER), start_accelerator(settings["precision"], run), run
        )
    pairs = unpacked_pairs(rows, folder.vocabulary, settings)
    fit_and_store(load_model(folder), pairs, settings, {"parcel": (parcel / RECORD).read_text("utf-8")}, run)


def unpacked_pairs(rows: Sequence[Row], vocabulary: Vocabulary, settings: Mapping[str, Any]) -> TrainingPairs:
    mix: Any = SimpleNamespace(**settings["mix"])
    return TrainingPairs(rows, vocabulary, mix, other_script=str, **settings["batches"])


def fit_and_store(
    model: GujiTranslatorModel, pairs: TrainingPairs, settings: Mapping[str, Any], identity: dict[str, Any], run: Path
) -> None:
    def validate() -> dict[str, float]:
        return {f"loss_{genre}": mean_loss(model, own) for genre, own in settings["held_out"].items()}

    objective = Objective(model, pairs.vocabulary, pairs.token_counts, **settings["objective"])
    task = translator_task("translator", objective, partial(Epoch, pairs), validate, identity)
    schedule: Any = SimpleNamespace(**settings["schedule"])
    accelerator = start_accelerator(settings["precision"], run)
    scores = train(task, schedule, accelerator, run)
    if accelerator.is_main_process:
        facts = settings["facts"] | {"validation": scores}
        store_model(run / "translator", "translator", model, model.config, pairs.vocabulary, facts)


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    try:
        train_parcel(Path(sys.argv[1]), *map(float, sys.argv[2:]))
    except GujiError as error:
        sys.exit(f"guji: {error}")
