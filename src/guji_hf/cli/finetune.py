"""`guji finetune`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..core.errors import needs_extra
from ..core.overwriting import protecting
from . import options


def finetune(
    pairs: Annotated[Path, Argument(help="CSV, TSV or JSONL: the Classical Chinese, then its translation.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder for the new model.")],
    steps: Annotated[int | None, Option(min=1, help="Default: four passes over the pairs, within limits.")] = None,
    model: options.Model = None,
    force: options.Force = False,
) -> None:
    """Adapt the translator to your own pairs, and print BLEU on a tenth of them before and after."""
    with needs_extra("train"):
        from ..engines.model import open_model
        from ..jobs.inputs import model_folders
        from ..training.translator.finetune import finetune

    with protecting(pairs, *model_folders(open_model(model)), force=force):
        report = finetune(pairs, output, model, steps)
    print(f"Trained on {report['trained']} pairs; {report['held_out']} more were held out.")
    print(f"BLEU before\t{report['before']:.2f}\nBLEU after\t{report['after']:.2f}")
    print(f"Use it with --model {output}" if report["after"] >= report["before"] else "The new model is no better.")
