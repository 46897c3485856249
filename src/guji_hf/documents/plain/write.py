"""Write plain text, alone or beside its source."""

from collections.abc import Iterable, Iterator

from ..layout.blocks import Block
from ..passage import Passage


def as_text(passages: Iterable[Passage]) -> Iterator[str]:
    return (passage.paragraph.marker + passage.text for passage in passages)


def as_bilingual(blocks: Iterable[Block]) -> Iterator[str]:
    """An empty line follows each paragraph with its translation and notes, and each part of a handout."""
    for block in blocks:
        yield f"{block.paragraph.marker}{block.text.rstrip()}\n" + "\n" * block.is_last
