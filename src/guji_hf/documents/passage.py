"""What every writer takes: a paragraph with its translation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..core.results import Sentence
from ..core.text.units import Title
from .book import Paragraph, note_mark
from .headings import is_title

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


@dataclass(frozen=True)
class Pair:
    """A sentence as it is shown."""

    sentence: Sentence
    source: str  # with the mark of each note where the note stood
    notes: Sequence[int]  # their numbers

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
        """A heading on one line, as a table of contents has it."""
        return " ".join("".join(sentence.text for sentence in self.sentences).lstrip("# ").split())

    def _pairs(self) -> Iterator[Pair]:
        anchors = list(self.paragraph.anchors[::-1])
        for sentence in self.sentences:
            source, notes = list(sentence.source), []
            # A note comments on what precedes it.
            while anchors and anchors[-1][0] <= sentence.end:
                place, number = anchors.pop()
                source[max(0, place - sentence.start - 1)] += note_mark(number)
                notes.append(number)
            yield Pair(sentence, "".join(source), notes)


def to_translate(paragraph: Paragraph) -> str:
    if paragraph.kind == "byline" or (paragraph.kind == "heading" and is_title(paragraph.text)):
        return Title(paragraph.text)
    return "" if paragraph.kind == "verbatim" else paragraph.text
