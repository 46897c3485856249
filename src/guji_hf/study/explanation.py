"""A translated sentence, word by word: senses, readings and notes, at offsets into the source as typed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ..core.pipeline.text_pipeline import TextPipeline
from ..core.results import Note, Sentence
from ..core.text.characters import HAN_CHARACTER
from ..core.text.script import to_traditional
from .dictionary import Sense
from .evidence import Evidence
from .hardness import hard_words
from .main_text import main_text, vocabulary_of
from .syllables import classical_syllables, modern_syllables, usual_reading
from .words import Match, matches

_SURE_LEAD = 0.9  # of the likeliest sense's score over the next


@dataclass(frozen=True)
class Meaning:
    pinyin: str
    gloss: str


@dataclass(frozen=True)
class ExplainedWord:
    start: int  # offsets into the sentence's source
    end: int
    word: str
    pinyin: str  # its reading here, a syllable for each character
    gloss: str  # its sense here; empty for a name, and for a character that the dictionary lacks
    sure: bool  # if not, the first of `others` is nearly as likely
    others: tuple[Meaning, ...]  # its other senses, the likeliest first


class Explanation:
    """The sentence's own notes, which are the anthology's, win over the dictionary."""

    def __init__(self, pipeline: TextPipeline, sentence: Sentence, traditional: bool) -> None:
        self._sentence, self._traditional = sentence, traditional
        self._standard = vocabulary_of(pipeline).normalise(sentence.source)
        self._classical = sentence.origin != "as-typed"
        text, self._offsets = main_text(pipeline, sentence.source, add_pauses=self._classical)
        self._evidence = Evidence(text, main_text(pipeline, sentence.text).text if self._classical else "")
        self._matches = matches(self._evidence, pipeline.network.name_weights)

    @cached_property
    def pinyin(self) -> tuple[str, ...]:
        """One entry for each character of the source. Apparatus and modern text are read as they are today."""
        source = self._sentence.source
        found = [
            (syllable or usual_reading(typed)) if HAN_CHARACTER.match(standard) else ""
            for typed, standard, syllable in zip(source, self._standard, modern_syllables(self._standard), strict=True)
        ]
        syllables = classical_syllables(self._evidence.source, self._matches)
        for match in self._matches:
            if self._classical or match.end - match.start > 1:
                for place in range(match.start, match.end):
                    found[self._offsets[place]] = syllables[place] or usual_reading(source[self._offsets[place]])
        for note in self._sentence.notes:
            offsets = [at for at in range(note.start, note.end) if HAN_CHARACTER.match(self._standard, at)]
            if len(offsets) == len(given := note.pinyin.split()):
                for offset, syllable in zip(offsets, given, strict=True):
                    found[offset] = syllable
        return tuple(found)

    def notes(self) -> tuple[Note, ...]:
        if not self._classical:
            return ()
        given = [replace(note, pinyin=self._pinyin_of(note.start, note.end)) for note in self._glossed]
        taken = [self._places(note) for note in given]
        own = map(self._explained, hard_words(self._evidence, self._matches, taken))
        return tuple(sorted([*given, *map(_note, own)], key=lambda note: (note.start, note.end)))

    def words(self) -> list[ExplainedWord]:
        return sorted(self._words(), key=lambda word: word.start) if self._classical else []

    def _words(self) -> Iterator[ExplainedWord]:
        free = {place for match in self._matches for place in range(match.start, match.end)}
        for note in self._glossed:
            if (places := self._places(note)) and free.issuperset(places):
                free.difference_update(places)
                senses = (
                    one.sense for match in self._matches if range(*match[:2]) == places for one in match.candidates
                )
                pinyin, others = self._pinyin_of(note.start, note.end), tuple(map(self._meaning, senses))
                yield ExplainedWord(note.start, note.end, note.word, pinyin, note.gloss, True, others)
        for match in self._matches:
            if free.issuperset(range(match.start, match.end)):
                yield self._explained(match)

    @property
    def _glossed(self) -> list[Note]:
        return [note for note in self._sentence.notes if note.gloss]

    def _explained(self, match: Match) -> ExplainedWord:
        start, end = self._offsets[match.start], self._offsets[match.end - 1] + 1
        pinyin = " ".join(self.pinyin[offset] for offset in self._offsets[match.start : match.end]).strip()
        meanings = [self._meaning(one.sense) for one in match.candidates]
        gloss = meanings.pop(0).gloss if meanings and not match.in_name else ""
        sure = not (gloss and meanings) or match.candidates[0].score - match.candidates[1].score >= _SURE_LEAD
        return ExplainedWord(start, end, self._sentence.source[start:end], pinyin, gloss, sure, tuple(meanings))

    def _meaning(self, sense: Sense) -> Meaning:
        return Meaning(sense.pinyin, to_traditional(sense.gloss, "", "") if self._traditional else sense.gloss)

    def _pinyin_of(self, start: int, end: int) -> str:
        return " ".join(filter(None, self.pinyin[start:end]))

    def _places(self, note: Note) -> range:
        """Where a note's word is in the main text."""
        text = self._evidence.source
        own = [
            place
            for place, offset in enumerate(self._offsets)
            if note.start <= offset < note.end and HAN_CHARACTER.match(text, place)
        ]
        return range(own[0], own[-1] + 1) if own else range(0)


def _note(word: ExplainedWord) -> Note:
    gloss = word.gloss
    if not word.sure:
        other = word.others[0]
        gloss += "。也可能是：" + (other.gloss if other.pinyin == word.pinyin else f"（{other.pinyin}）{other.gloss}")
    return Note(word.start, word.end, word.word, word.pinyin, gloss)
