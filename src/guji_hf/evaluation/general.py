"""A small bundled set of general sentences, for users who have no corpus. Its translations are model-written."""

import csv
from typing import NamedTuple

from ..core.storage import read_manifest
from ..engines.folder import BUNDLED

_FOLDER = BUNDLED / "general"


class GeneralSentence(NamedTuple):
    source: str
    genre: str
    target: str = ""


def scored_pairs() -> list[GeneralSentence]:
    """Pairs to score on, which nothing is trained on."""
    return _read("scored.tsv")


def replayed_sources() -> list[GeneralSentence]:
    """Other sentences, without translations, on which fine-tuning holds a model to its own output."""
    return _read("replayed.tsv")


def _read(name: str) -> list[GeneralSentence]:
    read_manifest(_FOLDER, "general", "Install guji-hf again.")
    with (_FOLDER / name).open(encoding="utf-8", newline="") as file:
        return [GeneralSentence(**row) for row in csv.DictReader(file, delimiter="\t")]
