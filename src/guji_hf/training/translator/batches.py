"""The translator's batches: augmented, tokenised and grouped by length, one pool of pairs at a time."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.utils.data import DataLoader

from ...core.hf.modeling_translator import IGNORED_LABEL
from ...core.text.vocabulary import PAD_ID, Vocabulary
from ...corpus import augment
from ...corpus.fullness import Fullness
from ...corpus.repetition import repetitiveness
from .objective import Batch, pad
from .pauses import marked_windows

if TYPE_CHECKING:  # a host that trains a parcel may lack pydantic
    from ..recipe import Mix

# A pool has at least so many of each, so that a batch finds pairs of nearly one length on both sides.
_POOL_PAIRS, _POOL_BATCHES = 32_000, 60
_SAMPLE_PAIRS = 100_000
_MOST_POOLS = 10**9
_SHORT_SOURCE = 8  # characters. Such sentences are few and cheap, and by nature repeat.


# A batch as a worker sends it. Each tensor would keep a file open instead.
_Arrays = list[NDArray[np.int64]]


class Row(NamedTuple):
    source: str
    target: str
    genre: str  # "historical", "non-historical", "verse" or "auto"
    book: str = ""

    @property
    def tag(self) -> str:
        """The genre that the router would give it."""
        return "non-historical" if self.genre == "verse" else self.genre


class TrainingPairs:
    def __init__(
        self,
        rows: Sequence[Row],
        vocabulary: Vocabulary,
        mix: "Mix",
        batch_tokens: int,
        seed: int,
        fullness: int | None = None,
        other_script: Callable[[str], str] = augment.in_traditional_script,
    ) -> None:
        """Each pair is tagged by how full its target is, unless all are to have one `fullness`."""
        self.rows, self.vocabulary, self.mix, self.seed, self.fixed_fullness = rows, vocabulary, mix, seed, fullness
        self.batch_tokens, self._other_script = batch_tokens, other_script
        self._turns = _turns(rows, mix.historical_pairs, seed)
        size = len(self._turns[0])
        sample = [rows[number] for number in self._turns[0][:: 1 + size // _SAMPLE_PAIRS]]
        sources, targets = ([vocabulary.normalise(row[side]) for row in sample] for side in (0, 1))
        self.fullness = Fullness(sources, targets)
        tokens = np.concatenate(vocabulary.encode_targets(targets))
        self.token_counts = torch.from_numpy(np.bincount(tokens, minlength=len(vocabulary)))
        batches = len(tokens) / len(sample) * size / batch_tokens
        self.pools = max(1, min(-(-size // _POOL_PAIRS), int(batches / _POOL_BATCHES)))
        self.batches_per_pool = max(1, round(batches / self.pools))
        self._held: tuple[int, list[Batch]] = -1, []
        self._coming: Iterator[list[_Arrays]] | None = None

    def __getstate__(self) -> dict[str, Any]:
        """What a worker process is sent."""
        return vars(self) | {"_held": (-1, []), "_coming": None}

    def __len__(self) -> int:
        """The batches in an epoch."""
        return self.pools * self.batches_per_pool

    def held(self, number: int) -> list[Batch]:
        """The numbered pool. Where the mix has workers, they make the next ones meanwhile."""
        if number != self._held[0]:
            if self._coming is None or number != self._held[0] + 1:
                numbers: Any = range(number, number + _MOST_POOLS)
                # A generator of its own, so that the loader draws nothing from the one that training uses.
                options: dict[str, Any] = {
                    "num_workers": self.mix.workers,
                    "collate_fn": self._pool,
                    "generator": torch.Generator(),
                }
                self._coming = iter(DataLoader(numbers, batch_size=None, **options))
            self._held = number, [Batch(*map(torch.from_numpy, sides)) for sides in next(self._coming)]
        return self._held[1]

    def _pool(self, number: int) -> list[_Arrays]:
        """Cut a share of an epoch's rows into `batches_per_pool` batches with about as many target tokens in each."""
        epoch, pool = divmod(number, self.pools)
        order = np.random.default_rng((self.seed, epoch)).permutation(self._turns[epoch % len(self._turns)])
        rows, rng = np.array_split(order, self.pools)[pool].tolist(), random.Random(f"{(self.seed, epoch)} {pool}")
        examples = [example for row in rows if (example := self._example(self.rows[row], rng))]
        encoded = zip(
            [source for source, _ in examples],
            self.vocabulary.encode_targets([text for _, text in examples]),
            strict=True,
        )

        def winding(pair: tuple[list[int], list[int]]) -> tuple[int, int]:
            # Up one band of target lengths and down the next, so that neighbours are alike at the turn too.
            band = int(len(pair[1]) ** 0.5 * 4)
            return band, len(pair[0]) * (-1) ** band

        batches = _cut(sorted(encoded, key=winding), self.batches_per_pool, PAD_ID)
        rng.shuffle(batches)
        if characters := round(self.mix.pause_share * self.batch_tokens * self.batches_per_pool):
            windows = marked_windows([row.source for row in self.rows], characters, self.vocabulary, rng)
            bare = _cut(sorted(windows, key=lambda window: len(window[1])), len(batches), IGNORED_LABEL)
            batches = [pairs + own for pairs, own in zip(batches, bare, strict=True)]
            rng.shuffle(batches)
        return batches

    def _example(self, row: Row, rng: random.Random) -> tuple[list[int], str] | None:
        mix, vocabulary, (source, target, *_) = self.mix, self.vocabulary, row
        if rng.random() < mix.noise_share:
            source = self._other_script(source)
        source, target = vocabulary.normalise(source), vocabulary.normalise(target)
        fullness = self.fullness.level(source, target) if self.fixed_fullness is None else self.fixed_fullness
        if rng.random() < mix.noise_share and "“" not in source:
            source, target = augment.with_quotes(source, target, rng)
        pair = augment.with_placeholders(source, target, vocabulary.ids, rng.random() < mix.placeholder_share, rng)
        if pair is None:
            return None
        source, target = pair
        if rng.random() < mix.noise_share:
            source = augment.with_wrong_pause(source, rng)
        genre = row.tag if rng.random() < mix.genre_tag_share else "auto"
        return vocabulary.encode_source(source, genre, fullness), target


def _cut(pairs: Sequence[tuple[list[int], list[int]]], count: int, filler: int) -> list[_Arrays]:
    """So many batches of neighbours, with about as many tokens on the second side, which `filler` pads."""
    totals = np.cumsum([len(second) for _, second in pairs])
    starts = np.searchsorted(totals, np.arange(count) * totals[-1] / count)
    groups = (pairs[start : max(end, start + 1)] for start, end in zip(starts, [*starts[1:], len(pairs)], strict=True))
    sides = (zip(*group, strict=True) for group in groups)
    return [[pad(first).numpy(), pad(second, filler).numpy()] for first, second in sides]


def _turns(rows: Sequence[Row], historical_pairs: int, seed: int) -> list[NDArray[np.int64]]:
    """The numbers of the rows for each epoch in turn: so many of the histories, and all the rest.

    The least repetitive come first, and the most repetitive, which do not fill a turn, never.
    """
    rationed = np.array([row.genre == "historical" and len(row.source) > _SHORT_SOURCE for row in rows])
    histories, others = rationed.nonzero()[0], (~rationed).nonzero()[0]
    if not 0 < historical_pairs < len(histories):
        return [np.arange(len(rows))]
    scores = repetitiveness(*([rows[number][side] for number in histories.tolist()] for side in (0, 1)))
    # The noise lets some set phrases into the first turn too.
    ranked = histories[np.argsort(scores + np.random.default_rng(seed).normal(0, 0.25, len(scores)))]
    starts = range(0, len(ranked) - historical_pairs + 1, historical_pairs)
    return [np.concatenate([others, ranked[start : start + historical_pairs]]) for start in starts]


class Epoch(Sequence[Batch]):
    """The batches of one pass. Only the pool in use is held, so training starts and resumes at once."""

    def __init__(self, pairs: TrainingPairs, number: int) -> None:
        self._pairs, self._number = pairs, number

    def __len__(self) -> int:
        return len(self._pairs)

    def __getitem__(self, index: Any) -> Any:
        pool, place = divmod(range(len(self))[index], self._pairs.batches_per_pool)
        return self._pairs.held(self._number * self._pairs.pools + pool)[place]
