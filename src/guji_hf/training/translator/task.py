"""The translator as a task for the loop. Like the loop, this needs only torch, transformers and accelerate."""

from collections.abc import Callable, Sequence
from itertools import batched
from typing import Any

import torch
from torch import nn

from ...core.hf.modeling_translator import IGNORED_LABEL, GujiTranslatorModel
from ..loop import Task
from .objective import Batch, Objective, pad

_VALIDATION_BATCH = 16
Encoded = Sequence[tuple[list[int], list[int]]]  # the ids of sources and their targets


def translator_task(
    name: str,
    objective: Objective,
    epoch: Callable[[int], Sequence[Batch]],
    validate: Callable[[], dict[str, float]],
    settings: dict[str, Any],
) -> Task:
    """Muon trains a narrow model's matrices. At a BERT's width its step costs too much, so AdamW trains it all."""
    model = objective.model
    if model.config.backbone == "bert":
        # Every token passes through the output map, so it moves as slowly as BERT's own weights.
        pretrained = [*model.encoder.parameters(), *model.decoder.output_map.parameters()]
        return Task(name, objective, epoch, validate, settings, pretrained=pretrained)
    matrices = [module.weight for module in model.modules() if isinstance(module, nn.Linear)]
    return Task(name, objective, epoch, validate, settings, matrices=matrices)


@torch.no_grad()
def mean_loss(model: GujiTranslatorModel, pairs: Encoded) -> float:
    """In nats a target token."""
    total = 0.0
    for batch in batched(sorted(pairs, key=lambda pair: len(pair[1])), _VALIDATION_BATCH):
        sources, targets = zip(*batch, strict=True)
        loss = model(pad(sources).to(model.device), labels=pad(targets, IGNORED_LABEL).to(model.device)).loss
        total += loss.item() * sum(map(len, targets))
    return round(total / sum(len(target) for _, target in pairs), 3)
