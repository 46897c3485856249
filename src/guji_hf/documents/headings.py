"""Mark headings and bylines, where a file does not."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import tee

from ..core.text.titles import could_be_heading, is_byline, is_numbered, is_title, names_a_work, roles
from ..core.text.units import Title
from .book import Kind, Paragraph

__all__ = ["could_be_heading", "is_byline", "is_numbered", "is_title", "level_of", "names_a_work", "with_headings"]


def level_of(heading: str) -> int:
    return 1 if "卷" in heading else 2


def with_headings(paragraphs: Iterable[Paragraph]) -> Iterator[Paragraph]:
    """Each paragraph is judged as a line of pasted text is. Only prose changes its kind."""
    own, lines = tee(paragraphs)
    for paragraph, role in zip(own, roles(line.text for line in lines), strict=True):
        if role == "prose" or paragraph.kind != "prose":
            yield paragraph
        else:
            text = Title(paragraph.text) if role == "title" else paragraph.text
            kind: Kind = "byline" if role == "byline" else "heading"
            yield replace(paragraph, text=text, kind=kind, level=level_of(text))
