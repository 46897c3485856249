"""Measure how far a fine-tuned translator has moved from the one it started as, and hold it back.

Shapes: B sentences, S source tokens, T target tokens, N target tokens in a batch, D hidden size, V vocabulary.
"""

from collections.abc import Mapping, Sequence
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ...core.hf.modeling_translator import GujiTranslatorModel
from ...core.text.vocabulary import PAD_ID
from ...engines.pytorch import as_tensors
from ...engines.weights import WEIGHTS_FILE, load_weights, save_weights
from .objective import Batch, Objective, pad
from .task import Encoded

_SENTENCES_IN_A_BATCH = 20
_HALVINGS = 4  # so the share that is kept is a multiple of 1/16


class Anchor(NamedTuple):
    """A batch of pairs, with what the starting model expected at each token of their targets."""

    source: Tensor  # [B, S]
    memory: Tensor | None  # [B, S, D], if the encoder is frozen, for then it need not be computed again
    target: Tensor  # [B, T]
    expected: Tensor  # [N, V], log probabilities in float16


@torch.no_grad()
def anchors(model: GujiTranslatorModel, pairs: Encoded) -> list[Anchor]:
    """Record what the model, as it is now, expects of these pairs."""
    found, frozen = [], not any(weight.requires_grad for weight in model.encoder.parameters())
    for batch in batched(sorted(pairs, key=lambda pair: len(pair[1])), _SENTENCES_IN_A_BATCH):
        source, target = (pad(side).to(model.device) for side in zip(*batch, strict=True))
        memory = model.encoder(source)[0]
        expected = _log_probabilities(model, memory, target).half()
        found.append(Anchor(source, memory if frozen else None, target, expected))
    return found


def drift(model: GujiTranslatorModel, batches: Sequence[Anchor]) -> Tensor:
    """The Kullback-Leibler divergence from the starting model, in nats a target token."""
    total = torch.zeros((), device=model.device)
    for source, kept, target, expected in batches:
        memory = model.encoder(source)[0] if kept is None else kept
        now, before = _log_probabilities(model, memory, target), expected.float().log_softmax(dim=-1)
        total = total + functional.kl_div(now, before, reduction="sum", log_target=True)
    return total / sum(len(batch.expected) for batch in batches)


def _log_probabilities(model: GujiTranslatorModel, memory: Tensor, target: Tensor) -> Tensor:
    previous = model.prepare_decoder_input_ids_from_labels(target)
    logits = model(encoder_outputs=[memory], decoder_input_ids=previous).logits
    return logits[target != PAD_ID].float().log_softmax(dim=-1)


class AnchoredObjective(nn.Module):
    """The loss on a batch of the user's pairs, plus `weight` times the drift on any batches of general ones."""

    def __init__(self, objective: Objective, weight: float) -> None:
        super().__init__()
        self.objective, self.weight = objective, weight

    def forward(self, batches: tuple[Batch, Sequence[Anchor]]) -> Tensor:
        own, general = batches
        loss = self.objective(own)
        return loss + self.weight * drift(self.objective.model, general) if general else loss


@torch.no_grad()
def limit_drift(
    model: GujiTranslatorModel, start: Mapping[str, Tensor], batches: Sequence[Anchor], most_drift: float
) -> float:
    """Move the weights back towards `start` until the drift is at most `most_drift`.

    Return the share of their change that is kept.
    """
    trained = {name: model.get_parameter(name).clone() for name in start}

    def keep(share: float) -> None:
        mixed = {name: first.lerp(trained[name], share) for name, first in start.items()}
        model.load_state_dict(_as_stored(mixed, model.config.backbone == "bert"), strict=False)

    keep(1.0)
    if drift(model, batches) <= most_drift:
        return 1.0
    kept = 0.0
    for halving in range(1, _HALVINGS + 1):
        keep(share := kept + 0.5**halving)
        if drift(model, batches) <= most_drift:
            kept = share
    keep(kept)
    return kept


def _as_stored(weights: Mapping[str, Tensor], of_bert: bool) -> Mapping[str, Tensor]:
    """A change of the size of fine-tuning's is near one step of the rounding, so it is judged after rounding."""
    with TemporaryDirectory() as scratch:
        arrays = {name: weight.cpu().numpy() for name, weight in weights.items()}
        save_weights(arrays, Path(scratch), of_bert=of_bert, may_pack=False)
        return as_tensors(load_weights(Path(scratch) / WEIGHTS_FILE, ""))
