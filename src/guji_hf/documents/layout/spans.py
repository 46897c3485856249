"""A sentence as stretches of text, with pinyin over its characters and the numbers of its word notes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..passage import Pair

_CHARACTER = re.compile(".[\ufe00-\ufe0f\U000e0100-\U000e01ef]?", re.DOTALL)  # with the selector of its form


class Span(NamedTuple):
    text: str
    pinyin: str = ""
    is_number: bool = False  # that of a word note
    doubts: Sequence[str] = ()

    def __str__(self) -> str:
        return f"{self.text}({self.pinyin})" if self.pinyin else self.text


class Gloss(NamedTuple):
    """A word note as it is listed."""

    mark: str
    word: str
    meaning: str  # with the reading before it

    def __str__(self) -> str:
        return f"{self.mark} {self.word}{self.meaning}"


class Glosses:
    """Numbers the word notes of a stretch of text. One that comes again keeps its number."""

    def __init__(self) -> None:
        self._marks: dict[tuple[str, str], str] = {}
        self._unlisted: list[Gloss] = []

    def source(self, pair: Pair) -> list[Span]:
        sentence, marks = pair.sentence, pair.marks
        if not (sentence.notes or sentence.pinyin):
            return [Span(pair.source)]
        numbers = defaultdict[int, list[str]](list)
        for note in sorted(sentence.notes, key=lambda note: note.end):
            meaning = f"（{note.pinyin}）" * bool(note.pinyin) + f"：{note.gloss}"
            numbers[note.end - 1].append(self._mark("".join(note.word.split()), " ".join(meaning.split())))
        spans, plain = list[Span](), list[str]()
        for found in _CHARACTER.finditer(sentence.source):
            characters, places = found[0], range(*found.span())
            reading = sentence.pinyin[found.start()] if sentence.pinyin else ""
            own = [Span(characters, reading)] if reading else []
            own += [Span(mark, is_number=True) for place in places for mark in numbers.get(place, ())]
            plain.append("" if reading else characters)
            if own:
                spans += [Span("".join(plain)), *own]
                plain = []
            plain += [marks[place] for place in places if place in marks]
        return [span for span in [*spans, Span("".join(plain))] if span.text]

    def listed(self) -> list[Gloss]:
        """Those that have been numbered since the last call."""
        glosses, self._unlisted = self._unlisted, []
        return glosses

    def _mark(self, word: str, meaning: str) -> str:
        if (word, meaning) not in self._marks:
            self._marks[word, meaning] = f"[{len(self._marks) + 1}]"
            self._unlisted.append(Gloss(self._marks[word, meaning], word, meaning))
        return self._marks[word, meaning]


def trimmed(spans: Iterable[Span], leading: str | None = "", trailing: str | None = None) -> list[Span]:
    """Strip the whole, as `lstrip(leading)` and `rstrip(trailing)` would."""
    kept: list[Span] = []
    for span in spans:
        if text := span.text if kept else span.text.lstrip(leading):
            kept.append(span._replace(text=text))
    while kept and not kept[-1].text.rstrip(trailing):
        kept.pop()
    return [*kept[:-1], kept[-1]._replace(text=kept[-1].text.rstrip(trailing))] if kept else []
