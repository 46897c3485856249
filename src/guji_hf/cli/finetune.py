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
    steps: Annotated[int | None, Option(min=1, help="Default: three passes over the pairs, within limits.")] = None,
    specialise: Annotated[
        bool, Option("--specialise", help="Learn your wording fully, at a cost to all other text.")
    ] = False,
    model: options.Model = None,
    force: options.Force = False,
) -> None:
    """Adapt the translator to your own pairs, and print BLEU before and after: on a tenth of them, and in general."""
    with needs_extra("train"):
        from ..engines.model import open_model
        from ..jobs.inputs import model_folders
        from ..training.translator.finetune import finetune

    with protecting(pairs, *model_folders(open_model(model)), force=force):
        report = finetune(pairs, output, model, steps, specialise)
    print(f"Trained on {report['trained']} pairs; {report['held_out']} more were held out.")
    print(f"BLEU before\t{report['before']:.2f}\nBLEU after\t{report['after']:.2f}")
    print(f"General BLEU before\t{report['general_before']:.2f}\nGeneral BLEU after\t{report['general_after']:.2f}")
    if report["kept_share"] < 1:
        print(f"Kept {report['kept_share']:.0%} of the change, to protect other text. --specialise keeps all.")
    print(f"Use it with --model {output}" if report["after"] >= report["before"] else "The new model is no better.")
