"""Turn the upstream corpora into a `DatasetDict` on disk, and read it back."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from itertools import chain, filterfalse
from pathlib import Path
from typing import Any

from datasets import Dataset, DatasetDict, Features, List, Value

from ..core.errors import explained
from ..core.storage import atomic_folder, check_replaceable, read_manifest
from .cleaning import CleaningReport, clean, leak_rule
from .sources import CCPM_URL, CLASSICAL_MODERN_URL, Pair, read_ccpm, read_classical_modern
from .splits import ANTHOLOGY_SPLIT, SPLITS, UNTRANSLATED_SPLIT, VERSE_SPLIT, genre_of, split_of
from .untranslated import untranslated

_FEATURES = Features(
    source=Value("string"),
    target=Value("string"),
    book=Value("string"),
    chapter=Value("string"),
    line=Value("int32"),
    genre=Value("string"),
    supplied_names=List(List(Value("string"))),
)


def prepare(
    corpus: str | None, verse: str | None, output: Path, canon: Path | None = None
) -> tuple[DatasetDict, CleaningReport]:
    """Split by chapter, clean the training split alone, and save. A corpus that is not given is downloaded."""
    check_replaceable(output, "corpus")
    if canon:
        from .anthology import anthology_pairs  # only this needs CTranslate2
    anthology = anthology_pairs(canon) if canon else []
    prose = read_classical_modern(corpus or CLASSICAL_MODERN_URL)
    poems, lines = read_ccpm(verse or CCPM_URL)
    chapters: dict[str, list[list[Pair]]] = {split: [] for split in (*SPLITS, VERSE_SPLIT)}
    for chapter in filter(None, poems + prose):
        chapters[split_of(chapter[0].book, chapter[0].chapter)].append(chapter)
    training = chapters.pop("train")
    held_out = {split: [pair for chapter in own for pair in chapter] for split, own in chapters.items()}
    unseen = [pair for own in held_out.values() for pair in own]
    train, report = clean(training, unseen)
    added = {UNTRANSLATED_SPLIT: untranslated(chain.from_iterable(training), lines, train), ANTHOLOGY_SPLIT: anthology}
    added = {split: list(filterfalse(leak_rule(unseen), own)) for split, own in added.items() if own}
    return save_corpus({"train": train, **held_out, **added}, output, **vars(report)), report


def save_corpus(pairs: Mapping[str, Sequence[Pair]], output: Path, **facts: Any) -> DatasetDict:
    splits = DatasetDict({split: _dataset(own) for split, own in pairs.items()})
    with atomic_folder(output, "corpus", **facts) as draft:
        splits.save_to_disk(str(draft), num_shards=dict.fromkeys(splits, 1))
    return splits


def load_corpus(folder: Path) -> DatasetDict:
    cure = "Make one with `guji data prepare`."
    read_manifest(folder, "corpus", cure)
    with explained(f"Cannot read the corpus in {folder}", cure):
        return DatasetDict.load_from_disk(str(folder))


def corpus_fingerprint(folder: Path) -> str:
    """A digest of the training pairs, by which a checkpoint knows its data."""
    digest = sha256()
    for batch in load_corpus(folder)["train"].select_columns(["source", "target"]).iter(50_000):
        digest.update("\n".join(batch["source"] + batch["target"]).encode())
    return digest.hexdigest()


def _dataset(pairs: Sequence[Pair]) -> Dataset:
    columns = {
        name: [genre_of(pair.book) if name == "genre" else getattr(pair, name) for pair in pairs] for name in _FEATURES
    }
    return Dataset.from_dict(columns, features=_FEATURES)
