"""Fit a translator to pairs. Training from the corpus and the paper's experiments both come here."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from accelerate import Accelerator

from ...core.hf.modeling_translator import GujiTranslatorModel
from ...core.hf.torch_engine import TorchEngine
from ...core.text.vocabulary import Vocabulary
from ...evaluation.bleu import character_bleu
from ..loop import train
from ..recipe import TranslatorRecipe
from .batches import Epoch, Row, TrainingPairs
from .objective import Objective
from .task import Encoded, mean_loss, translator_task

OBJECTIVE_KEYS = {"sampled_tokens", "alignment_weight", "label_smoothing", "drop_worst_share"}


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
    if model.config.backbone == "bert":  # its run is long enough to want dropout only in later epochs
        del described["model"]["dropout"]
    task = translator_task(
        name,
        objective(model, pairs, settings),
        partial(Epoch, pairs),
        partial(validate, model, pairs.vocabulary, held_out, settings),
        identity | described,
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
    return Objective(model, pairs.vocabulary, pairs.token_counts, **settings.model_dump(include=OBJECTIVE_KEYS))


def validate(
    model: GujiTranslatorModel, vocabulary: Vocabulary, pairs: Sequence[Row], settings: TranslatorRecipe
) -> dict[str, float]:
    """The loss for each genre, and BLEU of the bare model on prose, decoding greedily. It is told the true genre."""
    genres = encoded_by_genre(pairs, vocabulary, settings)
    scores = {f"loss_{genre}": mean_loss(model, own) for genre, own in genres.items()}
    if prose := [row for row in pairs if row.genre != "verse"]:
        sources = [_source_ids(row, vocabulary, settings) for row in prose]
        best = [found[0] for found in TorchEngine(model).decode(sources, beam=1)]
        outputs = [vocabulary.decode(one.ids) for one in best]
        scores["bleu"] = round(character_bleu(outputs, [row.target for row in prose]), 2)
        scores["log_probability"] = fmean(one.log_probability for one in best)
    return scores


def encoded_by_genre(rows: Sequence[Row], vocabulary: Vocabulary, settings: TranslatorRecipe) -> dict[str, Encoded]:
    targets = vocabulary.encode_targets(["".join(vocabulary.normalise(row.target).split()) for row in rows])
    return {
        genre: [
            (_source_ids(row, vocabulary, settings), target)
            for row, target in zip(rows, targets, strict=True)
            if row.genre == genre
        ]
        for genre in sorted({row.genre for row in rows})
    }


def _source_ids(row: Row, vocabulary: Vocabulary, settings: TranslatorRecipe) -> list[int]:
    genre = row.tag if settings.mix.genre_tag_share else "auto"
    return vocabulary.encode_source(vocabulary.normalise(row.source), genre, settings.fullness)
