"""Translate the notes in brackets, which the stages have put back as they were typed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from ..results import Sentence, Translation
from ..stages.modern import ModernStage
from ..text.apparatus import asides, masked
from ..text.characters import HAN_CHARACTER, PAUSES
from ..text.forms import ordinary

Numbered = tuple[int, Sentence]


@dataclass(frozen=True)
class Commentary:
    modern: ModernStage

    def translated(
        self, sentences: Sequence[Numbered], translate: Callable[[list[str]], Iterable[Translation]]
    ) -> list[Numbered]:
        """Each note is translated on its own. One in modern Chinese stays."""
        notes = [_notes(sentence) for _, sentence in sentences]
        distinct = list(dict.fromkeys(note[1:-1] for own in notes for note in own))
        classical = [note for note in distinct if self.modern.is_classical(note)]
        done = dict(zip(classical, translate(classical), strict=True))
        return [
            (number, _with_notes(sentence, own, done) if own else sentence)
            for (number, sentence), own in zip(sentences, notes, strict=True)
        ]


def _notes(sentence: Sentence) -> list[str]:
    """With their brackets. A sentence that stays as typed keeps its notes so too."""
    source = ordinary(sentence.source)
    found = [source[aside.start : aside.end].strip() for aside in asides(source) if aside.kind == "note"]
    return [] if found and sentence.origin == "as-typed" and HAN_CHARACTER.search(masked(source)) else found


def _with_notes(sentence: Sentence, notes: Iterable[str], done: Mapping[str, Translation]) -> Sentence:
    for note in dict.fromkeys(notes):
        if (result := done.get(note[1:-1])) and note in sentence.text:
            sentence = replace(
                sentence,
                text=sentence.text.replace(note, note[0] + _ending_as(note[1:-1], result.text) + note[-1]),
                confidence=min(sentence.confidence, result.confidence),
                flags=tuple(sorted({*sentence.flags, *result.flags})),
                origin=result.origin if sentence.origin == "as-typed" else sentence.origin,
            )
    return sentence


def _ending_as(note: str, translation: str) -> str:
    """A note that has no final stop gets none."""
    words = translation.rstrip()
    is_open = note.rstrip()[-1] not in PAUSES + ",.;:?!"
    return words.rstrip(PAUSES) + translation[len(words) :] if is_open else translation
