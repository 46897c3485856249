"""Draw data of the paper's sizes from the splits of a prepared corpus. Every variant gets the same."""

import random
from collections.abc import Sequence
from pathlib import Path

from ..core.errors import GujiError
from ..core.pipeline.components import SHARED
from ..core.stages.routing import GENRES
from ..core.storage import read_manifest
from ..corpus.prepare import corpus_fingerprint, load_corpus, save_corpus
from ..corpus.runs import running_text
from ..corpus.sources import Pair
from ..corpus.splits import SPLITS, genre_of
from ..engines.folder import BUNDLED, ModelFolder
from ..engines.pytorch import as_tensors
from ..training.recipe import Recipe, changed
from ..training.translator.batches import Row
from ..training.translator.rows import mixed_rows, rows_of

_SKIPGRAM = "encoder.embedding.skipgram"


def draw_sample(recipe: Recipe, corpus: Path, output: Path) -> None:
    """Write the sample as a corpus. One that is there already must be of the same corpus and recipe."""
    facts = {"corpus": corpus_fingerprint(corpus), "recipe": recipe.model_dump()}
    if output.exists():
        cure = "Choose another --run folder."
        stored = read_manifest(output, "corpus", cure)
        variants = {"reproduce": {"arms": recipe.reproduce.arms}}  # more may be added to a finished run
        if stored.get("corpus") != facts["corpus"] or changed(Recipe(**stored["recipe"]), variants) != recipe:
            raise GujiError(f"{output.parent} was begun with another corpus, recipe or BERT. {cure}")
        return

    rows = {
        split: rows_of(running_text(pairs), SHARED) for split, pairs in load_corpus(corpus).items() if split in SPLITS
    }
    # The bundled translator's vectors say which characters are near enough to be synonyms.
    bundled = ModelFolder.open(BUNDLED / "translator")
    vectors = as_tensors(bundled.weights(_SKIPGRAM))[_SKIPGRAM]
    mix, rng = recipe.translator.mix, random.Random(recipe.seed)
    rows["train"] = mixed_rows(rows["train"], mix, bundled.vocabulary, vectors, output.parent, recipe.seed)
    held_out = recipe.reproduce.test_pairs_per_genre
    sizes = zip(SPLITS, (mix.pairs_per_genre or len(rows["train"]), held_out, held_out), strict=True)
    save_corpus({split: _drawn(rows[split], size, rng, split) for split, size in sizes}, output, **facts)


def _drawn(rows: Sequence[Row], size: int, rng: random.Random, split: str) -> list[Pair]:
    drawn = []
    for genre in GENRES:
        if not (own := [row for row in rows if genre_of(row.book) == genre]):
            raise GujiError(f"The corpus has no {genre} pairs in its {split} split. Prepare a larger corpus.")
        drawn += rng.sample(own, min(size, len(own)))
    return [Pair(row.source, row.target, row.book, "", line) for line, row in enumerate(drawn, 1)]
