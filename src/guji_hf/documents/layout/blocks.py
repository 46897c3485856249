"""A book as one column of blocks, for the formats that do not set the two sides side by side."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from ..book import Paragraph
from ..passage import Passage, label_of
from .choices import Layout
from .spans import Gloss, Glosses, Span, trimmed

# A translation is "text" where it stands alone, and "under" where it follows its source.
Role = Literal["source", "text", "under", "glosses", "label", "blank", "aside"]

_PART_CHARACTERS = 1_000  # past this, notes and translation would be too far from their source
_HANDWRITTEN_CHARACTERS = 24  # on one line
_TITLES = ("heading", "byline")
_NO_PARAGRAPH = Paragraph("")


@dataclass(frozen=True)
class Block:
    role: Role
    spans: Sequence[Span] = ()
    paragraph: Paragraph = _NO_PARAGRAPH
    label: str = ""  # of a heading, as a table of contents has it
    glosses: Sequence[Gloss] = ()
    lines: int = 0  # to write on
    is_last: bool = False  # of those that belong together

    @cached_property
    def text(self) -> str:
        """In plain text."""
        lines = [*map(str, self.glosses), *["＿" * _HANDWRITTEN_CHARACTERS] * self.lines]
        return "".join(map(str, self.spans)) + "\n".join(lines)

    @property
    def level(self) -> int:
        """From 1 to 6 for a heading. The translation under a heading is not another."""
        return min(6, self.paragraph.level or 1) if self.paragraph.kind == "heading" and self.role != "under" else 0

    @property
    def marker(self) -> str:
        return "" if self.role == "under" else self.paragraph.marker


def blocks(passages: Iterable[Passage], layout: Layout) -> Iterator[Block]:
    passages = (passage for passage in passages if passage.paragraph.text.strip())
    if layout.handout:
        return _handout(passages, layout)
    return _bilingual(passages) if layout.has_source else map(_translation, passages)


def _bilingual(passages: Iterable[Passage]) -> Iterator[Block]:
    """Each paragraph, its translation and its notes. What needs no translation stands once."""
    glosses, in_table = Glosses(), False
    for passage in passages:
        is_row = passage.paragraph.kind == "row"
        if not (in_table and is_row):  # a table is not broken up by its notes
            yield from _together(_listed(glosses))
            glosses = Glosses()
        own, in_table = [_source(passage, glosses)], is_row
        if passage.text.rstrip() != passage.source.rstrip():
            own.append(replace(_translation(passage), role="under"))
        yield from _together(own if is_row else own + _listed(glosses))
    yield from _together(_listed(glosses))


def _handout(passages: Iterable[Passage], layout: Layout) -> Iterator[Block]:
    """Each piece as a textbook has it: the source, then the notes, then the translation."""
    if layout.blank:
        fields = layout.worded("姓名 班级 日期", "姓名 班級 日期").split()
        yield Block("aside", [Span("　".join(f"{name}：＿＿＿＿＿＿" for name in fields))], is_last=True)
    for part in _parts(passages):
        glosses = Glosses()
        yield from _together([_source(passage, glosses) for passage in part])
        if listed := _listed(glosses):
            yield from _together([Block("label", [Span(layout.worded("注释", "注釋"))]), *listed])
        if texts := [_translation(passage) for passage in part if _is_translated(passage)]:
            texts = _blank(texts) if layout.blank else [_untitled(text) for text in texts]
            yield from _together([Block("label", [Span(layout.worded("译文", "譯文"))]), *texts])
    credit = layout.worded("注音、注释与译文由模型生成，请核对。", "注音、注釋與譯文由模型生成，請核對。")
    yield Block("aside", [Span(credit)])


def _parts(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    """A heading starts a part, unless only headings stand before it."""
    part, size = list[Passage](), 0
    for passage in passages:
        kind = passage.paragraph.kind
        if (size and kind == "heading") or (size > _PART_CHARACTERS and kind != "note"):
            yield part
            part, size = [], 0
        part.append(passage)
        size += len(passage.paragraph.text) * (kind not in _TITLES)
    yield part


def _is_translated(passage: Passage) -> bool:
    return any(sentence.origin != "as-typed" for sentence in passage.sentences)


def _untitled(block: Block) -> Block:
    """A heading's translation among the others, where it would otherwise start a chapter."""
    return replace(block, paragraph=replace(block.paragraph, kind="prose")) if block.level else block


def _blank(texts: Sequence[Block]) -> list[Block]:
    return [Block("blank", lines=sum(1 + len(text.text) // _HANDWRITTEN_CHARACTERS for text in texts))]


def _source(passage: Passage, glosses: Glosses) -> Block:
    return _block("source", [span for pair in passage.pairs for span in glosses.source(pair)], passage)


def _translation(passage: Passage) -> Block:
    return _block("text", [Span(pair.text, doubts=pair.doubts) for pair in passage.pairs], passage)


def _block(role: Role, spans: Sequence[Span], passage: Passage) -> Block:
    paragraph, label = passage.paragraph, ""
    if paragraph.kind == "heading":
        label = passage.label if role == "text" else label_of(paragraph.text)
    leading, trailing = "# " * (paragraph.kind == "heading"), "\r\n" if paragraph.kind == "row" else None
    return Block(role, trimmed(spans or [Span(paragraph.text)], leading, trailing), paragraph, label)


def _listed(glosses: Glosses) -> list[Block]:
    return [Block("glosses", glosses=listed)] if (listed := glosses.listed()) else []


def _together(own: Sequence[Block]) -> list[Block]:
    return [*own[:-1], replace(own[-1], is_last=True)] if own else []
