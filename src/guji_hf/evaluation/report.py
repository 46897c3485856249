"""Translate a test set and score it."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from datasets import Dataset

from ..core.errors import GujiError
from ..core.stages.routing import GENRES
from ..corpus.augment import in_traditional_script
from ..corpus.prepare import load_corpus
from ..corpus.runs import runs_of
from ..documents.table import read_rows
from ..translator import Translator
from .bleu import character_bleu, chrf
from .canon import outside_the_canon
from .faithfulness import invents_surname, loses_date
from .metrics import TranslationScores
from .pauses import pause_f1, without_pauses

_RUN_SENTENCES = 5
_CONFIDENCE_BANDS = 5


def read_test_set(pairs: Path | None, corpus: Path, split: str) -> Dataset:
    """A user's pairs, taken as one chapter, or else a split of the corpus without the anthology's pieces."""
    if pairs:
        rows = enumerate(read_rows(pairs), 1)
        return Dataset.from_list([row._asdict() | {"line": number, "book": "", "chapter": ""} for number, row in rows])
    if not len(test := load_corpus(corpus)[split]):
        raise GujiError(f"No chapter of {corpus} falls in the {split} split. Prepare a larger corpus.")
    return test.select(outside_the_canon(test["source"][:]), keep_in_memory=True)


def score(
    translator: Translator, test: Dataset, context: bool, robustness: bool, routing: bool = False
) -> dict[str, Any]:
    """Of the network alone. Rates are in percent."""
    translator = translator.with_options(memory=False)
    sources, references, genres = (test[column][:] for column in ("source", "target", "genre"))
    results = list(translator.translate_each(sources, context=context))
    outputs = [result.text for result in results]
    metric = TranslationScores()

    report: dict[str, Any] = {"genres": {}}
    groups = {genre: [n for n, own in enumerate(genres) if own == genre] for genre in sorted(set(genres) - {""})}
    for name, numbers in ({"all": list(range(len(sources)))} | groups).items():
        wanted = [references[n] for n in numbers]
        scores = metric.compute(predictions=[outputs[n] for n in numbers], references=wanted)
        report["signatures"] = scores.pop("signatures")
        report["genres"][name] = {
            "pairs": len(numbers),
            **scores,
            "copy_bleu": character_bleu([sources[n] for n in numbers], wanted),
            "dates_lost": _rate([loses_date(sources[n], outputs[n]) for n in numbers]),
            "surnames_invented": _rate([invents_surname(sources, n, outputs[n], references[n]) for n in numbers]),
            "flagged": _rate([bool(results[n].flags) for n in numbers]),
        }

    ranked = sorted(range(len(results)), key=lambda n: results[n].confidence)
    bands = (
        ranked[band * len(ranked) // _CONFIDENCE_BANDS : (band + 1) * len(ranked) // _CONFIDENCE_BANDS]
        for band in range(_CONFIDENCE_BANDS)
    )
    report["confidence"] = [
        {"up_to": results[band[-1]].confidence, "chrf": chrf([outputs[n] for n in band], [references[n] for n in band])}
        for band in bands
        if band
    ]
    if robustness:
        report["robustness"] = {
            name: character_bleu(
                [found.text for found in translator.translate_each(map(change, sources), context=context)], references
            )
            for name, change in (("traditional_bleu", in_traditional_script), ("unpunctuated_bleu", without_pauses))
        }
        runs = runs_of(test, _RUN_SENTENCES)
        marked = translator.punctuate("".join(without_pauses(run) + "\n" for run in runs))
        report["robustness"]["pause_f1"] = pause_f1(marked.split("\n"), runs)
    if routing:
        from .routing import classification, routing_bleu

        report["classification"] = classification(translator, test)
        report["routing"] = routing_bleu(translator, test, outputs, context)
    return report


def as_table(report: dict[str, Any]) -> str:
    rows = [["", *report["genres"]]]
    rows += [[key, *(_cell(genre[key]) for genre in report["genres"].values())] for key in report["genres"]["all"]]
    rows += [[key, _cell(value)] for key, value in report.get("robustness", {}).items()]
    rows += [[f"chrf, confidence to {band['up_to']:.2f}", _cell(band["chrf"])] for band in report["confidence"]]
    rows += [[f"bleu, routing {key}", _cell(value)] for key, value in report.get("routing", {}).items()]
    for name, scores in report.get("classification", {}).items():
        rows += [[name], ["  balanced accuracy", _cell(scores["balanced_accuracy"])]]
        rows += [[f"  {key}", "", *map(_cell, scores[key].values())] for key in ("recall", "f1")]
        found = zip(GENRES, zip(*scores["confusion"], strict=True), strict=True)
        rows += [[f"  called {genre}", "", *map(_cell, counts)] for genre, counts in found]
    table = [f"{label:<26}" + "".join(f"{cell:>16}" for cell in cells) for label, *cells in rows]
    return "\n".join([*table, "", *(f"{name}: {signature}" for name, signature in report["signatures"].items())])


def _rate(faults: Sequence[bool | None]) -> float | None:
    counted = [fault for fault in faults if fault is not None]
    return 100 * fmean(counted) if counted else None


def _cell(value: float | None) -> str:
    return "-" if value is None else str(value) if isinstance(value, int) else f"{value:.2f}"
