"""The dependency parse of a sentence, between its characters."""

from pathlib import Path
from typing import NamedTuple

from ..core.pipeline.splitter import Splitter
from ..core.stages.edges import Edge, character_edges, load_parser
from ..core.text.units import blocks_of


class Parse(NamedTuple):
    characters: list[str]  # as typed, without marks, and with □ for each protected span
    edges: list[Edge]  # between indices into `characters`


def parse(splitter: Splitter, parser: Path, source: str) -> Parse:
    units = splitter.split(list(blocks_of([source])))
    read, forms = ("".join(getattr(unit, side) for unit in units) for side in ("read", "forms"))
    shown = [place for place, character in enumerate(read) if character.isalpha() or ord(character) > 0xF0000]
    numbers = {place: number for number, place in enumerate(shown)}
    edges = [
        Edge(numbers[edge.dependent], numbers[edge.head], edge.relation)
        for edge in character_edges(load_parser(parser)(read))
        if edge.dependent in numbers and edge.head in numbers
    ]
    return Parse([forms[place] if forms[place].isalpha() else "□" for place in shown], edges)
