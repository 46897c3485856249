"""Train the punctuator: the translator's encoder, taught to name the mark after each character."""

import random
import re
from collections.abc import Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate.utils import set_seed
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from ..core.characters import HAN, PAUSES, han_only
from ..core.modeling_translator import IGNORED_LABEL, GujiTranslatorModel, SourceStack
from ..core.punctuation import LABELS, WINDOW, punctuate
from ..core.reading import Reading
from ..core.storage import check_replaceable
from ..core.vocabulary import PAD_ID, TAG_COUNT, Vocabulary
from ..corpus.prepare import corpus_fingerprint, load_corpus
from ..corpus.runs import passages, runs_of
from ..engines.folder import ModelFolder
from ..engines.pytorch import load_model, store_model
from ..engines.weights import WEIGHTS_FILE
from ..evaluation.pauses import pause_f1
from .batches import Batch, pad
from .loop import Task, start_accelerator, train
from .recipe import Recipe

_LETTER = re.compile(f"([{HAN}])[^{HAN}{PAUSES}]*([{PAUSES}]?)")
_RUN_SENTENCES = (1, 2, 3, 4, 5, 5, 6, 8)
_CUT_SHARE = 0.1  # windows that start inside a sentence, as those over a long text do


class Punctuator(nn.Module):
    def __init__(self, translator: GujiTranslatorModel) -> None:
        super().__init__()
        self.embedding = nn.Embedding.from_pretrained(translator.encoder.embedding.table().detach(), freeze=False)
        self.encoder = SourceStack(translator.config)
        self.encoder.load_state_dict(translator.encoder.state_dict(), strict=False)
        self.head = nn.Linear(translator.config.hidden_size, len(LABELS))

    def scores(self, source: Tensor) -> Tensor:
        return self.head(self.encoder.read(self.embedding(source), source != PAD_ID))[:, TAG_COUNT:-1]

    def forward(self, batch: Batch) -> Tensor:
        return functional.cross_entropy(self.scores(batch.source).flatten(0, 1).float(), batch.target.flatten())


class Windows(Sequence[Batch]):
    """One pass over the text, in runs of a few sentences grouped by length."""

    def __init__(
        self, text: Sequence[list[str]], vocabulary: Vocabulary, batch_characters: int, seed: int, epoch: int
    ) -> None:
        rng, runs = random.Random(f"{seed} {epoch}"), []
        for passage in text:
            start = 0
            while start < len(passage):
                end = start + rng.choice(_RUN_SENTENCES)
                run = "".join(passage[start:end])
                runs.append(run[rng.randrange(len(passage[start])) :] if rng.random() < _CUT_SHARE else run)
                start = end
        rng.shuffle(runs)
        measured = sorted(((min(WINDOW, len(han_only(run))), run) for run in runs), key=lambda pair: pair[0])
        self._groups: list[list[str]] = [[]]
        for length, run in measured:
            if length * len(self._groups[-1]) >= batch_characters:
                self._groups.append([])
            if length:
                self._groups[-1].append(run)
        rng.shuffle(self._groups)
        self._vocabulary = vocabulary

    def __len__(self) -> int:
        return len(self._groups)

    def __getitem__(self, index: Any) -> Any:
        # Another epoch is cut differently, and may have a few batches less than the first.
        runs = [_LETTER.findall(self._vocabulary.normalise(run))[:WINDOW] for run in self._groups[index % len(self)]]
        source = pad([self._vocabulary.encode_source("".join(letter for letter, _ in run), "auto", 0) for run in runs])
        return Batch(source, pad([[LABELS.index(mark) for _, mark in run] for run in runs], IGNORED_LABEL))


def train_punctuator(recipe: Recipe, corpus: Path, run: Path) -> None:
    settings, output = recipe.punctuator, run / "punctuator"
    check_replaceable(output, "punctuator")
    splits, folder = load_corpus(corpus), ModelFolder.open(run / "translator")
    set_seed(recipe.seed)
    translator = load_model(folder)
    model = Punctuator(translator)
    held_out = runs_of(splits["validation"], 5)
    held_out = random.Random(0).sample(held_out, min(len(held_out), settings.validation_runs))
    task = Task(
        "punctuator",
        model,
        partial(Windows, list(passages(splits["train"])), folder.vocabulary, settings.batch_characters, recipe.seed),
        partial(_validate, model, folder.vocabulary, held_out),
        settings={
            "corpus": corpus_fingerprint(corpus),
            "translator": sha256((folder.path / WEIGHTS_FILE).read_bytes()).hexdigest(),
            "seed": recipe.seed,
            "batch_characters": settings.batch_characters,
        },
        matrices=[module.weight for module in model.encoder.modules() if isinstance(module, nn.Linear)],
    )
    accelerator = start_accelerator(recipe.precision, run)
    scores = train(task, settings.schedule, accelerator, run)
    if accelerator.is_main_process:
        facts = {"validation": scores, "recipe": settings.model_dump()}
        store_model(output, "punctuator", model, translator.config, folder.vocabulary, facts)


@torch.no_grad()
def _validate(model: Punctuator, vocabulary: Vocabulary, runs: Sequence[str]) -> dict[str, float]:
    def chances(windows: Sequence[str]) -> list[NDArray[np.float32]]:
        sources = (
            pad([vocabulary.encode_source(window, "auto", 0)]).to(model.head.weight.device) for window in windows
        )
        return [model.scores(source)[0].float().softmax(dim=-1).cpu().numpy() for source in sources]

    references = ["".join(map("".join, _LETTER.findall(vocabulary.normalise(run)))) for run in runs]
    marked = punctuate([Reading(bare, range(len(bare)), {}) for bare in map(han_only, references)], chances)
    return {"pause_f1": round(pause_f1([reading.text for reading in marked], references), 2)}
