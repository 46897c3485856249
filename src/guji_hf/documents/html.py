"""One self-contained page: source and translation side by side, or a handout."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ..core.text.characters import HAN_CHARACTER
from .layout.blocks import blocks
from .layout.choices import Layout
from .layout.spans import Gloss, Glosses, Span, trimmed
from .passage import Pair, Passage
from .templating import TEMPLATES, filled


class Row(NamedTuple):
    pair: Pair
    source: Sequence[Span]
    glosses: Sequence[Gloss]
    ref: str
    names_origin: bool


class Rows:
    """A reference or an origin is named where it differs from that of the row before."""

    def __init__(self) -> None:
        self._ref, self._origin = "", ("model", "")

    def of(self, passage: Passage) -> Iterator[Row]:
        glosses, kind = Glosses(), passage.paragraph.kind
        for pair in (pair for pair in passage.pairs if pair.source.strip()):
            sentence, ref, origin = pair.sentence, passage.ref(pair.sentence), self._origin
            # That a title or foreign text is as typed goes without saying.
            if sentence.origin != "as-typed" or (kind == "prose" and HAN_CHARACTER.search(sentence.source)):
                origin = sentence.origin, sentence.work
            source = trimmed(trimmed(glosses.source(pair), None), "# " * (kind == "heading"))
            yield Row(pair, source, glosses.listed(), ref * (ref != self._ref), origin != self._origin)
            self._ref, self._origin = ref, origin


def as_html(passages: Iterable[Passage], layout: Layout) -> Iterator[str]:
    values = {"title": layout.title, "language": layout.language}
    if layout.handout:
        return filled("handout.html", blocks=blocks(passages, layout), **values)
    return filled("page.html", passages=passages, rows=Rows(), **values)


def as_fragment(passage: Passage, number: int, language: str, rows: Rows | None = None) -> str:
    """The rows of one passage, as the page has them, but without notes and pinyin. Share `rows` along one text."""
    macros: Any = TEMPLATES.get_template("passage.html").module
    return str(macros.passage(Layout().shown(passage), number, language, rows or Rows()))
