"""The translator's batches: augmented, tokenised and grouped by length, one pool of pairs at a time."""

import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from datasets import Dataset
from torch import Tensor

from ..core.vocabulary import PAD_ID, Vocabulary
from ..corpus import augment
from ..corpus.fullness import Fullness
from ..corpus.sources import VERSE_BOOK
from .recipe import Mix

_POOL_PAIRS = 32_000  # enough that a batch finds pairs of nearly one length on both sides
_SAMPLE_PAIRS = 100_000


class Batch(NamedTuple):
    source: Tensor  # [B, S]
    target: Tensor  # [B, T], with the end token and without the start token


class TrainingPairs:
    def __init__(self, pairs: Dataset, vocabulary: Vocabulary, mix: Mix, batch_tokens: int, seed: int) -> None:
        self.vocabulary, self.mix, self.seed = vocabulary, mix, seed
        columns = pairs.select_columns(["source", "target", "genre", "book"])[:]
        self.rows = [
            (source, target, "verse" if book == VERSE_BOOK else genre)
            for source, target, genre, book in zip(*columns.values(), strict=True)
            if len(source) <= mix.longest_source
            for _ in range(1 if genre == "historical" else mix.non_historical_repeats)
        ]
        sample = self.rows[:: 1 + len(self.rows) // _SAMPLE_PAIRS]
        sources, targets = ([vocabulary.normalise(row[side]) for row in sample] for side in (0, 1))
        self.fullness = Fullness(sources, targets)
        tokens = np.concatenate(vocabulary.encode_targets(targets))
        self.token_counts = torch.from_numpy(np.bincount(tokens, minlength=len(vocabulary)))
        self.pools = -(-len(self.rows) // _POOL_PAIRS)
        self.batches_per_pool = max(1, round(len(tokens) / len(sample) * len(self.rows) / self.pools / batch_tokens))

    def pool(self, rows: Sequence[int], rng: random.Random) -> list[Batch]:
        """Cut these rows into `batches_per_pool` batches with about as many target tokens in each."""
        examples = [example for row in rows if (example := self._example(*self.rows[row], rng))]
        encoded = zip(
            [source for source, _ in examples],
            self.vocabulary.encode_targets([text for _, text in examples]),
            strict=True,
        )

        def winding(pair: tuple[list[int], list[int]]) -> tuple[int, int]:
            # Up one band of target lengths and down the next, so that neighbours are alike at the turn too.
            band = int(len(pair[1]) ** 0.5 * 4)
            return band, len(pair[0]) * (-1) ** band

        pairs = sorted(encoded, key=winding)
        totals = np.cumsum([len(target) for _, target in pairs])
        starts = np.searchsorted(totals, np.arange(self.batches_per_pool) * totals[-1] / self.batches_per_pool)
        groups = (
            pairs[start : max(end, start + 1)] for start, end in zip(starts, [*starts[1:], len(pairs)], strict=True)
        )
        batches = [Batch(*map(pad, zip(*group, strict=True))) for group in groups]
        rng.shuffle(batches)
        return batches

    def _example(self, source: str, target: str, genre: str, rng: random.Random) -> tuple[list[int], str] | None:
        mix, vocabulary = self.mix, self.vocabulary
        if rng.random() < mix.noise_share:
            source = augment.in_traditional_script(source)
        source, target = vocabulary.normalise(source), vocabulary.normalise(target)
        fullness = self.fullness.level(source, target)
        if rng.random() < mix.noise_share and "“" not in source:
            source, target = augment.with_quotes(source, target, rng)
        pair = augment.with_placeholders(source, target, vocabulary.ids, rng.random() < mix.placeholder_share, rng)
        if pair is None:
            return None
        source, target = pair
        if rng.random() < mix.noise_share:
            source = augment.with_wrong_pause(source, rng)
        return vocabulary.encode_source(
            source, genre if rng.random() < mix.genre_tag_share else "auto", fullness
        ), target


class Epoch(Sequence[Batch]):
    """The batches of one pass. Only the pool in use is held, so training starts and resumes at once."""

    def __init__(self, pairs: TrainingPairs, number: int) -> None:
        self._pairs, self._seed = pairs, (pairs.seed, number)
        self._rows = np.array_split(np.random.default_rng(self._seed).permutation(len(pairs.rows)), pairs.pools)
        self._held: dict[int, list[Batch]] = {}

    def __len__(self) -> int:
        return self._pairs.pools * self._pairs.batches_per_pool

    def __getitem__(self, index: Any) -> Any:
        pool, place = divmod(index, self._pairs.batches_per_pool)
        if pool not in self._held:
            self._held = {pool: self._pairs.pool(self._rows[pool].tolist(), random.Random(f"{self._seed} {pool}"))}
        return self._held[pool][place]


def pad(sequences: Sequence[list[int]], filler: int = PAD_ID) -> Tensor:
    longest = max(map(len, sequences))
    return torch.tensor([ids + [filler] * (longest - len(ids)) for ids in sequences])
