"""Train the two linear models of the name memory on the surnames that the corpus's translators supplied."""

import random
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from datasets import Dataset
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from ..core.errors import GujiError
from ..core.stages.name_memory import (
    FEATURE_SLOTS,
    SPREAD_SLOTS,
    Candidate,
    NameMemory,
    NameWeights,
    full_names,
    spread_slot,
)
from ..core.storage import atomic_folder, check_replaceable
from ..core.text.vocabulary import Vocabulary
from ..corpus.prepare import corpus_fingerprint, load_corpus
from ..corpus.runs import running_text
from ..engines.weights import save_weights
from .embeddings.train import load_embeddings
from .loop import Task, start_accelerator, train
from .recipe import Recipe

_SUPPLYING_SHARE = 0.05
_RARE_SPREAD = 7  # in fewer than 256 chapters


class Line(NamedTuple):
    source: str
    target: str
    supplied: set[tuple[str, ...]]  # the (surname, given name) that its translator completed


Chapter = list[Line]
Labelled = Iterable[tuple[Candidate, bool]]


class Logistic(nn.Module):
    def __init__(self, penalty: float) -> None:
        super().__init__()
        self.weights, self.penalty = nn.Parameter(torch.zeros(FEATURE_SLOTS)), penalty

    def forward(self, rows: Tensor) -> Tensor:
        """Each row is a label followed by feature slots."""
        scores = self.weights[rows[:, 1:]].sum(dim=1)
        return (
            functional.binary_cross_entropy_with_logits(scores, rows[:, 0].float())
            + self.penalty * self.weights.square().sum()
        )


def train_names(recipe: Recipe, corpus: Path, run: Path) -> None:
    settings, output = recipe.names, run / "names"
    check_replaceable(output, "names")
    vocabulary, _ = load_embeddings(run / "embeddings")
    chapters = list(_chapters(running_text(load_corpus(corpus)["train"]), vocabulary))
    random.Random(recipe.seed).shuffle(chapters)
    # The second model must see the first one's scores on people it has not met, as it will in use.
    half = max(1, round(len(chapters) * settings.chapter_share / 2))
    identity = {"corpus": corpus_fingerprint(corpus), "seed": recipe.seed, **settings.model_dump(exclude={"schedule"})}
    accelerator = start_accelerator(recipe.precision, run)

    def fit(name: str, examples: Labelled) -> Tensor:
        values, count = array("i"), 0
        for candidate, label in examples:
            values.extend((label, *candidate.features))
            count += 1
        if not count:
            raise GujiError(f"{corpus} has no given name that follows its full name. Prepare a larger corpus.")
        rows = torch.frombuffer(values, dtype=torch.int32).view(count, -1)
        rows = rows[torch.randperm(count, generator=torch.Generator().manual_seed(recipe.seed))]
        model, batches = Logistic(settings.penalty), rows.split(settings.batch_candidates)

        def validate() -> dict[str, float]:
            return {"loss": round(model(batches[0].to(accelerator.device)).item(), 4)}

        train(Task(name, model, lambda _: batches, validate, identity), settings.schedule, accelerator, run)
        return model.weights.detach().cpu()

    spread = _spread(chapters)
    people = fit("names-people", _people(chapters[:half], NameWeights((), (), spread.tolist())))
    uses = fit("names-uses", _uses(chapters[-half:], NameWeights(people.tolist(), (), spread.tolist())))
    if accelerator.is_main_process:
        with atomic_folder(output, "names", recipe=settings.model_dump()) as draft:
            # Folded into rows, since only matrices are stored as int8.
            save_weights(
                {"people": people.view(-1, 512).numpy(), "uses": uses.view(-1, 512).numpy(), "spread": spread}, draft
            )


def _chapters(pairs: Dataset, vocabulary: Vocabulary) -> Iterator[Chapter]:
    """A history whose translator hardly ever supplies a surname cannot tell us who is meant, and is left out."""
    columns = pairs.select_columns(["book", "chapter", "genre", "source", "target", "supplied_names"])[:]
    for (_, _, genre), group in groupby(zip(*columns.values(), strict=True), key=lambda row: row[:3]):
        chapter = [
            Line(vocabulary.normalise(source), target, {tuple(map(vocabulary.normalise, name)) for name in names})
            for *_, source, target, names in group
        ]
        if genre != "historical" or sum(bool(line.supplied) for line in chapter) > _SUPPLYING_SHARE * len(chapter):
            yield chapter


def _spread(chapters: Sequence[Chapter]) -> NDArray[Any]:
    counts = np.zeros(SPREAD_SLOTS)
    for chapter in chapters:
        codes = np.frombuffer("".join(line.source for line in chapter).encode("utf-32-le"), np.uint32).astype(np.int64)
        counts[spread_slot(codes, 0)] += 1  # once for a slot, however often it is indexed
        counts[spread_slot(codes[:-1], codes[1:])] += 1
    return np.log2(counts.clip(1)).astype(np.uint8)


def _people(chapters: Sequence[Chapter], weights: NameWeights) -> Labelled:
    for chapter in chapters:
        people = {name for line in chapter for name in line.supplied}
        for line in chapter:
            yield from ((name, (name.surname, name.given) in people) for name in full_names(line.source, weights))


def _uses(chapters: Sequence[Chapter], weights: NameWeights) -> Labelled:
    for chapter in chapters:
        memory, people = NameMemory(weights), {name for line in chapter for name in line.supplied}
        for line in chapter:
            for use in memory.advance(line.source):
                name = use.surname, use.given
                if weights.spread_of(use.given) > _RARE_SPREAD:
                    yield use, name in line.supplied
                # A rare given name is no word, whatever this one target made of it. Many lose or misprint it.
                elif name in people or use.given in line.target:
                    yield use, name in people
