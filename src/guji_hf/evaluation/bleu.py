"""BLEU and chrF over characters."""

import re
from collections.abc import Sequence

from sacrebleu.metrics import BLEU, CHRF

# The corpus has spaces where its quotation marks stood, so neither can count.
_IGNORED = re.compile(r"[\s“”‘’「」『』\"'＂＇]")


def comparable(texts: Sequence[str]) -> list[str]:
    return [_IGNORED.sub("", text) for text in texts]


def character_bleu(predictions: Sequence[str], references: Sequence[str]) -> float:
    return float(BLEU(tokenize="zh").corpus_score(comparable(predictions), [comparable(references)]).score)


def chrf(predictions: Sequence[str], references: Sequence[str]) -> float:
    return float(CHRF().corpus_score(comparable(predictions), [comparable(references)]).score)
