"""A translator's training, packed for a host that has only torch, transformers and accelerate, and no network.

`guji train translator --parcel` writes one. On the host: python -m guji_hf.training.translator.parcel RUN [MINUTES]
"""

import logging
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch

from ...core.errors import GujiError
from ...core.hf.modeling_translator import GujiTranslatorModel
from ...core.storage import RECORD, atomic_folder, check_replaceable, read_manifest
from ...core.text.vocabulary import Vocabulary
from ...engines.folder import ModelFolder
from ...engines.pytorch import load_model, store_model, write_model
from ..loop import start_accelerator, train
from .objective import Batch, Objective
from .task import Encoded, mean_loss, translator_task

_COUNTS_FILE = "token-counts.npy"


def write_parcel(
    folder: Path,
    model: GujiTranslatorModel,
    vocabulary: Vocabulary,
    epochs: Iterable[Sequence[Batch]],
    token_counts: torch.Tensor,
    held_out: Mapping[str, Encoded],
    **settings: Any,
) -> None:
    """`settings` are `precision`, `schedule`, `objective`, and the `facts` that the trained translator is to state."""
    with atomic_folder(folder, "parcel", held_out=held_out, **settings) as draft:
        write_model(draft, model, model.config, vocabulary, may_pack=False)
        np.save(draft / _COUNTS_FILE, token_counts.numpy())
        for number, batches in enumerate(epochs):
            sides = [side.numpy().astype(np.min_scalar_type(len(vocabulary))) for batch in batches for side in batch]
            np.savez(draft / f"epoch-{number:02}.npz", *sides)


def train_parcel(run: Path, minutes: float | None = None) -> None:
    """Train `run / "parcel"` into `run / "translator"`. The stored epochs come round in turn, each time reshuffled."""
    parcel, output = run / "parcel", run / "translator"
    settings = read_manifest(parcel, "parcel", "Make one with `guji train translator --parcel`.")
    check_replaceable(output, "translator")
    folder, files = ModelFolder.open(parcel, "parcel"), sorted(parcel.glob("epoch-*.npz"))
    model, counts = load_model(folder), torch.from_numpy(np.load(parcel / _COUNTS_FILE))

    def epoch(number: int) -> list[Batch]:
        with np.load(files[number % len(files)]) as stored:
            sides = [torch.from_numpy(side.astype(np.int64)) for side in stored.values()]
        return [Batch(*sides[2 * n : 2 * n + 2]) for n in np.random.default_rng(number).permutation(len(sides) // 2)]

    def validate() -> dict[str, float]:
        return {f"loss_{genre}": mean_loss(model, pairs) for genre, pairs in settings["held_out"].items()}

    objective = Objective(model, folder.vocabulary, counts, **settings["objective"])
    task = translator_task("translator", objective, epoch, validate, {"parcel": (parcel / RECORD).read_text("utf-8")})
    schedule: Any = SimpleNamespace(**settings["schedule"] | ({"time_limit_s": 60 * minutes} if minutes else {}))
    accelerator = start_accelerator(settings["precision"], run)
    scores = train(task, schedule, accelerator, run)
    if accelerator.is_main_process:
        facts = settings["facts"] | {"validation": scores}
        store_model(output, "translator", model, model.config, folder.vocabulary, facts)


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    try:
        train_parcel(Path(sys.argv[1]), *map(float, sys.argv[2:]))
    except GujiError as error:
        sys.exit(f"guji: {error}")
