"""The start of the pipeline: normalise and protect, punctuate, and cut into sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..stages.punctuation import PauseModel, punctuate, write_marks
from ..text.reading import Reader, Reading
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
        marked = self._punctuated(blocks, readings)
        return [unit for pair in zip(blocks, marked, strict=True) for unit in units_of(*pair, self.longest_source)]

    def punctuate(self, text: str) -> str:
        """Return the text as typed, with pauses added."""
        written: list[str] = []
        for portion in portions(blocks_of([text])):
            typed = [block.typed for block in portion.blocks]
            readings = list(map(self.reader.read, typed))
            written += map(
                write_marks, typed, readings, self._punctuated(portion.blocks, readings, close_headings=True)
            )
        return "".join(written)

    def _punctuated(
        self, blocks: Sequence[Block], readings: Sequence[Reading], close_headings: bool = False
    ) -> list[Reading]:
        """A title gets no pauses."""
        prose = [reading for block, reading in zip(blocks, readings, strict=True) if not block.is_title]
        marked = iter(punctuate(prose, self.pause_model, close_headings))
        return [reading if block.is_title else next(marked) for block, reading in zip(blocks, readings, strict=True)]
