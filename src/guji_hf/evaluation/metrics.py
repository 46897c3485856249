"""BLEU and chrF for Chinese, as an `evaluate` metric that needs no network."""

import logging
from collections.abc import Sequence
from typing import Any

import datasets
import evaluate
import jieba
from sacrebleu.metrics import BLEU, CHRF

from .bleu import comparable


class TranslationScores(evaluate.Metric):
    """Character BLEU (the headline), chrF, and BLEU over jieba words."""

    def __init__(self) -> None:
        super().__init__(keep_in_memory=True)
        jieba.setLogLevel(logging.WARNING)

    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features(predictions=datasets.Value("string"), references=datasets.Value("string"))
        return evaluate.MetricInfo(description=self.__doc__ or "", citation="", features=features)

    def _compute(self, predictions: Sequence[str], references: Sequence[str]) -> dict[str, Any]:
        texts = comparable(predictions), comparable(references)
        words = tuple([" ".join(jieba.cut(text)) for text in side] for side in texts)
        scores: dict[str, Any] = {"signatures": {}}
        for name, metric, (outputs, wanted) in (
            ("bleu", BLEU(tokenize="zh"), texts),
            ("chrf", CHRF(), texts),
            ("word_bleu", BLEU(tokenize="none", force=True), words),
        ):
            scores[name] = metric.corpus_score(outputs, [wanted]).score
            scores["signatures"][name] = str(metric.get_signature())
        return scores
