"""The start of the pipeline: normalise and protect, punctuate, and cut into sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..stages.punctuation import PauseModel, punctuate, write_marks
from ..text.reading import Reader
from ..text.units import Block, Unit, blocks_of, units_of
from .portions import portions


@dataclass(frozen=True)
class Splitter:
    reader: Reader
    pause_model: PauseModel
    longest_source: int

    def split(self, blocks: Sequence[Block]) -> list[Unit]:
        """Return the sentences of the blocks, as the models read them. Their typed forms rejoin to the blocks."""
        readings = [self.reader.read(block.typed) for block in blocks]
        prose = [reading for block, reading in zip(blocks, readings, strict=True) if not block.is_title]
        marked = iter(punctuate(prose, self.pause_model))
        return [
            unit
            for block, reading in zip(blocks, readings, strict=True)
            for unit in units_of(block, reading if block.is_title else next(marked), self.longest_source)
        ]

    def punctuate(self, text: str) -> str:
        """Return the text as typed, with pauses added."""
        written: list[str] = []
        for portion in portions(blocks_of([text])):
            typed = [block.typed for block in portion.blocks]
            readings = list(map(self.reader.read, typed))
            written += map(write_marks, typed, readings, punctuate(readings, self.pause_model, close_headings=True))
        return "".join(written)
