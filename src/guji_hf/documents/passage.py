"""What every writer takes: a paragraph with its translation."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter

from ..core.results import Sentence
from ..core.text.titles import stays_as_typed
from ..core.text.units import Title
from .book import Paragraph, note_mark

LOW_CONFIDENCE = "low-confidence"
DOUBTFUL_BELOW = 0.35
# Why a sentence is doubtful, in Chinese and in English.
REASONS = {
    "date": ("日期可能有误", "A date may be wrong"),
    "figure": ("数字可能有误", "A figure may be wrong"),
    "name": ("人名或地名可能有误", "A name may be wrong"),
    "title": ("书名可能有误", "A title may be wrong"),
    "dropped-clause": ("可能漏译", "A clause may be missing"),
    "repetition": ("可能有重复", "Something may be repeated"),
    "fragments": ("拆开翻译，可能不通顺", "Translated in parts"),
    "untranslated": ("部分未能翻译", "Partly untranslated"),
    LOW_CONFIDENCE: ("把握不大", "The model is unsure"),
}
# Where a translation comes from, likewise.
ORIGINS = {
    "model": ("机器翻译", "Machine translation"),
    "anthology": ("选本译文（模型撰写）", "Anthology (model-written)"),
    "memory": ("翻译记忆", "Your memory"),
    "as-typed": ("照录原文", "As typed"),
}


@dataclass(frozen=True)
class Pair:
    """A sentence as it is shown."""

    sentence: Sentence
    anchors: Sequence[tuple[int, int]] = ()  # the character that each of the edition's notes follows, and its number

    @property
    def notes(self) -> list[int]:
        return [number for _, number in self.anchors]

    @property
    def marks(self) -> dict[int, str]:
        """By the character that they follow."""
        return {place: "".join(note_mark(n) for _, n in own) for place, own in groupby(self.anchors, itemgetter(0))}

    @property
    def source(self) -> str:
        """With the mark of each note where the note stood."""
        if not (marks := self.marks):
            return self.sentence.source
        return "".join(character + marks.get(place, "") for place, character in enumerate(self.sentence.source))

    @property
    def text(self) -> str:
        """The translation, with the marks of its notes."""
        words = self.sentence.text.rstrip()
        return words + "".join(map(note_mark, self.notes)) + self.sentence.text[len(words) :]

    @property
    def doubts(self) -> list[str]:
        """Keys of REASONS."""
        return list(self.sentence.flags) or [LOW_CONFIDENCE] * (self.sentence.confidence < DOUBTFUL_BELOW)


@dataclass(frozen=True)
class Passage:
    paragraph: Paragraph
    sentences: Sequence[Sentence]

    @cached_property
    def pairs(self) -> list[Pair]:
        return list(self._pairs())

    @property
    def source(self) -> str:
        return "".join(pair.source for pair in self.pairs) or self.paragraph.text

    @property
    def text(self) -> str:
        return "".join(pair.text for pair in self.pairs) or self.paragraph.text

    @property
    def label(self) -> str:
        return label_of("".join(sentence.text for sentence in self.sentences))

    def ref(self, sentence: Sentence | None = None) -> str:
        """The edition's page or line on which a sentence begins, or else the paragraph."""
        start = sentence.start + len(sentence.source) - len(sentence.source.lstrip()) if sentence else 0
        begun = bisect_right(self.paragraph.refs, start, key=itemgetter(0))
        return self.paragraph.refs[begun - 1][1] if begun else ""

    def _pairs(self) -> Iterator[Pair]:
        anchors = list(self.paragraph.anchors[::-1])
        for sentence in self.sentences:
            own = []
            # A note comments on what precedes it.
            while anchors and anchors[-1][0] <= sentence.end:
                place, number = anchors.pop()
                own.append((max(0, place - sentence.start - 1), number))
            yield Pair(sentence, own)


def label_of(heading: str) -> str:
    """On one line, as a table of contents has it."""
    return " ".join(heading.lstrip("# ").split())


def to_translate(paragraph: Paragraph) -> str:
    if paragraph.kind == "byline" or (paragraph.kind == "heading" and stays_as_typed(paragraph.text)):
        return Title(paragraph.text)
    return "" if paragraph.kind == "verbatim" else paragraph.text


def memory_pairs(passages: Iterable[Passage]) -> Iterator[tuple[str, str]]:
    """Each translated sentence and its translation, once, so that one correction mends every place."""
    seen = set()
    for sentence in (sentence for passage in passages for sentence in passage.sentences):
        pair = sentence.source.strip(), sentence.text.strip()
        if sentence.origin != "as-typed" and all(pair) and pair not in seen:
            seen.add(pair)
            yield pair
