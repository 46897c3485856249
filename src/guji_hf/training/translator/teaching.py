"""A large translator's greedy translations, for a small one to learn from. This needs only torch and transformers."""

import json
import logging
from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256
from pathlib import Path

import torch
from accelerate import Accelerator

from ...core.decode.checks import Checker
from ...core.errors import GujiError
from ...core.hf.modeling_translator import GujiTranslatorModel
from ...core.hf.torch_engine import TorchEngine
from ...core.pipeline.components import DecodingSettings
from ...core.stages.name_memory import NameWeights
from ...core.storage import atomic_file, write_json
from ...core.text.vocabulary import Vocabulary
from ...corpus.splits import ANTHOLOGY_SPLIT
from ...engines.folder import BUNDLED, ModelFolder, StoredWeights
from ...engines.pytorch import load_model
from .batches import Row

log = logging.getLogger(__name__)
_BATCH_CHARACTERS = {"cpu": 2_000, "cuda": 300_000}
_CHUNK_PAIRS = {"cpu": 4_000, "cuda": 200_000}


def taught_rows(rows: Sequence[Row], teacher: ModelFolder, accelerator: Accelerator, run: Path) -> list[Row]:
    """The rows with the teacher's translations as their targets. The anthology's are better, and stay."""
    model, settings = load_model(teacher).to(accelerator.device), DecodingSettings.from_manifest(teacher.manifest)
    names = NameWeights.of(StoredWeights.open(BUNDLED / "names", "names").weights())
    checker, vocabulary = Checker(settings.always_copied, names), teacher.vocabulary

    def teach(chunk: Sequence[Row]) -> list[Row]:
        return with_targets(chunk, translations(model, vocabulary, chunk, settings.fullness), vocabulary, checker)

    kept, others = ([row for row in rows if (row.book == ANTHOLOGY_SPLIT) == side] for side in (True, False))
    size = _CHUNK_PAIRS[accelerator.device.type]
    if not (taught := in_chunks(others, size, teach, teacher.fingerprint(), accelerator, run)):
        raise GujiError(f"No translation by {teacher.path} passes the checks. Name a better trained teacher.")
    return kept + taught


def in_chunks(
    rows: Sequence[Row],
    size: int,
    work: Callable[[Sequence[Row]], list[Row]],
    origin: str,
    accelerator: Accelerator,
    run: Path,
) -> list[Row]:
    """The processes share the work, and keep it in `run` chunk by chunk, so that a stopped run goes on."""
    chunks, kept = [rows[first : first + size] for first in range(0, len(rows), size)], run / "distilled"
    files = [kept / f"{sha256(repr((origin, chunk)).encode()).hexdigest()[:32]}.json" for chunk in chunks]
    kept.mkdir(parents=True, exist_ok=True)
    for number in range(accelerator.process_index, len(chunks), accelerator.num_processes):
        if not files[number].exists():
            log.info("translator: decoding chunk %d of %d", number + 1, len(chunks))
            with atomic_file(files[number]) as draft:
                write_json(draft, work(chunks[number]))
    accelerator.wait_for_everyone()
    return [Row(*row) for file in files for row in json.loads(file.read_bytes())]


def translations(model: GujiTranslatorModel, vocabulary: Vocabulary, rows: Sequence[Row], fullness: int) -> list[str]:
    """One for each row's source. It is empty where the model did not come to an end."""
    engine, device, found = TorchEngine(model.eval()), model.device.type, [""] * len(rows)
    for numbers in _batches(rows, _BATCH_CHARACTERS[device]):
        own = (rows[number] for number in numbers)
        sources = [vocabulary.encode_source(vocabulary.normalise(row.source), row.tag, fullness) for row in own]
        with torch.autocast(device, torch.bfloat16, enabled=device == "cuda"):
            for number, ids in zip(numbers, engine.greedy(sources), strict=True):
                found[number] = vocabulary.decode(ids)
    return found


def with_targets(rows: Sequence[Row], targets: Sequence[str], vocabulary: Vocabulary, checker: Checker) -> list[Row]:
    """The rows with the teacher's targets, less those that break a rule: the pupil should not need a retry."""
    pairs = zip(rows, targets, strict=True)
    return [
        row._replace(target=target)
        for row, target in pairs
        if not checker.broken(vocabulary.normalise(row.source), target)
    ]


def _batches(rows: Sequence[Row], characters: int) -> Iterator[list[int]]:
    """The rows' numbers, the longest source first."""
    order, start = sorted(range(len(rows)), key=lambda number: -len(rows[number].source)), 0
    while start < len(order):
        end = start + 1 + characters // (len(rows[order[start]].source) + 8)
        yield order[start:end]
        start = end
