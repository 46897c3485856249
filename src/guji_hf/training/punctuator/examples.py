"""What the punctuator learns from: bare runs of sentences, their marks, and hints from n-grams."""

import random
import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ...core.hf.modeling_translator import IGNORED_LABEL
from ...core.stages.ngrams import buckets
from ...core.stages.pause_hints import PATTERNS, pause_hints
from ...core.stages.punctuation import LABELS, WINDOW
from ...core.text.characters import HAN, PAUSES
from ...core.text.vocabulary import PAD_ID, Vocabulary
from ..ngrams import Examples, fit_ngrams
from ..translator.pauses import RUN_SENTENCES, run_of

_NEITHER = re.compile(f"[^{HAN}{PAUSES}\0]+")
_FOLDS, _BLOCKS = 7, 400
_NGRAM_EPOCHS, _NGRAM_BATCHES, _NGRAM_RATE, _NGRAM_PRIOR = 2, 150, 0.25, 2.0


class Marked(NamedTuple):
    source: Tensor  # [B, S]
    hints: Tensor  # [B, S]
    marks: Tensor  # [B, characters]
    teacher_source: Tensor  # [B, S], in the teacher's vocabulary


class MarkedText:
    """Passages as one string of bare characters, with the label of the mark after each."""

    def __init__(self, passages: Sequence[Sequence[str]], vocabulary: Vocabulary) -> None:
        text = "".join(sentence.replace("\0", "") + "\0" for sentence in chain.from_iterable(passages))
        codes = np.frombuffer(vocabulary.normalise(_NEITHER.sub("", text)).encode("utf-32-le"), np.uint32)
        labels = np.zeros(len(codes), np.int8)
        for mark in PAUSES:
            labels[codes == ord(mark)] = LABELS.index(mark)
        is_letter = (labels == 0) & (codes != 0)
        self.bare: str = codes[is_letter].tobytes().decode("utf-32-le")
        self.marks = labels[1:][is_letter[:-1]]
        starts = [0, *is_letter.cumsum()[codes == 0].tolist()]
        # For each passage: where in `bare` each of its sentences starts, and where the last one ends.
        self.bounds: list[list[int]] = [
            starts[first : last + 1] for first, last in pairwise(np.cumsum([0, *map(len, passages)]))
        ]


class PauseText(MarkedText):
    """The running text, and n-gram weights fitted to it.

    Hints from weights that had seen the passage would be too good, and the network would learn to trust them
    blindly. So each fold of the text gets its hints from weights fitted to the other folds.
    """

    def __init__(
        self, passages: Sequence[Sequence[str]], vocabulary: Vocabulary, size: int, seed: int, device: torch.device
    ) -> None:
        super().__init__(passages, vocabulary)
        self.vocabulary = vocabulary
        # In blocks, since neighbouring passages share their names.
        self.folds = np.arange(len(passages)) * _BLOCKS // len(passages) % _FOLDS
        with device:
            tables = fit_ngrams(self._examples(size, random.Random(seed)), size, _FOLDS + 1, _NGRAM_PRIOR)
        *self.without_fold, self.weights = tables.cpu().numpy()

    def _examples(self, size: int, rng: random.Random) -> Iterator[Examples]:
        for _ in range(_NGRAM_EPOCHS):
            order = rng.sample(range(len(self.bounds)), len(self.bounds))
            for chosen in filter(None, (order[start::_NGRAM_BATCHES] for start in range(_NGRAM_BATCHES))):
                spans = [slice(self.bounds[number][0], self.bounds[number][-1]) for number in chosen]
                bare = [self.bare[span] for span in spans]
                wanted = torch.as_tensor(np.concatenate([self.marks[span] for span in spans]) > 0).float()
                folds = torch.as_tensor(self.folds[chosen].repeat(list(map(len, bare))))
                yield Examples(
                    torch.as_tensor(buckets(bare, PATTERNS, size).view(np.int32)).flatten().long(),
                    torch.arange(len(wanted)).repeat_interleave(len(PATTERNS)),
                    wanted,
                    (folds[:, None] != torch.arange(_FOLDS + 1)).float(),
                    _NGRAM_RATE,
                )


class _Window(NamedTuple):
    start: int
    length: int
    fold: int


class Windows(Sequence[Marked]):
    """One pass over the text, in runs of a few sentences grouped by length."""

    def __init__(
        self, text: PauseText, teacher_vocabulary: Vocabulary, batch_characters: int, seed: int, epoch: int
    ) -> None:
        rng, windows = random.Random(f"{seed} {epoch}"), []
        for bounds, fold in zip(text.bounds, text.folds.tolist(), strict=True):
            first = 0
            while first < len(bounds) - 1:
                last = min(first + rng.choice(RUN_SENTENCES), len(bounds) - 1)
                sentences = [text.bare[start:end] for start, end in pairwise(bounds[first : last + 1]) if start < end]
                if sentences:
                    length = len(run_of(sentences, rng))
                    windows.append(_Window(bounds[last] - length, min(WINDOW, length), fold))
                first = last
        rng.shuffle(windows)
        self._groups: list[list[_Window]] = [[]]
        for window in sorted(windows, key=lambda window: window.length):
            if window.length * len(self._groups[-1]) >= batch_characters:
                self._groups.append([])
            self._groups[-1].append(window)
        rng.shuffle(self._groups)
        self._text, self._teacher_vocabulary = text, teacher_vocabulary

    def __len__(self) -> int:
        return len(self._groups)

    def __getitem__(self, index: Any) -> Any:
        text, bare, hints, marks = self._text, [], [], []
        # Another epoch is cut differently, and may have a few batches less than the first.
        group = self._groups[index % len(self)]
        for fold, weights in enumerate(text.without_fold):
            spans = [slice(window.start, window.start + window.length) for window in group if window.fold == fold]
            bare += (own := [text.bare[span] for span in spans])
            hints += pause_hints(weights, own)
            marks += [text.marks[span] for span in spans]
        source, teacher_source = (
            _padded([vocabulary.encode_source(window, "auto", 0) for window in bare])
            for vocabulary in (text.vocabulary, self._teacher_vocabulary)
        )
        return Marked(source, _padded(hints), _padded(marks, IGNORED_LABEL), teacher_source)


def _padded(rows: Sequence[list[int] | NDArray[np.int8]], filler: int = PAD_ID) -> Tensor:
    table = np.full((len(rows), max(map(len, rows))), filler, np.int64)
    for place, row in zip(table, rows, strict=True):
        place[: len(row)] = row
    return torch.from_numpy(table)
