"""What one sentence of a document passes on to the next: names, and a belief about the genre."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from ..text.units import Unit
from .name_memory import NameMemory, Names, NameWeights
from .routing import beliefs, vote

# What counts as one document: all the texts together, each text, or each sentence.
Scope = Literal["document", "text", "sentence"]


@dataclass
class Context:
    """It is given the units of a job in order, a portion at a time."""

    names: Names = field(default_factory=Names)
    named_in: int = 0  # the document that the names are from
    belief: float = 0.0
    believed_in: int = 0

    def with_surnames(self, units: Sequence[Unit], scope: Scope, weights: NameWeights) -> list[str]:
        if scope == "sentence":
            return [unit.read for unit in units]
        prompts = []
        for document, members in groupby(units, key=lambda unit: _document(unit, scope)):
            if document != self.named_in:
                self.names, self.named_in = Names(), document
            for unit in members:
                if unit.is_title:  # a heading ends the passage
                    self.names = Names()
                prompts.append(unit.read if unit.is_title else NameMemory(weights, self.names).complete(unit.read))
        return prompts

    def voted(self, units: Sequence[Unit], log_odds: Sequence[float], count: int, scope: Scope) -> list[float]:
        """The log-odds of the first `count` units after the vote. The others only look ahead."""
        if scope == "sentence":
            return list(log_odds[:count])
        results: list[float] = []
        for document, members in groupby(zip(units, log_odds, strict=True), key=lambda pair: _document(pair[0], scope)):
            own, wanted = [odds for _, odds in members], count - len(results)
            if wanted <= 0:
                break
            before = beliefs(own, self.belief if document == self.believed_in else 0.0)
            self.belief, self.believed_in = before[min(wanted, len(own))], document
            results += vote(own, before)[:wanted]
        return results


def _document(unit: Unit, scope: Scope) -> int:
    return unit.text_number if scope == "text" else 0
