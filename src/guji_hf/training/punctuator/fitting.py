"""Fit a punctuator to passages. It needs no more than a bare GPU host has."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from torch import Tensor, nn
from torch.nn import functional

from ...core.errors import GujiError
from ...core.hf.configuration_translator import GujiTranslatorConfig
from ...core.hf.modeling_punctuator import Punctuator, head_chances
from ...core.hf.modeling_translator import IGNORED_LABEL, GujiTranslatorModel
from ...core.stages.pause_hints import HINT_LEVELS
from ...core.stages.punctuation import PauseModel, punctuate
from ...core.text.characters import han_only
from ...core.text.reading import Reading
from ...engines.folder import ModelFolder
from ...engines.pytorch import as_tensors, load_model, store_model
from ...evaluation.pauses import pause_f1
from ..loop import Task, train
from ..ngrams import ROW
from ..translator.pauses import LETTER
from .examples import Marked, PauseText, Windows

if TYPE_CHECKING:
    from ..recipe import PunctuatorRecipe


class PauseLoss(Punctuator):
    """Cross-entropy against the true marks, and for `share` of it against a teacher's probabilities."""

    def __init__(
        self, config: GujiTranslatorConfig, ngram_rows: int, teacher: GujiTranslatorModel | None, share: float
    ) -> None:
        super().__init__(config, (ngram_rows, ROW))
        # Its method alone, since a submodule would be trained and stored with this one.
        self._teacher_scores, self._share = teacher.pause_scores if teacher else None, share

    def forward(self, batch: Marked) -> Tensor:
        scores, marks = self.scores(batch.source, batch.hints).flatten(0, 1).float(), batch.marks.flatten()
        loss = functional.cross_entropy(scores, marks)
        if self._teacher_scores is None:
            return loss
        with torch.no_grad():
            chances = self._teacher_scores(batch.teacher_source).flatten(0, 1).float().softmax(dim=-1)
        real = marks != IGNORED_LABEL
        taught = (functional.cross_entropy(scores, chances, reduction="none") * real).sum() / real.sum()
        return (1 - self._share) * loss + self._share * taught


def fit_punctuator(
    start: ModelFolder,
    teacher: ModelFolder | None,
    passages: Sequence[Sequence[str]],
    held_out: Sequence[str],
    settings: "PunctuatorRecipe",
    accelerator: Accelerator,
    run: Path,
    origins: dict[str, Any],
) -> None:
    """Train `run / "punctuator"` on passages of sentences, and score it on the `held_out` runs.

    `start` is a punctuator or a narrow translator, and `teacher` a translator with a pause head.
    `origins` hold the `seed`, and whatever else a checkpoint must agree with.
    """
    if start.config.get("backbone") == "bert":
        raise GujiError(f"The translator in {start.path} is too large to make a punctuator of. Add --start bundled.")
    if teacher and not teacher.config.get("has_pause_head"):
        raise GujiError(f"The translator in {teacher.path} has no pause head. Name another teacher in the recipe.")
    config, vocabulary = GujiTranslatorConfig.from_dict(start.config), start.vocabulary
    config.encoder_layers, config.dropout = min(config.encoder_layers, settings.layers), 0.0
    config.has_pause_head = False
    set_seed(origins["seed"])
    weights = _first_weights(start)
    # A teacher adds nothing to what n-grams know, so a punctuator that goes on under one keeps its table.
    kept = weights.get("ngrams") if teacher else None
    rows = settings.ngram_rows if kept is None else len(kept)
    text = PauseText(passages, vocabulary, rows * ROW, origins["seed"], accelerator.device)
    weights["ngrams"] = torch.from_numpy(text.weights).view(-1, ROW) if kept is None else kept
    large = load_model(teacher).to(accelerator.device) if teacher else None
    model = PauseLoss(config, rows, large, settings.teacher_share)
    model.load_state_dict(weights, strict=False)

    references = ["".join(map("".join, LETTER.findall(vocabulary.normalise(one)))) for one in held_out]
    own = partial(model.to(accelerator.device).chances, vocabulary)
    facts: dict[str, Any] = {"recipe": settings.model_dump()}
    if teacher:
        origins = origins | {"teacher": teacher.fingerprint(), "teacher_share": settings.teacher_share}
        facts["start"] = _validate(own, references)
    task = Task(
        "punctuator",
        model,
        partial(Windows, text, (teacher or start).vocabulary, settings.batch_characters, origins["seed"]),
        partial(_validate, own, references),
        settings=origins | {"batch_characters": settings.batch_characters, "ngram_rows": rows},
        matrices=[module.weight for module in model.encoder.modules() if isinstance(module, nn.Linear)],
    )
    scores = train(task, settings.schedule, accelerator, run)
    if accelerator.is_main_process:
        if teacher and large:
            facts["teacher"] = _validate(partial(head_chances, large, teacher.vocabulary), references)
        store_model(run / "punctuator", "punctuator", model, config, vocabulary, {"validation": scores, **facts})


def _first_weights(start: ModelFolder) -> dict[str, Tensor]:
    if start.manifest["format"] == "punctuator":
        weights = dict(as_tensors(start.weights()))
    else:
        translator = load_model(start)
        weights = translator.state_dict() | {"embedding.weight": translator.encoder.embedding.table().detach()}
    if not weights.get("hints.weight", torch.zeros(1)).any():
        # The levels start out in order along one direction, at a fraction of a character's length.
        direction = functional.normalize(torch.randn(1, weights["embedding.weight"].shape[1]))
        weights["hints.weight"] = torch.linspace(-0.4, 0.4, HINT_LEVELS)[:, None] * direction
    return weights


def _validate(model: PauseModel, references: Sequence[str]) -> dict[str, float]:
    marked = punctuate([Reading(bare, range(len(bare)), {}) for bare in map(han_only, references)], model)
    return {"pause_f1": round(pause_f1([reading.text for reading in marked], references), 2)}
