"""A large translator's greedy translations, for a small one to learn from. This needs only torch and transformers."""

from collections.abc import Iterator, Sequence

import torch

from ...core.decode.checks import Checker
from ...core.hf.modeling_translator import GujiTranslatorModel
from ...core.hf.torch_engine import TorchEngine
from ...core.text.vocabulary import Vocabulary
from .batches import Row

_BATCH_CHARACTERS = {"cpu": 2_000, "cuda": 300_000}


def translations(model: GujiTranslatorModel, vocabulary: Vocabulary, rows: Sequence[Row], fullness: int) -> list[str]:
    """One for each row's source. It is empty where the model did not come to an end."""
    engine, device, found = TorchEngine(model.eval()), model.device.type, [""] * len(rows)
    for numbers in _batches(rows, _BATCH_CHARACTERS[device]):
        own = (rows[number] for number in numbers)
        sources = [vocabulary.encode_source(vocabulary.normalise(row.source), row.tag, fullness) for row in own]
        with torch.autocast(device, torch.bfloat16, enabled=device == "cuda"):
            for number, ids in zip(numbers, engine.greedy(sources), strict=True):
                found[number] = vocabulary.decode(ids)
    return found


def with_targets(rows: Sequence[Row], targets: Sequence[str], vocabulary: Vocabulary, checker: Checker) -> list[Row]:
    """The rows with the teacher's targets, less those that break a rule: the pupil should not need a retry."""
    pairs = zip(rows, targets, strict=True)
    return [
        row._replace(target=target)
        for row, target in pairs
        if not checker.broken(vocabulary.normalise(row.source), target)
    ]


def _batches(rows: Sequence[Row], characters: int) -> Iterator[list[int]]:
    """The rows' numbers, the longest source first."""
    order, start = sorted(range(len(rows)), key=lambda number: -len(rows[number].source)), 0
    while start < len(order):
        end = start + 1 + characters // (len(rows[order[start]].source) + 8)
        yield order[start:end]
        start = end
