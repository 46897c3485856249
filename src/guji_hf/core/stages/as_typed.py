"""The stage for text that needs no translation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..text.characters import HAN_CHARACTER
from ..text.units import Unit
from .stage import Answer, Request

_KANA = re.compile("[ぁ-ゖァ-ヺｦ-ｯｱ-ﾝ]")
_LEAST_KANA = 0.1  # for each Han character; fewer are slips of OCR, such as ロ for 口


@dataclass(frozen=True)
class AsTypedStage:
    """Keeps titles, and sentences with no Chinese: they still change script and take the glossary. Keeps Japanese."""

    traditional: bool

    def answer(self, request: Request) -> Iterator[Answer]:
        for unit in (piece.unit for piece in request.unanswered):
            if is_japanese(unit):
                yield Answer(unit.text_number, unit.start, unit.end, unit.typed, "as-typed")
            elif unit.is_title or not HAN_CHARACTER.search(unit.read):
                text = unit.restore(unit.read, self.traditional)
                yield Answer(unit.text_number, unit.start, unit.end, text, "as-typed")


def is_japanese(unit: Unit) -> bool:
    """Kana in the apparatus do not count."""
    kana = _KANA.findall("".join(unit.spans.values()))
    is_stray = len(kana) == 1 and kana[0] > "ゖ"
    return bool(kana) and not is_stray and len(kana) >= _LEAST_KANA * len(HAN_CHARACTER.findall(unit.read))
