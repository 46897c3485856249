"""Fit a translator to pairs. Training from the corpus, fine-tuning and the paper's experiments all come here."""

from collections.abc import Sequence
from functools import partial
from itertools import batched
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from accelerate import Accelerator
from torch import nn

from ...core.hf.modeling_translator import IGNORED_LABEL, GujiTranslatorModel
from ...core.hf.torch_engine import TorchEngine
from ...core.text.vocabulary import Vocabulary
from ...evaluation.bleu import character_bleu
from ..loop import Task, train
from ..recipe import TranslatorRecipe
from .batches import Epoch, Row, TrainingPairs, pad
from .from_bert import pretrained_weights
from .objective import Objective

_VALIDATION_BATCH = 16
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
    if pretrained := pretrained_weights(model):  # its run is long enough to want dropout only in later epochs
        del described["model"]["dropout"]
    task = Task(
        name,
        objective(model, pairs, settings),
        partial(Epoch, pairs),
        partial(validate, model, pairs.vocabulary, held_out, settings),
        settings=identity | described,
        matrices=[module.weight for module in model.modules() if isinstance(module, nn.Linear) and not pretrained],
        pretrained=pretrained,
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
    """The loss for each genre, and BLEU of the bare model on prose, decoding greedily. It is told the true genre."""

    def encoded(row: Row) -> list[int]:
        genre = row.tag if settings.mix.genre_tag_share else "auto"
        return vocabulary.encode_source(vocabulary.normalise(row.source), genre, settings.fullness)

    scores = {}
    if prose := [row for row in pairs if row.genre != "verse"]:
        best = [found[0] for found in TorchEngine(model).decode(list(map(encoded, prose)), beam=1)]
        outputs = [vocabulary.decode(one.ids) for one in best]
        scores["bleu"] = round(character_bleu(outputs, [row.target for row in prose]), 2)
        scores["log_probability"] = fmean(one.log_probability for one in best)
    for genre in sorted({row.genre for row in pairs}):
        rows = sorted((row for row in pairs if row.genre == genre), key=lambda row: len(row.target))
        targets = ["".join(vocabulary.normalise(row.target).split()) for row in rows]
        total = _total_loss(model, list(map(encoded, rows)), vocabulary.encode_targets(targets))
        scores[f"loss_{genre}"] = round(total / sum(len(target) + 1 for target in targets), 3)  # nats a character
    return scores


@torch.no_grad()
def _total_loss(model: GujiTranslatorModel, sources: Sequence[list[int]], targets: Sequence[list[int]]) -> float:
    total = 0.0
    for batch in batched(zip(sources, targets, strict=True), _VALIDATION_BATCH):
        source, target = zip(*batch, strict=True)
        loss = model(pad(source).to(model.device), labels=pad(target, IGNORED_LABEL).to(model.device)).loss
        total += loss.item() * sum(map(len, target))
    return total
