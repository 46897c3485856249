"""The stage for text that needs no translation."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..text.characters import HAN_CHARACTER
from .stage import Answer, Request


@dataclass(frozen=True)
class AsTypedStage:
    """Keeps titles, and sentences with no Chinese. They still change script and take the glossary."""

    traditional: bool

    def answer(self, request: Request) -> Iterator[Answer]:
        for unit in (piece.unit for piece in request.unanswered):
            if unit.is_title or not HAN_CHARACTER.search(unit.read):
                text = unit.restore(unit.read, self.traditional)
                yield Answer(unit.text_number, unit.start, unit.end, text, "as-typed")
