"""Replace each target by the one of a trained translator's own translations that is nearest to it.

Training on those lets greedy decoding find what otherwise takes a wide beam and the checks. It also unlearns
the padding that loose and misaligned references teach, since a padded candidate is never the nearest.
"""

import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from accelerate import Accelerator
from sacrebleu.metrics import CHRF

from ...core.decode.decoding import Decoding
from ...core.decode.engine import Hypothesis
from ...core.stages.routing import GENRES
from ...core.text.vocabulary import FULLNESS_TAGS
from ...corpus.augment import with_placeholders
from ...translator import Translator
from .batches import Row
from .teaching import in_chunks

_SEARCHES = ((0, 1), (0, 4), (2, 2))  # how much fuller than usual, and the beam
_CHUNK_PAIRS = 8000
_NEARNESS = CHRF(char_order=4, beta=1)  # added text costs as much as missing text


def distilled_rows(rows: Sequence[Row], start: Path, key: str, accelerator: Accelerator, run: Path) -> list[Row]:
    teacher = Translator(start, memory=False)
    decoding = teacher.pipeline.network.decodings[key if key in GENRES else GENRES[0]]
    work = partial(nearest_translations, teacher=decoding)
    return in_chunks(rows, _CHUNK_PAIRS, work, teacher.fingerprint(), accelerator, run)


def nearest_translations(rows: Sequence[Row], teacher: Decoding) -> list[Row]:
    """A pair keeps its own target if no candidate passes the checks."""
    vocabulary, rng = teacher.vocabulary, random.Random(0)
    readable = [
        Row(*pair, genre, book)
        for source, target, genre, book in rows
        if (
            pair := with_placeholders(
                vocabulary.normalise(source), vocabulary.normalise(target), vocabulary.ids, False, rng
            )
        )
    ]
    candidates: list[dict[str, Hypothesis]] = [{} for _ in readable]
    for fuller, beam in _SEARCHES:
        level = min(teacher.fullness + fuller, len(FULLNESS_TAGS) - 1)
        sources = [vocabulary.encode_source(row.source, row.tag, level) for row in readable]
        for own, found in zip(candidates, teacher.engine.decode(sources, beam), strict=True):
            own.update({vocabulary.decode(hypothesis.ids): hypothesis for hypothesis in found})
    chosen = []
    for row, own in zip(readable, candidates, strict=True):
        nearness = {text: _NEARNESS.sentence_score(text, [row.target]).score for text in own}
        ranked = sorted(own, key=nearness.__getitem__, reverse=True)
        sound = (text for text in ranked if not teacher.checker.faults(row.source, text, own[text], {}))
        chosen.append(row._replace(target=next(sound, row.target)))
    return chosen
