"""Punctuate bare text, and editions that mark every pause with 。 or 、."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..text.characters import HAN, OPEN_QUOTE, PAUSES, STOPS
from ..text.reading import WORD, Reading

LABELS = ("", *PAUSES)  # what follows a character
WINDOW = 128  # characters that the model reads at once
# Takes windows of bare characters; gives for each [characters, LABELS] probabilities.
PauseModel = Callable[[Sequence[str]], Sequence[NDArray[np.float32]]]

_MARGIN = 16  # a window's word is not taken this close to where it was cut
_LONGEST_CLAUSE = 20  # a longer run in punctuated text is itself bare
_LONGEST_HEADING = 7
_PAUSE_ABOVE = 0.42
_IMPLAUSIBLE_BELOW = 0.02
_USUAL_SHARE, _OLD_STYLE_BELOW = 0.3, -6  # no modern line of the validation split falls below this
_METRES = (5, 7)
# How unlikely the model may find a metre, in nats: so much for each character after the first line, less a constant.
# On validation that takes in 96% of quatrains, and 6% of prose that has just their length.
_DOUBT_PER_CHARACTER, _DOUBT_LESS = 0.75, 2
_OPENS_MORE = "者曰云"  # a topic, or the start of speech
# A character, and the marks that stay with it.
_LETTER = re.compile(f"([{HAN}{WORD}])([^{HAN}{WORD}{OPEN_QUOTE}《]*)")
_PAUSE = re.compile(f"[{PAUSES}]")
_LONG_RUN = re.compile(f"[^{PAUSES}]{{{_LONGEST_CLAUSE + 1},}}")
_OLD_STYLE = re.compile(f"[。、][^{PAUSES}]*[{HAN}]")
_MODERN_MARK = re.compile("[，；：？！]")
_HAS_CHINESE = re.compile(f"[{HAN}]")
_KINDS = {"。": [LABELS.index(mark) for mark in STOPS + "；"], "、": [LABELS.index("、")]}


def punctuate(readings: Sequence[Reading], model: PauseModel, close_headings: bool = False) -> list[Reading]:
    """Return the readings with modern pauses where they had none, or only old-style ones.

    A new mark has the offset of the character after it, or -1 at the very end.
    """
    letters = {
        number: list(_LETTER.finditer(reading.text))
        for number, reading in enumerate(readings)
        if _needs_marks(reading.text)
    }
    chances = _predict(["".join(letter[1] for letter in found) for found in letters.values()], model)
    results = list(readings)
    for (number, found), chance in zip(letters.items(), chances, strict=True):
        results[number] = _apply(readings[number], found, chance, close_headings)
    return results


def _needs_marks(text: str) -> bool:
    bare = not _PAUSE.search(text) or _LONG_RUN.search(text)
    return bool((bare or (not _MODERN_MARK.search(text) and _OLD_STYLE.search(text))) and _HAS_CHINESE.search(text))


def _predict(texts: Sequence[str], model: PauseModel) -> list[NDArray[np.float32]]:
    """Read texts of any length through overlapping windows."""
    starts = [range(0, max(1, len(text) - 2 * _MARGIN), WINDOW - 2 * _MARGIN) for text in texts]
    windows = [text[start : start + WINDOW] for text, found in zip(texts, starts, strict=True) for start in found]
    chances = iter(model(windows) if windows else ())
    return [
        np.concatenate(
            [next(chances)[_MARGIN if start else 0 : None if start == found[-1] else -_MARGIN] for start in found]
        )
        for found in starts
    ]


def _apply(
    reading: Reading, letters: Sequence[re.Match[str]], chances: NDArray[np.float32], close_headings: bool
) -> Reading:
    text = list(reading.text)
    if not _PAUSE.search(reading.text):
        chances = _in_metre(chances)
    likeliest = [LABELS[label + 1] for label in chances[:, 1:].argmax(axis=1)]
    if not _MODERN_MARK.search(reading.text):
        marks = [_PAUSE.search(reading.text, *letter.span()) for letter in letters[:-1]]
        for kind in _KINDS:
            old = {number: mark.start() for number, mark in enumerate(marks) if mark and mark[0] == kind}
            if _is_old_style(kind, [letters[number][1] for number in old], chances[list(old)]):
                # An edition that has both marks has said where its sentences end.
                within = kind == "、" and any(mark and mark[0] == "。" for mark in marks)
                for number, place in old.items():
                    text[place] = "，" if within and likeliest[number] in STOPS else likeliest[number]

    bare = np.full(len(text) + 1, not _PAUSE.search(reading.text))
    for run in _LONG_RUN.finditer(reading.text):
        bare[run.start() : run.end()] = True
    open_ended = [bare[letter.start()] and not _PAUSE.search(letter[2]) for letter in letters]
    added = {
        letter.end(): likeliest[number]
        for number, letter in enumerate(letters[:-1])
        if open_ended[number] and 1 - chances[number, 0] > _PAUSE_ABOVE
    }
    if open_ended[-1] and (added or close_headings or len(letters) > _LONGEST_HEADING):
        added[letters[-1].end()] = max(STOPS + "：", key=lambda mark: chances[-1, LABELS.index(mark)])

    marked = [
        (character, offset)
        for place, (own, offset) in enumerate(zip([*text, ""], [*reading.offsets, -1], strict=True))
        for character in added.get(place, "") + own
    ]
    return replace(
        reading, text="".join(character for character, _ in marked), offsets=[offset for _, offset in marked]
    )


def _in_metre(chances: NDArray[np.float32]) -> NDArray[np.float32]:
    """If bare text can well be read as couplets, return chances that pause at each line end and nowhere else.

    The model judges each place alone, and so misses some line ends of most poems.
    """
    running_on = chances[:-1, 0].clip(1e-6, 1 - 1e-6)
    doubts = {
        metre: -np.log(np.where(np.arange(1, len(chances)) % metre, running_on, 1 - running_on)).sum()
        for metre in _METRES
        if len(chances) % (2 * metre) == 0
    }
    metre = min(doubts, key=doubts.__getitem__, default=0)
    if not metre or doubts[metre] > _DOUBT_PER_CHARACTER * (len(chances) - metre) - _DOUBT_LESS:
        return chances
    places, stops = np.arange(len(chances)), [LABELS.index(mark) for mark in STOPS]
    labels = np.where(places % metre == metre - 1, LABELS.index("，"), 0)
    closing = places[2 * metre - 1 :: 2 * metre]
    labels[closing] = np.take(stops, chances[closing][:, stops].argmax(axis=1))
    return np.eye(len(LABELS), dtype=np.float32)[labels]


def _is_old_style(mark: str, letters: Sequence[str], chances: NDArray[np.float32]) -> bool:
    """Whether a line has this mark at every pause, judging by how a modern editor would mark its places.

    A few short sentences may be just what they seem, so stops need strong evidence, unless one cannot end a sentence.
    """
    shares = chances[:, _KINDS[mark]].sum(axis=1) / chances[:, 1:].sum(axis=1)
    telling = [mark == "、" or letter in _OPENS_MORE for letter in letters]
    evidence = np.log(shares.clip(1e-9) / _USUAL_SHARE).sum()
    return bool((shares[telling] < _IMPLAUSIBLE_BELOW).any() or evidence < _OLD_STYLE_BELOW)


def write_marks(typed: str, before: Reading, after: Reading) -> str:
    """Put into the typed text the marks that `punctuate` added to its reading or changed there."""
    written, end = [*typed, ""], len(typed.rstrip())
    was = dict(zip(before.offsets, before.text, strict=True))
    labelled: dict[int, int] = {}  # where the apparatus that leads a character begins
    for aside in before.lifted:
        if aside.leads or aside.start in labelled:
            labelled[aside.end] = labelled.get(aside.start, aside.start)
    for place, (character, offset) in enumerate(zip(after.text, after.offsets, strict=True)):
        if offset == -1:
            written[end] = character + written[end]
        elif place + 1 < len(after.text) and after.offsets[place + 1] == offset:
            start = labelled.get(offset, offset)
            written[start] = character + written[start]
        elif character != was[offset]:
            written[offset] = character
    return "".join(written)
