"""Bare runs of sentences and their marks, from which an encoder learns to punctuate."""

import random
import re
from collections.abc import Iterator, Sequence

from ...core.stages.punctuation import LABELS, WINDOW
from ...core.text.characters import HAN, PAUSES
from ...core.text.vocabulary import Vocabulary

LETTER = re.compile(f"([{HAN}])[^{HAN}{PAUSES}]*([{PAUSES}]?)")
RUN_SENTENCES = (1, 2, 3, 4, 5, 5, 6, 8)
_CUT_SHARE = 0.1  # windows that start inside a sentence, as those over a long text do


def run_of(sentences: Sequence[str], rng: random.Random) -> str:
    return "".join(sentences)[rng.randrange(len(sentences[0])) if rng.random() < _CUT_SHARE else 0 :]


def bare_and_marks(run: str, vocabulary: Vocabulary) -> tuple[str, list[int]]:
    """The characters of the first window, and the label of the mark after each."""
    letters = LETTER.findall(vocabulary.normalise(run))[:WINDOW]
    return "".join(letter for letter, _ in letters), [LABELS.index(mark) for _, mark in letters]


def marked_windows(
    sentences: Sequence[str], characters: int, vocabulary: Vocabulary, rng: random.Random
) -> Iterator[tuple[list[int], list[int]]]:
    """Draw windows of so many characters in all from sentences in reading order. Yield the ids and marks of each."""
    while characters > 0:
        start = rng.randrange(len(sentences))
        bare, marks = bare_and_marks(run_of(sentences[start : start + rng.choice(RUN_SENTENCES)], rng), vocabulary)
        characters -= max(1, len(bare))
        if bare:
            yield vocabulary.encode_source(bare, "auto", 0), marks
