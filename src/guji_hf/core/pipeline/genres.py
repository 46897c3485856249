"""The genre of each sentence of a portion, and of whole texts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean

from ..results import Classification
from ..stages.context import Context, Scope
from ..stages.routing import GenreModel, chance, evidence, likelier
from ..text.characters import HAN_CHARACTER
from ..text.units import Block, Unit, blocks_of
from .portions import portions
from .splitter import Splitter


@dataclass(frozen=True)
class GenreDetector:
    splitter: Splitter
    model: GenreModel

    def log_odds(self, units: list[Unit], ahead: list[Block], scope: Scope, context: Context) -> list[float]:
        """For each unit, the log-odds that it is historical, after its neighbours have voted."""
        voters = units if scope == "sentence" else units + self.splitter.split(ahead)
        return context.voted(voters, evidence(self.model, [unit.read for unit in voters]), len(units), scope)

    def classify(self, texts: Iterable[str], scope: Scope) -> Iterator[Classification | None]:
        """Yield the genre of each text, or None if it has no Chinese."""

        def scored() -> Iterator[tuple[Unit, float]]:
            context = Context()
            for portion in portions(blocks_of(texts)):
                units = self.splitter.split(portion.blocks)
                yield from zip(units, self.log_odds(units, portion.ahead, scope, context), strict=True)

        for _, group in groupby(scored(), key=lambda found: found[0].text_number):
            found = [(len(unit.read), odds) for unit, odds in group if HAN_CHARACTER.search(unit.read)]
            if not found:
                yield None
            elif scope == "sentence":  # there was no vote, so the evidence has yet to be added up
                yield Classification(*likelier(chance(sum(odds for _, odds in found))))
            else:
                lengths, log_odds = zip(*found, strict=True)
                yield Classification(*likelier(fmean(map(chance, log_odds), lengths)))
