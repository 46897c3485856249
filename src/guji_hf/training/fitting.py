"""Fit a translator to pairs. Training from the corpus, fine-tuning and the paper's experiments all come here."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from accelerate import Accelerator
from torch import nn

from ..core.modeling_translator import GujiTranslatorModel
from ..core.torch_engine import TorchEngine
from ..core.vocabulary import Vocabulary
from ..evaluation.bleu import character_bleu
from .batches import Epoch, Row, TrainingPairs
from .loop import Task, train
from .objective import Objective
from .recipe import TranslatorRecipe

_OBJECTIVE_KEYS = {"sampled_tokens", "alignment_weight", "label_smoothing", "drop_worst_share"}


def fit_translator(
    name: str,
    model: GujiTranslatorModel,
    pairs: TrainingPairs,
    held_out: Sequence[Row],
    settings: TranslatorRecipe,
    identity: dict[str, Any],
    accelerator: Accelerator,
    run: Path,
    start_share: float = 0.0,
) -> dict[str, float]:
    """Train in place, and end `start_share` of the way back to the first weights.

    A checkpoint in `run` resumes only under the same `identity` and settings.
    """
    start = [weight.detach().clone() for weight in model.parameters() if start_share]
    described = settings.model_dump(include={"bert", "model", "mix", "batch_tokens", "tables"}, exclude_defaults=True)
    task = Task(
        name,
        objective(model, pairs, settings),
        partial(Epoch, pairs),
        partial(validate, model, pairs.vocabulary, held_out, settings),
        settings=identity | described,
        matrices=[module.weight for module in model.modules() if isinstance(module, nn.Linear)],
    )
    scores = train(task, settings.schedule, accelerator, run)
    if not start:
        return scores
    with torch.no_grad():
        for weight, first in zip(model.parameters(), start, strict=True):
            weight.lerp_(first.to(weight.device), start_share)
    model.eval()
    return task.validate()


def objective(model: GujiTranslatorModel, pairs: TrainingPairs, settings: TranslatorRecipe) -> Objective:
    return Objective(model, pairs.vocabulary, pairs.token_counts, **settings.model_dump(include=_OBJECTIVE_KEYS))


def validate(
    model: GujiTranslatorModel, vocabulary: Vocabulary, pairs: Sequence[Row], settings: TranslatorRecipe
) -> dict[str, float]:
    """BLEU of the bare model, decoding greedily. If it learns the genre tags, it is told the true genre."""
    if not pairs:
        return {}
    sources = [
        vocabulary.encode_source(
            vocabulary.normalise(source), genre if settings.mix.genre_tag_share else "auto", settings.fullness
        )
        for source, _, genre, _ in pairs
    ]
    best = [found[0] for found in TorchEngine(model).decode(sources, beam=1)]
    return {
        "bleu": round(character_bleu([vocabulary.decode(one.ids) for one in best], [pair.target for pair in pairs]), 2),
        "log_probability": fmean(one.log_probability for one in best),
    }
