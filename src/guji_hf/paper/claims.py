"""A verdict on each of the paper's claims, from the paired difference between two rows."""

from collections.abc import Sequence
from typing import Any

from .rows import NOT_RUN, Result, Tables

_GAINS = (  # the claim, its table, the better row and the worse
    ("GCN and LSTM add 5 points of accuracy", "5", "BERT-GCN-LSTM", "BERT"),
    ("Entropy-SkipBERT adds 0.7 BLEU on historical text", "12", "T+E-historical", "T-historical"),
    ("Entropy-SkipBERT adds 0.4 BLEU on other text", "12", "T+E-non-historical", "T-non-historical"),
    ("Routing adds 2.1 BLEU", "12", "T+G-mix", "T-mix"),
    ("The whole system adds 2.7 BLEU", "12", "T+E+G-mix", "T-mix"),
)
_FUSIONS = (
    ("Concatenation is the best fusion on historical text", "7"),
    ("Concatenation is the best fusion on other text", "8"),
)


def claims(tables: Tables) -> list[dict[str, Any]]:
    found = []
    for claim, table, *names in _GAINS:
        better, worse = (next(row for row in tables[table] if row.variant == name) for name in names)
        found.append(judged(claim, round(better.paper - worse.paper, 1), better, [worse]))
    return found + [judged(claim, 0, tables[table][0], tables[table][1:]) for claim, table in _FUSIONS]


def judged(claim: str, gain: float, favourite: Result, rivals: Sequence[Result]) -> dict[str, Any]:
    """Whether `favourite` beats the best of its rivals, and by as much as `gain`."""
    rows = [favourite, *rivals]
    if any(row.ours is None for row in rows):
        return Result(claim, gain, {"compared": [row.variant for row in rows]}, None, {"verdict": NOT_RUN}).as_json()
    rival = max(rivals, key=lambda row: row.ours.value)
    difference = favourite.ours - rival.ours
    low, high = difference.interval
    if any(row.ours.value < row.details.get("copy", 0) for row in (favourite, rival)):
        verdict = "inconclusive"
    else:
        verdict = "does not hold" if high < gain else "holds" if low > 0 else "within noise"
    return Result(
        claim, gain, {"compared": [favourite.variant, rival.variant]}, difference, {"verdict": verdict}
    ).as_json()
