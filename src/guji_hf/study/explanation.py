"""A translated sentence, word by word: senses, readings and notes, at offsets into the source as typed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ..core.pipeline.text_pipeline import TextPipeline
from ..core.results import Note, Sentence
from ..core.text.characters import HAN_CHARACTER
from ..core.text.forms import ordinary
from ..core.text.script import to_traditional
from .dictionary import Sense, dictionary
from .evidence import Evidence
from .hardness import hard_words
from .main_text import main_text, vocabulary_of
from .syllables import modern_readings, printed_readings, usual_reading
from .words import Match, matches

_SURE_LEAD = 1.0  # of the likeliest sense's score over the next: more than it has by being listed first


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
        self._standard = vocabulary_of(pipeline).normalise(ordinary(sentence.source))
        self._classical = sentence.origin != "as-typed"
        text, self._offsets = main_text(pipeline, sentence.source, add_pauses=self._classical)
        self._letters = [letter.start() for letter in HAN_CHARACTER.finditer(text)]
        translation = main_text(pipeline, sentence.text).text if self._classical else ""
        self._evidence = Evidence(text, translation, self._known_readings())
        self._weights = pipeline.network.name_weights
        cuts = {cut for note in self._glossed if (own := self._places(note)) for cut in (own[0], own[-1] + 1)}
        self._matches = matches(self._evidence, self._weights, cuts)

    @cached_property
    def pinyin(self) -> tuple[str, ...]:
        """One entry for each character of the source. Apparatus and modern text are read as they are today."""
        source = self._sentence.source
        found = [
            (syllable or usual_reading(typed)) if HAN_CHARACTER.match(standard) else ""
            for typed, standard, syllable in zip(source, self._standard, modern_readings(self._standard), strict=True)
        ]
        for match in filter(self._is_classical, self._matches):
            for place, syllable in zip(match.places, match.syllables, strict=True):
                found[self._offsets[place]] = syllable or found[self._offsets[place]]
        for place, syllable in self._evidence.readings.items():
            found[self._offsets[place]] = syllable
        return tuple(found)

    def notes(self) -> tuple[Note, ...]:
        if not self._classical:
            return ()
        given = [replace(note, pinyin=self._pinyin_of(self._places(note))) for note in self._glossed]
        taken = [self._places(note) for note in given]
        own = map(self._explained, hard_words(self._evidence, self._matches, taken, self._weights))
        return tuple(sorted([*given, *map(_note, own)], key=lambda note: (note.start, note.end)))

    def words(self) -> list[ExplainedWord]:
        return sorted(self._words(), key=lambda word: word.start) if self._classical else []

    def _known_readings(self) -> dict[int, str]:
        """By place in the main text: the anthology's, and those that the edition prints."""
        known: dict[int, str] = {}
        for note in self._sentence.notes:
            if len(places := self._places(note)) == len(syllables := note.pinyin.split()):
                known.update(zip(places, syllables, strict=True))
        printed = printed_readings(self._sentence.source, self._standard)
        return known | {place: printed[at] for place in self._letters if (at := self._offsets[place]) in printed}

    def _is_classical(self, match: Match) -> bool:
        """Even a title or modern text may have a classical name or phrase in it, such as 大宛 or 将进酒."""
        is_phrase = len(match.places) > 1 or any(one.cue > 2 for one in match.candidates[:1])
        return self._classical or (is_phrase and match.start not in self._evidence.phrases)

    def _words(self) -> Iterator[ExplainedWord]:
        free = set(self._letters)
        for note in self._glossed:
            if (places := self._places(note)) and free.issuperset(places):
                free.difference_update(places)
                senses = (one for match in self._matches if [*match.places] == places for one in self._senses(match))
                pinyin, others = self._pinyin_of(places), tuple(map(self._meaning, senses))
                yield ExplainedWord(note.start, note.end, note.word, pinyin, note.gloss, True, others)
        for match in self._matches:
            if free.issuperset(match.places):
                yield self._explained(match)

    @property
    def _glossed(self) -> list[Note]:
        return [note for note in self._sentence.notes if note.gloss]

    def _explained(self, match: Match) -> ExplainedWord:
        start, end = self._offsets[match.start], self._offsets[match.end - 1] + 1
        pinyin = self._pinyin_of(match.places)
        meanings = list(map(self._meaning, self._senses(match)))
        gloss = meanings.pop(0).gloss if match.candidates and not match.in_name else ""
        scores = [one.score for one in match.candidates]
        sure = not (gloss and scores[1:]) or scores[0] - scores[1] >= _SURE_LEAD
        return ExplainedWord(start, end, self._sentence.source[start:end], pinyin, gloss, sure, tuple(meanings))

    def _senses(self, match: Match) -> list[Sense]:
        """The likeliest first, and last those that a known reading rules out."""
        ranked, word = [one.sense for one in match.candidates], self._evidence.source[match.start : match.end]
        return ranked + [sense for sense in dictionary().get(word, ()) if sense not in ranked]

    def _meaning(self, sense: Sense) -> Meaning:
        return Meaning(sense.pinyin, to_traditional(sense.gloss, "", "") if self._traditional else sense.gloss)

    def _pinyin_of(self, places: Iterable[int]) -> str:
        return " ".join(filter(None, (self.pinyin[self._offsets[place]] for place in places)))

    def _places(self, note: Note) -> list[int]:
        """Where the characters of a note's word are in the main text."""
        return [place for place in self._letters if note.start <= self._offsets[place] < note.end]


def _note(word: ExplainedWord) -> Note:
    gloss = word.gloss
    if not word.sure:
        other = word.others[0]
        gloss += "。也可能是：" + (other.gloss if other.pinyin == word.pinyin else f"（{other.pinyin}）{other.gloss}")
    return Note(word.start, word.end, word.word, word.pinyin, gloss)
