"""What the user wants in a written book."""

from dataclasses import dataclass, replace

from ...core.results import Sentence
from ..passage import Passage


@dataclass(frozen=True)
class Layout:
    title: str = ""
    language: str = "zh-Hans"
    by_line: bool = False
    bilingual: bool = False
    notes: bool = False
    pinyin: bool = False  # on every character; a handout has it on the hard ones anyway
    handout: bool = False
    blank: bool = False  # lines to write on in place of a handout's translation

    @property
    def is_annotated(self) -> bool:
        return self.notes or self.pinyin or self.handout

    @property
    def has_source(self) -> bool:
        return self.bilingual or self.is_annotated

    def worded(self, simplified: str, traditional: str) -> str:
        return traditional if self.language == "zh-Hant" else simplified

    def shown(self, passage: Passage) -> Passage:
        """With only those of its notes and readings that are wanted."""
        return Passage(passage.paragraph, list(map(self._shown, passage.sentences)))

    def _shown(self, sentence: Sentence) -> Sentence:
        if not (sentence.notes or sentence.pinyin):
            return sentence
        pinyin = sentence.pinyin if self.pinyin else ()
        if self.handout and not self.pinyin and sentence.pinyin:
            from .hard import is_hard

            readings = zip(sentence.source, sentence.pinyin, strict=True)
            pinyin = tuple(
                reading if reading and is_hard(character, reading) else "" for character, reading in readings
            )
        return replace(sentence, notes=sentence.notes if self.notes or self.handout else (), pinyin=pinyin)
