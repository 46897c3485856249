"""Adapt a trained translator to a user's own pairs."""

import logging
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...core.errors import GujiError
from ...core.pipeline.components import SHARED, DecodingSettings
from ...core.pipeline.splitter import Splitter
from ...core.storage import check_replaceable
from ...core.text.characters import CLOSE_QUOTE, OPEN_QUOTE, PLACEHOLDERS, han_only
from ...core.text.reading import NOTE, WORD
from ...core.text.segments import sentences
from ...core.text.units import blocks_of
from ...documents.table import read_rows
from ...engines.pytorch import load_model, store_model
from ...evaluation.bleu import character_bleu
from ...evaluation.general import GeneralSentence, replayed_sources, scored_pairs
from ...translator import Translator
from .adaptation import adapt
from .batches import Row

log = logging.getLogger(__name__)
FEWEST_PAIRS = 20
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.1, 500
_LONGEST_SOURCE = 300
_WATCHED_STRIDE = 2  # drift is measured several times, and half of the general pairs tell it well enough


def finetune(file: Path, output: Path, base: str | None, steps: int | None, specialise: bool = False) -> dict[str, Any]:
    """Store in `output` the translator `base`, adapted to the pairs in `file`.

    Unless it is to `specialise`, it is held to what it made of general text. Return the numbers of pairs, BLEU before
    and after on the held-out ones and on the bundled general ones, and the share of the training that is kept.
    """
    check_replaceable(output, "translator")
    translator = Translator(base, memory=False)
    folder = translator.stored.translators.get(SHARED)
    if folder is None:
        raise GujiError(f"{base} has a translator for each genre. Give one of the folders in it as --model.")
    vocabulary = folder.vocabulary
    held_out, given = _split([(row.source, row.target) for row in read_rows(file)], file)
    usable = [list(_training_rows(translator.pipeline.splitter, source, target)) for source, target in given]
    rows = [row for found in usable for row in found]
    if skipped := usable.count([]):
        reason = f"over {_LONGEST_SOURCE} characters, or with foreign text or rare characters on one side alone"
        if 2 * skipped > len(usable):
            raise GujiError(f"Most pairs in {file} are {reason}. Give one sentence in each row.")
        log.warning("guji: %d pairs are left out as %s.", skipped, reason)

    def bleu(outputs: Sequence[str], wanted: Sequence[str]) -> float:
        return round(character_bleu(*([vocabulary.normalise(text) for text in side] for side in (outputs, wanted))), 2)

    def scores(judged: Translator, when: str) -> list[Row]:
        """Put both scores into the report, and return the general sentences as they were translated."""
        log.info("guji: scoring the model %s training ...", when)
        own = [found.text for found in judged.translate_each([source for source, _ in held_out], context=False)]
        translated = _translated(judged, general)
        report[when] = bleu(own, [target for _, target in held_out])
        report[f"general_{when}"] = bleu([row.target for row in translated], [pair.target for pair in general])
        return translated

    general = scored_pairs()
    report: dict[str, Any] = {"trained": len(given) - skipped, "held_out": len(held_out)}
    watched = scores(translator, "before")[::_WATCHED_STRIDE]
    replayed, watched = ([], []) if specialise else (_translated(translator, replayed_sources()), watched)
    del translator  # a large one's memory is better spent on training

    model, fullness = load_model(folder), DecodingSettings.from_manifest(folder.manifest).fullness
    outdated = ("format", "version", "validation", "sharpness")
    facts = {key: value for key, value in folder.manifest.items() if key not in outdated}
    with TemporaryDirectory() as scratch:
        run = Path(scratch)
        report["kept_share"] = adapt(model, vocabulary, fullness, rows, replayed, watched, steps, run)
        store_model(run / "translator", "translator", model, model.config, vocabulary, facts)
        scores(Translator(run / "translator", memory=False), "after")
    store_model(output, "translator", model, model.config, vocabulary, facts | {"finetuned": report})
    return report


def _translated(translator: Translator, general: Sequence[GeneralSentence]) -> list[Row]:
    outputs = translator.translate_each([one.source for one in general], context=False)
    return [Row(one.source, found.text, one.genre) for one, found in zip(general, outputs, strict=True)]


def _split(pairs: Sequence[tuple[str, str]], file: Path) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """Hold out some sources, with every translation that the file has of them."""
    sources = sorted({han_only(source) for source, target in pairs if han_only(source) and han_only(target)})
    if len(sources) < FEWEST_PAIRS:
        raise GujiError(f"{file} has {len(sources)} different pairs in Chinese. Give at least {FEWEST_PAIRS}.")
    if sum(len(source) - len(target) for source, target in pairs) > 0.1 * sum(len(source) for source, _ in pairs):
        raise GujiError(f"The sources in {file} are longer than their translations. Put the Classical Chinese first.")
    held = set(random.Random(0).sample(sources, min(_MOST_HELD_OUT, round(_HELD_OUT_SHARE * len(sources)))))
    held_out, given = (
        [pair for pair in dict.fromkeys(pairs) if (han_only(pair[0]) in held) == side] for side in (True, False)
    )
    return held_out, given


def _training_rows(splitter: Splitter, source: str, target: str) -> Iterator[Row]:
    """Read a pair as its source would be read in use, and cut it into sentences if both sides have as many."""
    units, modern = splitter.split(list(blocks_of([source]))), splitter.reader.read(target)
    placeholders: dict[str, str] = {}
    for span in (span.strip() for unit in units for span in unit.spans.values()):
        placeholders.setdefault(span, PLACEHOLDERS[len(placeholders) % len(PLACEHOLDERS)])
    read = [
        unit.read.translate({code: placeholders[span.strip()] for code, span in unit.spans.items()}) for unit in units
    ]
    # A mark that only the target has, such as a dash, goes. So do quotation marks that only it has.
    dropped = "" if any(unit.quotes for unit in units) else OPEN_QUOTE + CLOSE_QUOTE
    written = "".join(
        placeholders.get(modern.kept[offset].strip(), WORD * (character == WORD))
        if character in (WORD, NOTE)
        else character
        for character, offset in zip(modern.text, modern.offsets, strict=True)
        if character not in dropped
    )
    parts = list(sentences(written, len(written) + 1))
    for one, other in zip(read, parts, strict=True) if len(read) == len(parts) else [("".join(read), written)]:
        copies = WORD not in other and all(one.count(mark) == other.count(mark) for mark in PLACEHOLDERS)
        if copies and han_only(one) and han_only(other) and max(len(one), len(other) / 3) <= _LONGEST_SOURCE:
            yield Row(one, other, "auto")
