"""Train a translator on a user's rows, while it is held to its own translations of general ones."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from torch import Tensor, nn

from ...core.hf.modeling_translator import GujiTranslatorModel
from ...core.stages.routing import GENRES
from ...core.text.vocabulary import Vocabulary
from ..loop import start_accelerator, train
from ..recipe import Schedule, changed, load_recipe
from .batches import Epoch, Row, TrainingPairs
from .drift import Anchor, AnchoredObjective, anchors, limit_drift
from .fitting import encoded_by_genre, objective
from .objective import Batch
from .task import translator_task

# In nats a target token, on general sentences that are not replayed. Lower it to lose less, and to learn less.
MOST_DRIFT = 0.03
_REPLAY_WEIGHT = 1.5
_BATCH_TOKENS = 600
_PASSES, _FEWEST_STEPS, _MOST_STEPS = 3, 30, 600
_RATES: dict[str, Any] = {"learning_rate": 2e-3, "matrix_learning_rate": 6e-4}
_BERT_RATES: dict[str, Any] = {"learning_rate": 2e-4, "pretrained_learning_rate": 4e-5}
_UNWATCHED_RATE_FACTOR = 2  # new words need larger steps than a limit on drift would leave standing


def adapt(
    model: GujiTranslatorModel,
    vocabulary: Vocabulary,
    fullness: int,
    rows: Sequence[Row],
    replayed: Sequence[Row],
    watched: Sequence[Row],
    steps: int | None,
    run: Path,
) -> float:
    """Train in place on `rows`, and return the share of the change in the weights that is kept.

    The model is pulled towards what it first made of the `replayed` rows, and at the end it is moved back until
    it is within MOST_DRIFT on the `watched` ones. Either may be empty, which leaves that part out;
    with none to watch, it also learns faster.
    """
    recipe = changed(
        load_recipe("default"), {"translator": {"fullness": fullness, "sampled_tokens": 0, "drop_worst_share": 0}}
    )
    settings, accelerator = recipe.translator, start_accelerator(recipe.precision, run)
    # Every pair is shown under every tag, so that the new wording holds whatever the router decides.
    tagged = [row._replace(genre=genre) for row in rows for genre in GENRES]
    mix = settings.mix.model_copy(update={"genre_tag_share": 0.8})
    pairs = TrainingPairs(tagged, vocabulary, mix, _BATCH_TOKENS, recipe.seed, fullness=fullness)
    steps = steps or min(_MOST_STEPS, max(_FEWEST_STEPS, _PASSES * len(pairs) // len(GENRES)))
    rates = _BERT_RATES if model.config.backbone == "bert" else _RATES
    if not watched:
        rates = {name: _UNWATCHED_RATE_FACTOR * rate for name, rate in rates.items()}
    schedule = Schedule(steps=steps, warmup_steps=steps // 20, decay_share=0.7, validate_every_steps=steps, **rates)

    start = _prepare(model.to(accelerator.device))
    replay, watch = (
        anchors(model, list(chain(*encoded_by_genre(own, vocabulary, settings).values()))) if own else []
        for own in (replayed, watched)
    )
    random.Random(recipe.seed).shuffle(replay)

    def epoch(number: int) -> list[tuple[Batch, list[Anchor]]]:
        batches = enumerate(Epoch(pairs, number), number * len(pairs))
        return [(batch, [replay[step % len(replay)]] if replay else []) for step, batch in batches]

    loss = objective(model, pairs, settings)
    task = translator_task("finetune", loss, partial(Epoch, pairs), validate=dict, settings={})
    train(replace(task, model=AnchoredObjective(loss, _REPLAY_WEIGHT), epoch=epoch), schedule, accelerator, run)
    return limit_drift(model.eval(), start, watch, MOST_DRIFT) if watch else 1.0


def _prepare(model: GujiTranslatorModel) -> dict[str, Tensor]:
    """Choose the weights to train, turn dropout off, and return a copy of those weights.

    A BERT backbone trains only what its decoder adds. That halves the time, and leaves all that the pause head reads
    as it is. A narrow one trains whole, for its decoder alone is too small to learn new words.
    """
    if model.config.backbone == "bert":
        model.requires_grad_(False)
        model.decoder.requires_grad_(True)
        model.output_bias.requires_grad_(True)
    for module in model.modules():
        if isinstance(module, nn.Dropout):
            module.p = 0.0  # its noise would count as drift
    return {name: weight.detach().clone() for name, weight in model.named_parameters() if weight.requires_grad}
