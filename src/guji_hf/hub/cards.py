"""Fill the templates in hub_cards/ from what was measured."""

import json
from typing import Any

from huggingface_hub import DatasetCard, DatasetCardData, EvalResult, ModelCard, ModelCardData

from ..engines.model import RESULTS_FILE, StoredModel
from .assets import CARDS

_LANGUAGES = ["lzh", "zh"]
_TAGS = ["classical-chinese", "guji-hf"]
_TEST_SET = {"dataset_type": "classical-modern", "dataset_name": "Classical-Modern, split by chapter"}
_METRICS = {"bleu": "BLEU over characters", "chrf": "chrF"}


def model_card(stored: StoredModel, config: Any, repo_id: str) -> str:
    """A model that `guji evaluate --record` has not scored gets a card that says so."""
    file = stored.path / RESULTS_FILE
    results = json.loads(file.read_bytes()) if file.is_file() else {}
    translator = next(iter(config.translators.values()))
    finetuned = next(iter(config.habits.values()))["finetuned"]
    berts = {"translator": translator["bert_name"], "classifier": config.classifier.bert_name}
    measured = [
        EvalResult("translation", **_TEST_SET, **_metric(key, name, scores[key], genre, results))
        for genre, scores in results.get("genres", {}).items()
        for key, name in _METRICS.items()
    ]
    measured += [
        EvalResult(
            "text-classification",
            **_TEST_SET,
            **_metric("accuracy", f"Balanced accuracy: {name}", scores["balanced_accuracy"], "all", results),
        )
        for name, scores in results.get("classification", {}).items()
    ]
    if finetuned:
        own = {"dataset_type": "private", "dataset_name": "Held-out pairs of the fine-tuning set"}
        measured.append(EvalResult("translation", **own, metric_type="bleu", metric_value=finetuned["after"]))
    data = ModelCardData(
        model_name=repo_id.rpartition("/")[2] if "/" in repo_id else "guji-hf",
        language=_LANGUAGES,
        license=["apache-2.0", "cc-by-sa-4.0"],
        library_name="transformers",
        pipeline_tag="translation",
        tags=_TAGS,
        base_model=sorted({name for name in berts.values() if "/" in name}) or None,
        metrics=list(_METRICS),
        eval_results=measured or None,
    )
    facts = {"results": results, "finetuned": finetuned, "berts": berts, "translator": translator, "config": config}
    return str(ModelCard.from_template(data, str(CARDS / "model.md"), repo_id=repo_id, **facts))


def dataset_card(manifest: dict[str, Any], sizes: dict[str, int], repo_id: str) -> str:
    data = DatasetCardData(
        language=_LANGUAGES,
        license="other",
        license_name="mit-and-unstated",  # the card's text gives each source with its own
        license_link="README.md",
        task_categories=["translation", "text-classification"],
        tags=_TAGS,
        pretty_name="Classical and modern Chinese, prepared by guji-hf",
        configs=[
            {"config_name": "default", "data_files": [{"split": split, "path": f"{split}.parquet"} for split in sizes]}
        ],
    )
    return str(DatasetCard.from_template(data, str(CARDS / "dataset.md"), repo_id=repo_id, sizes=sizes, **manifest))


def _metric(kind: str, name: str, value: float, genre: str, results: dict[str, Any]) -> dict[str, Any]:
    return {
        "metric_type": kind,
        "metric_name": name,
        "metric_value": round(value, 1),
        "dataset_config": genre,
        "dataset_split": results["split"],
    }
