"""Replace each target by the one of a trained translator's own translations that is nearest to it.

Training on those lets greedy decoding find what otherwise takes a wide beam and the checks. It also unlearns
the padding that loose and misaligned references teach, since a padded candidate is never the nearest.
"""

import json
import logging
import random
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from accelerate import Accelerator
from sacrebleu.metrics import CHRF

from ...core.decode.decoding import Decoding
from ...core.decode.engine import Hypothesis
from ...core.stages.routing import GENRES
from ...core.storage import atomic_file, write_json
from ...core.text.vocabulary import FULLNESS_TAGS
from ...corpus.augment import with_placeholders
from ...translator import Translator
from .batches import Row

log = logging.getLogger(__name__)
_SEARCHES = ((0, 1), (0, 4), (2, 2))  # how much fuller than usual, and the beam
_CHUNK_PAIRS = 8000
_NEARNESS = CHRF(char_order=4, beta=1)  # added text costs as much as missing text


def distilled_rows(rows: Sequence[Row], start: Path, key: str, accelerator: Accelerator, run: Path) -> list[Row]:
    """The processes share the work, and keep it in `run` chunk by chunk, so that a stopped run goes on."""
    teacher, kept = Translator(start, memory=False), run / "distilled"
    decoding, origin = teacher.pipeline.network.decodings[key if key in GENRES else GENRES[0]], teacher.fingerprint()
    chunks = [rows[first : first + _CHUNK_PAIRS] for first in range(0, len(rows), _CHUNK_PAIRS)]
    files = [kept / f"{sha256(repr((origin, chunk)).encode()).hexdigest()[:32]}.json" for chunk in chunks]
    kept.mkdir(parents=True, exist_ok=True)
    for number in range(accelerator.process_index, len(chunks), accelerator.num_processes):
        if not files[number].exists():
            log.info("translator: decoding chunk %d of %d", number + 1, len(chunks))
            with atomic_file(files[number]) as draft:
                write_json(draft, nearest_translations(chunks[number], decoding))
    accelerator.wait_for_everyone()
    return [Row(*row) for file in files for row in json.loads(file.read_bytes())]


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
