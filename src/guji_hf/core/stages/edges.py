"""Dependency parses as edges between characters."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import explained, optional_module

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


def character_heads(doc: Any) -> list[int]:
    """The offset of each character's head. A root is its own."""
    heads = list(range(len(doc.text)))
    for edge in character_edges(doc):
        heads[edge.dependent] = edge.head
    return heads


@lru_cache(maxsize=2)
def load_parser(name: str | Path) -> Any:
    """Any spaCy pipeline, by its name or folder."""
    with explained(f"Cannot load the parser {name}", "Give a spaCy pipeline, or run `guji train parser`."):
        return optional_module("spacy").load(name, exclude=["tagger", "ner"])
