"""How much of the machine's matrix rate the translator's training reaches: benchmarks/training.py RECIPE CORPUS

Launch it as you would scripts/train.py. Each process prints its own figures, measured while the others work.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from accelerate import Accelerator
from timing import seconds
from torch.utils.flop_counter import FlopCounterMode

from guji_hf.core.hf.modeling_translator import GujiTranslatorModel
from guji_hf.core.pipeline.components import SHARED
from guji_hf.core.text.vocabulary import PAD_ID
from guji_hf.corpus.prepare import load_corpus
from guji_hf.engines.model import open_model
from guji_hf.engines.pytorch import load_model
from guji_hf.training.loop import start_accelerator
from guji_hf.training.recipe import changed, load_recipe
from guji_hf.training.translator.batches import Epoch, TrainingPairs
from guji_hf.training.translator.fitting import fit_translator, objective
from guji_hf.training.translator.rows import rows_of

WARM_STEPS, TIMED_STEPS, COUNTED_BATCHES, SIDE = 15, 30, 20, 2048


def matrix_rate(accelerator: Accelerator) -> float:
    """Operations a second in products of large square matrices, at the precision of training."""
    dtype = torch.bfloat16 if accelerator.mixed_precision == "bf16" else torch.float32
    side = SIDE if accelerator.device.type == "cpu" else 8 * SIDE
    matrix = torch.randn(side, side, dtype=dtype, device=accelerator.device)
    accelerator.wait_for_everyone()
    return 2 * side**3 / seconds(lambda: (matrix @ matrix)[0, 0].item(), repeats=21)


def main(recipe_name: str, corpus: Path, run: Path) -> None:
    recipe, stored = load_recipe(recipe_name), open_model(None).translators[SHARED]
    settings, config = recipe.translator, load_model(stored).config
    config.update(settings.model.model_dump(exclude_defaults=True))
    accelerator, model = start_accelerator(recipe.precision, run), GujiTranslatorModel(config)
    rows = rows_of(load_corpus(corpus)["train"], SHARED)
    pairs = TrainingPairs(rows, stored.vocabulary, settings.mix, settings.batch_tokens, recipe.seed)

    batches, loss = [Epoch(pairs, 0)[number] for number in range(COUNTED_BATCHES)], objective(model, pairs, settings)
    with FlopCounterMode(display=False) as counter:  # the forward and backward passes, not the optimizers
        for batch in batches:
            loss(batch).backward()
    tokens = sum(int((batch.target != PAD_ID).sum()) for batch in batches)

    def train(steps: int) -> None:
        short = changed(recipe, {"translator": {"schedule": {"steps": steps}}}).translator
        fit_translator(f"steps-{steps}", model, pairs, [], short, {}, accelerator, run)

    train(WARM_STEPS)
    rate = TIMED_STEPS * settings.schedule.batches_per_step / seconds(lambda: train(TIMED_STEPS)) / COUNTED_BATCHES
    reached, peak = rate * counter.get_total_flops(), matrix_rate(accelerator)
    print(f"{rate * tokens:.0f} target tokens/s\t{reached / 1e9:.0f} of {peak / 1e9:.0f} GFLOPS\t{reached / peak:.0%}")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(sys.argv[1], Path(sys.argv[2]), Path(folder))
