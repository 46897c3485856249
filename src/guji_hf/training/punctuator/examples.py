"""What the punctuator learns from: bare runs of sentences, their marks, and hints from n-grams."""

import random
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...core.hf.modeling_translator import IGNORED_LABEL
from ...core.stages.ngrams import buckets
from ...core.stages.pause_hints import PATTERNS, pause_hints
from ...core.stages.punctuation import LABELS, WINDOW
from ...core.text.characters import HAN, PAUSES, han_only
from ...core.text.vocabulary import Vocabulary
from ..ngrams import Examples, fit_ngrams
from ..translator.objective import pad

LETTER = re.compile(f"([{HAN}])[^{HAN}{PAUSES}]*([{PAUSES}]?)")
_NEITHER = re.compile(f"[^{HAN}{PAUSES}]+")
_RUN_SENTENCES = (1, 2, 3, 4, 5, 5, 6, 8)
_CUT_SHARE = 0.1  # windows that start inside a sentence, as those over a long text do
_FOLDS, _BLOCKS = 7, 400
_NGRAM_EPOCHS, _NGRAM_BATCHES, _NGRAM_RATE, _NGRAM_PRIOR = 2, 150, 0.25, 2.0


class Marked(NamedTuple):
    source: Tensor  # [B, S]
    hints: Tensor  # [B, S]
    marks: Tensor  # [B, characters]


class PauseText:
    """The running text, and n-gram weights fitted to it.

    Hints from weights that had seen the passage would be too good, and the network would learn to trust them
    blindly. So each fold of the text gets its hints from weights fitted to the other folds.
    """

    def __init__(self, passages: Sequence[list[str]], vocabulary: Vocabulary, size: int, seed: int) -> None:
        self.passages, self.vocabulary = passages, vocabulary
        # In blocks, since neighbouring passages share their names.
        self.folds = [number * _BLOCKS // len(passages) % _FOLDS for number in range(len(passages))]
        tables = fit_ngrams(self._examples(size, random.Random(seed)), size, _FOLDS + 1, _NGRAM_PRIOR)
        *self.without_fold, self.weights = tables.numpy()

    def _examples(self, size: int, rng: random.Random) -> Iterator[Examples]:
        texts = [self.vocabulary.normalise(_NEITHER.sub("", "".join(passage))) for passage in self.passages]
        for _ in range(_NGRAM_EPOCHS):
            order = rng.sample(range(len(texts)), len(texts))
            for chosen in filter(None, (order[start::_NGRAM_BATCHES] for start in range(_NGRAM_BATCHES))):
                bare = [han_only(texts[number]) for number in chosen]
                codes = np.frombuffer("".join(texts[number] for number in chosen).encode("utf-32-le"), np.uint32)
                pause = np.isin(codes, list(map(ord, PAUSES)))
                wanted = torch.from_numpy(np.append(pause[1:], False)[~pause]).float()
                folds = torch.from_numpy(np.repeat([self.folds[number] for number in chosen], list(map(len, bare))))
                yield Examples(
                    torch.from_numpy(buckets(bare, PATTERNS, size).astype(np.int64).ravel()),
                    torch.arange(len(wanted)).repeat_interleave(len(PATTERNS)),
                    wanted,
                    (folds[:, None] != torch.arange(_FOLDS + 1)).float(),
                    _NGRAM_RATE,
                )


class Windows(Sequence[Marked]):
    """One pass over the text, in runs of a few sentences grouped by length."""

    def __init__(self, text: PauseText, batch_characters: int, seed: int, epoch: int) -> None:
        rng, runs = random.Random(f"{seed} {epoch}"), []
        for passage, fold in zip(text.passages, text.folds, strict=True):
            start = 0
            while start < len(passage):
                end = start + rng.choice(_RUN_SENTENCES)
                run = "".join(passage[start:end])
                runs.append((run[rng.randrange(len(passage[start])) :] if rng.random() < _CUT_SHARE else run, fold))
                start = end
        rng.shuffle(runs)
        measured = sorted(((min(WINDOW, len(han_only(run[0]))), run) for run in runs), key=lambda pair: pair[0])
        self._groups: list[list[tuple[str, int]]] = [[]]
        for length, found in measured:
            if length * len(self._groups[-1]) >= batch_characters:
                self._groups.append([])
            if length:
                self._groups[-1].append(found)
        rng.shuffle(self._groups)
        self._text = text

    def __len__(self) -> int:
        return len(self._groups)

    def __getitem__(self, index: Any) -> Any:
        vocabulary, sources, hints, marks = self._text.vocabulary, [], [], []
        # Another epoch is cut differently, and may have a few batches less than the first.
        for run, fold in self._groups[index % len(self)]:
            letters = LETTER.findall(vocabulary.normalise(run))[:WINDOW]
            bare = "".join(letter for letter, _ in letters)
            sources.append(vocabulary.encode_source(bare, "auto", 0))
            hints += pause_hints(self._text.without_fold[fold], [bare])
            marks.append([LABELS.index(mark) for _, mark in letters])
        return Marked(pad(sources), pad(hints), pad(marks, IGNORED_LABEL))
