"""The pairs of a corpus that a translator trains on and is validated on."""

import logging
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from datasets import Dataset
from torch import Tensor

from ...core.decode.name_checks import unsupported_names
from ...core.errors import GujiError
from ...core.pipeline.components import SHARED
from ...core.stages.edges import load_parser
from ...core.text.characters import PAUSES, STOPS
from ...core.text.vocabulary import Vocabulary
from ...corpus.augment import couplets
from ...corpus.quotes import restore_quotes
from ...corpus.sources import VERSE_BOOK
from ...corpus.splits import ANTHOLOGY_SPLIT
from ...corpus.synonyms import learn_synonyms, with_synonyms
from ...engines.model import own_or_bundled
from ..recipe import Mix
from .batches import Row

log = logging.getLogger(__name__)
_SMALL_BOOK_PAIRS = 8000
_SYNONYM_EVIDENCE_PAIRS = 150_000


def rows_of(pairs: Dataset, key: str) -> list[Row]:
    """The pairs of one genre, or of all for a SHARED translator. Only that tells verse from prose."""
    columns = pairs.select_columns(["source", "target", "genre", "book"])[:]
    return [
        Row(source, target, "verse" if (book, key) == (VERSE_BOOK, SHARED) else genre, book)
        for source, target, genre, book in zip(*columns.values(), strict=True)
        if key in (SHARED, genre)
    ]


def held_out_rows(pairs: Dataset, key: str, most: int) -> list[Row]:
    rows = rows_of(pairs.shuffle(seed=0, keep_in_memory=True), key)[:most]
    return [_with_stop(row._replace(source=restore_quotes(row.source, row.source)[0])) for row in rows]


def mixed_rows(
    rows: Sequence[Row], mix: Mix, vocabulary: Vocabulary, skipgram: Tensor, run: Path, seed: int
) -> list[Row]:
    """The pairs as often as the mix asks for them, and its couplets and synonym pairs."""
    rng = random.Random(seed)
    rows = [
        row
        for row in rows
        if len(row.source) <= mix.longest_source and (mix.titles or "《" not in row.source + row.target)
    ]
    if not mix.added_names:
        rows = [row for row in rows if not list(unsupported_names(row.source, row.target))]
    if mix.pairs_per_genre:
        corpus = [row for row in rows if row.book != ANTHOLOGY_SPLIT]
        sides = ([row for row in corpus if (row.genre == "historical") == side] for side in (True, False))
        rows = [row for row in rows if row.book == ANTHOLOGY_SPLIT]
        rows += [row for side in sides for row in rng.sample(side, min(len(side), mix.pairs_per_genre))]
    others = mix.non_historical_repeats
    repeats = {
        "historical": 1,
        "non-historical": others,
        "verse": others if mix.verse_repeats is None else mix.verse_repeats,
    }
    sizes = Counter(row.book for row in rows if row.genre == "non-historical")
    extra = {book: mix.small_book_repeats for book, size in sizes.items() if size < _SMALL_BOOK_PAIRS}
    extra[ANTHOLOGY_SPLIT] = mix.anthology_repeats
    mixed = [_with_stop(row) for row in rows for _ in range(repeats[row.genre] * extra.get(row.book, 1))]
    lines = [(row.source, row.target) for row in rows if row.genre == "verse"]
    mixed += [Row(*pair, "verse") for _ in range(mix.couplet_repeats) for pair in couplets(lines, rng)]
    if mix.synonym_tries and any(row.genre == "non-historical" for row in rows):
        plain = [(vocabulary.normalise(row.source), vocabulary.normalise(row.target)) for row in rows]
        table = learn_synonyms(plain[:: 1 + len(rows) // _SYNONYM_EVIDENCE_PAIRS], vocabulary, skipgram)
        scarce = [pair for pair, row in zip(plain, rows, strict=True) if row.genre == "non-historical"]
        added = with_synonyms(scarce, table, load_parser(own_or_bundled(run, "parser")), mix.synonym_tries, rng)
        log.info("translator: %d characters have synonyms, which give %d more pairs", len(table), len(added))
        mixed += [Row(source, target, "non-historical") for source, target in added]
    if not mixed:
        raise GujiError("The recipe leaves no pairs to train on. Prepare a larger corpus, or widen the mix.")
    return mixed


def _with_stop(row: Row) -> Row:
    """A lone line of verse has no stop in the corpus, and always gets one in use."""
    if row.genre == "verse" and row.source[-1] not in PAUSES and row.target[-1] in STOPS:
        return row._replace(source=row.source + row.target[-1])
    return row
