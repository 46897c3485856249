"""Write plain text, alone or beside its source."""

from collections.abc import Iterable, Iterator

from ..passage import Passage


def as_text(passages: Iterable[Passage]) -> Iterator[str]:
    return (passage.paragraph.marker + passage.text for passage in passages)


def as_bilingual(passages: Iterable[Passage]) -> Iterator[str]:
    """Each paragraph, its translation and an empty line. What needs no translation stands once."""
    for passage in passages:
        sides = dict.fromkeys(side.rstrip() for side in (passage.source, passage.text))
        if any(sides):
            yield "".join(f"{passage.paragraph.marker}{side}\n" for side in sides) + "\n"
