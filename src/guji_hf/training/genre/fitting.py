"""Fit a classifier to parsed sentences, and ask it about others. This needs no corpus and no parser."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from accelerate import Accelerator
from accelerate.utils import send_to_device
from torch import Tensor, nn
from torch.nn import functional

from ...core.hf.modeling_classifier import GujiClassifierModel
from ...evaluation.genres import genre_scores
from ..loop import Task, train
from .batches import Balanced, GenreBatch, Labelled, genre_batch
from .low_rank import add_changes

if TYPE_CHECKING:  # a GPU host may lack pydantic
    from ..recipe import ClassifierRecipe

_SCORING_SENTENCES = 128


class GenreLoss(nn.Module):
    """Naming the book as well tells the network far more about each sentence than its genre alone does."""

    def __init__(self, model: GujiClassifierModel, books: int, book_weight: float) -> None:
        super().__init__()
        self.model, self.book_weight = model, book_weight
        self.book_head = nn.Linear(model.head.in_features, books)

    def forward(self, batch: GenreBatch) -> Tensor:
        summary = self.model.summarise(batch.source, None, batch.heads)
        genre_loss = functional.cross_entropy(self.model.head(summary).float(), batch.genres)
        return genre_loss + self.book_weight * functional.cross_entropy(self.book_head(summary).float(), batch.books)


def fit_classifier(
    model: GujiClassifierModel,
    examples: Sequence[list[Labelled]],
    held_out: Sequence[Labelled],
    settings: "ClassifierRecipe",
    identity: dict[str, Any],
    accelerator: Accelerator,
    run: Path,
) -> dict[str, float]:
    """Train in place on the `examples` of each genre. A checkpoint in `run` resumes only under the same `identity`."""
    if settings.rank:
        add_changes(model, settings.rank)
    books = 1 + max(one.book for sentences in examples for one in sentences)
    hidden = [weight for name, weight in model.named_parameters() if name.startswith(("bert.encoder", "gcn", "lstm"))]
    task = Task(
        "classifier",
        GenreLoss(model, books, settings.book_weight),
        partial(Balanced, examples, model.vocabulary, settings.batch_sentences),
        partial(validate, model, held_out),
        identity,
        # A pretrained BERT is only nudged, which is AdamW's work.
        matrices=[weight for weight in hidden if weight.ndim == 2 and settings.layers and not settings.rank],
    )
    return train(task, settings.schedule, accelerator, run)


@torch.no_grad()
def network_logits(model: GujiClassifierModel, sentences: Sequence[Labelled], size: int = _SCORING_SENTENCES) -> Tensor:
    """[sentences, genres], on the CPU: what the network says without its n-grams, `size` sentences at a time."""
    order = torch.tensor([len(one.text) for one in sentences]).argsort()
    found = []
    for numbers in order.split(size):
        batch = send_to_device(genre_batch([sentences[n] for n in numbers.tolist()], model.vocabulary), model.device)
        found.append(model.head(model.summarise(batch.source, None, batch.heads)))
    return torch.cat(found).float().cpu()[order.argsort()]


def historical_chances(model: GujiClassifierModel, sentences: Sequence[Labelled]) -> Tensor:
    """For each parsed sentence, the probability that it is historical."""
    return model.with_ngrams(network_logits(model, sentences), [one.text for one in sentences]).softmax(dim=-1)[:, 0]


def validate(model: GujiClassifierModel, sentences: Sequence[Labelled]) -> dict[str, float]:
    """Balanced accuracy and, where there are n-grams, also that of the network alone."""

    def accuracy(logits: Tensor) -> float:
        scores = genre_scores(logits.argmax(dim=-1).tolist(), [one.genre for one in sentences])
        return float(round(scores["balanced_accuracy"], 2))

    alone = network_logits(model, sentences)
    found = {"balanced_accuracy": accuracy(model.with_ngrams(alone, [one.text for one in sentences]))}
    return found if model.ngrams is None else found | {"without_ngrams": accuracy(alone)}
