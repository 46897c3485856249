"""Dependency parses as edges between characters."""

from collections.abc import Iterable
from typing import Any, NamedTuple

INSIDE_WORD = "inword"  # joins a word's later characters to its first


class Edge(NamedTuple):
    dependent: int  # offsets into the text
    head: int
    relation: str


def character_edges(doc: Iterable[Any]) -> list[Edge]:
    """The edges of a spaCy `Doc` from any pipeline. A word is represented by its first character."""
    edges = []
    for token in doc:
        if token.head.i != token.i:
            edges.append(Edge(token.idx, token.head.idx, token.dep_))
        edges += [Edge(token.idx + step, token.idx, INSIDE_WORD) for step in range(1, len(token))]
    return edges
