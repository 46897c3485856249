"""The dependency parse of a sentence, between its characters."""

from pathlib import Path
from typing import NamedTuple

from ..core.pipeline.splitter import Splitter
from ..core.stages.edges import Edge, character_edges, load_parser
from ..core.text.units import blocks_of


class Parse(NamedTuple):
    characters: list[str]  # as typed, without marks, and with a protected span as one
    edges: list[Edge]  # between indices into `characters`


def parse(splitter: Splitter, parser: Path, source: str) -> Parse:
    units = splitter.split(list(blocks_of([source])))
    read = "".join(unit.read for unit in units)
    typed = [unit.spans.get(ord(form), form).strip() for unit in units for form in unit.forms]
    shown = [place for place, character in enumerate(read) if character.isalpha() or ord(character) > 0xF0000]
    numbers = {place: number for number, place in enumerate(shown)}
    edges = [
        Edge(numbers[edge.dependent], numbers[edge.head], edge.relation)
        for edge in character_edges(load_parser(parser)(read))
        if edge.dependent in numbers and edge.head in numbers
    ]
    return Parse([typed[place] for place in shown], edges)
