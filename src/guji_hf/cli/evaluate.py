"""`guji evaluate`"""

import json
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from ..core.errors import GujiError, needs_extra
from ..core.options import Options
from ..core.overwriting import protecting
from . import options


def evaluate(
    pairs: Annotated[Path | None, Argument(help="Your own pairs (CSV, TSV or JSONL), in place of the corpus.")] = None,
    corpus: options.Corpus = options.CORPUS,
    split: Annotated[Literal["test", "validation"], Option(help="The split of the corpus.")] = "test",
    robustness: Annotated[
        bool, Option("--robustness", help="Also score traditional and unpunctuated input, and the punctuator.")
    ] = False,
    routing: Annotated[
        bool, Option("--routing", help="Also score the classifier and the router, and BLEU without them.")
    ] = False,
    record: Annotated[bool, Option("--record", help="Keep the scores in the model's folder, for its card.")] = False,
    force: options.Force = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON in place of a table.")] = False,
    no_context: options.NoContext = False,
    beam: options.Beam = Options.beam,
    model: options.Model = None,
    engine: options.Engine = "ct2",
    device: options.DeviceOption = "auto",
) -> None:
    """Score a model for each genre: BLEU, chrF, dates lost and surnames invented."""
    from ..core.storage import add_json, check_addable
    from ..engines.model import RESULTS_FILE
    from ..translator import Translator

    if record and (pairs or no_context or beam != Options.beam):
        raise GujiError("--record is for a split of the corpus with default settings. Leave out the other options.")
    translator = Translator(model, engine=engine, device=device, beam=beam)
    results = translator.stored.path / RESULTS_FILE
    with protecting(corpus, force=force):
        if record:
            check_addable(results)
        with needs_extra("train"):
            from ..evaluation.report import as_table, read_test_set, score

        test = read_test_set(pairs, corpus, split)
        report = score(translator, test, context=not no_context, robustness=robustness, routing=routing)
        print(json.dumps(report, ensure_ascii=False, indent=1) if as_json else as_table(report))
        if record:
            add_json(results, {"split": split, **report})
