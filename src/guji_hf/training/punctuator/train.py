"""Train the punctuator: the translator's encoder, taught to name the mark after each character."""

import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch
from accelerate.utils import set_seed
from torch import Tensor, nn
from torch.nn import functional

from ...core.hf.configuration_translator import GujiTranslatorConfig
from ...core.hf.modeling_punctuator import Punctuator
from ...core.stages.pause_hints import HINT_LEVELS
from ...core.stages.punctuation import punctuate
from ...core.storage import check_replaceable
from ...core.text.characters import han_only
from ...core.text.reading import Reading
from ...core.text.vocabulary import Vocabulary
from ...corpus.prepare import corpus_fingerprint, load_corpus
from ...corpus.runs import passages, runs_of
from ...engines.folder import ModelFolder
from ...engines.model import open_model
from ...engines.pytorch import as_tensors, load_model, store_model
from ...evaluation.pauses import pause_f1
from ..loop import Task, start_accelerator, train
from ..ngrams import ROW
from ..recipe import Recipe
from .examples import LETTER, Marked, PauseText, Windows


class PauseLoss(Punctuator):
    def forward(self, batch: Marked) -> Tensor:
        scores = self.scores(batch.source, batch.hints)
        return functional.cross_entropy(scores.flatten(0, 1).float(), batch.marks.flatten())


def train_punctuator(recipe: Recipe, corpus: Path, run: Path, start: Path | None = None) -> None:
    """Go on from the punctuator in `start`, or begin with the encoder of the run's translator."""
    settings, output = recipe.punctuator, run / "punctuator"
    check_replaceable(output, "punctuator")
    splits = load_corpus(corpus)
    folder = (
        ModelFolder.open(start, "punctuator")
        if start
        else next(iter(open_model(run / "translator").translators.values()))
    )
    config = GujiTranslatorConfig.from_dict(folder.config)
    config.encoder_layers, config.dropout = min(config.encoder_layers, settings.layers), 0.0
    set_seed(recipe.seed)
    text = PauseText(list(passages(splits["train"])), folder.vocabulary, settings.ngram_rows * ROW, recipe.seed)
    model = PauseLoss(config, (settings.ngram_rows, ROW))
    if start:
        weights = dict(as_tensors(folder.weights()))
    else:
        translator = load_model(folder)
        weights = translator.state_dict() | {"embedding.weight": translator.encoder.embedding.table().detach()}
    if not weights.get("hints.weight", torch.zeros(1)).any():
        # The levels start out in order along one direction, at a fraction of a character's length.
        direction = functional.normalize(torch.randn(1, config.hidden_size))
        weights["hints.weight"] = torch.linspace(-0.4, 0.4, HINT_LEVELS)[:, None] * direction
    model.load_state_dict(weights | {"ngrams": torch.from_numpy(text.weights).view(-1, ROW)}, strict=False)

    held_out = runs_of(splits["validation"], 5)
    held_out = random.Random(0).sample(held_out, min(len(held_out), settings.validation_runs))
    task = Task(
        "punctuator",
        model,
        partial(Windows, text, settings.batch_characters, recipe.seed),
        partial(_validate, model, folder.vocabulary, held_out),
        settings={
            "corpus": corpus_fingerprint(corpus),
            "start" if start else "translator": folder.fingerprint(),
            "seed": recipe.seed,
            **settings.model_dump(include={"batch_characters", "ngram_rows"}),
        },
        matrices=[module.weight for module in model.encoder.modules() if isinstance(module, nn.Linear)],
    )
    accelerator = start_accelerator(recipe.precision, run)
    scores = train(task, settings.schedule, accelerator, run)
    if accelerator.is_main_process:
        facts = {"validation": scores, "recipe": settings.model_dump()}
        store_model(output, "punctuator", model, config, folder.vocabulary, facts)


def _validate(model: Punctuator, vocabulary: Vocabulary, runs: Sequence[str]) -> dict[str, float]:
    references = ["".join(map("".join, LETTER.findall(vocabulary.normalise(run)))) for run in runs]
    readings = [Reading(bare, range(len(bare)), {}) for bare in map(han_only, references)]
    marked = punctuate(readings, partial(model.chances, vocabulary))
    return {"pause_f1": round(pause_f1([reading.text for reading in marked], references), 2)}
