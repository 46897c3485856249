"""How well genres are told apart."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from ..core.stages.routing import GENRES


def genre_scores(found: Sequence[int], true: Sequence[int]) -> dict[str, Any]:
    """Take indices into GENRES. Rates are in percent; the confusion matrix has a row for each true genre."""
    counts = Counter(zip(true, found, strict=True))
    confusion = [[counts[row, column] for column in range(len(GENRES))] for row in range(len(GENRES))]
    recall, f1 = {}, {}
    for number, (genre, row) in enumerate(zip(GENRES, confusion, strict=True)):
        if sum(row):
            recall[genre] = 100 * row[number] / sum(row)
            f1[genre] = 200 * row[number] / (sum(row) + sum(other[number] for other in confusion))
    return {"balanced_accuracy": fmean(recall.values()), "recall": recall, "f1": f1, "confusion": confusion}
