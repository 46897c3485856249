"""How well pauses are placed."""

import re
from collections.abc import Sequence

from ..core.text.characters import PAUSES

_PAUSE = re.compile(f"[{PAUSES}]+")
_UNPUNCTUATED = re.compile(rf"[{PAUSES}\s]")


def without_pauses(text: str) -> str:
    """Spaces go too: in the corpus they stand for quotation marks, and would give pauses away."""
    return _UNPUNCTUATED.sub("", text)


def pause_f1(predictions: Sequence[str], references: Sequence[str]) -> float:
    """F1, in percent, of the places that have a pause of any kind. The mark at the end does not count."""
    found, wanted = (
        {(n, place) for n, text in enumerate(side) for place in _places(text)} for side in (predictions, references)
    )
    return 200 * len(found & wanted) / max(1, len(found) + len(wanted))


def _places(text: str) -> list[int]:
    places, count = [], 0
    for clause in filter(None, _PAUSE.split("".join(text.split()))):
        count += len(clause)
        places.append(count)
    return places[:-1]
