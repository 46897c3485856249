"""Train the vocabulary and its Entropy-SkipGram table."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate.utils import send_to_device, set_seed
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file
from torch import Tensor

from ...core.errors import explained
from ...core.pipeline.components import SHARED
from ...core.stages.edges import character_edges, load_parser
from ...core.storage import atomic_folder, check_replaceable, read_manifest
from ...core.text.vocabulary import Vocabulary
from ...corpus.prepare import corpus_fingerprint, load_corpus
from ...corpus.runs import running_text
from ...syntax.relations import PUBLISHED_WEIGHTS, RELATIONS, entropy_weights
from ..loop import Task, start_accelerator, train
from ..recipe import EmbeddingsRecipe, Recipe
from .cbow import Cbow, stretches
from .skipgram import BOUNDARY, EntropySkipGram, Link, Pairs, WordVectors, count_pairs
from .tokenizer import train_vocabulary

log = logging.getLogger(__name__)
_TABLE_FILE, _SHARED_TABLE = "skipgram.safetensors", "skipgram"


def train_embeddings(recipe: Recipe, corpus: Path, parser: str, run: Path) -> None:
    """`parser` is the name or folder of any spaCy pipeline. Separate translators each get a table of their own."""
    settings, output = recipe.embeddings, run / "embeddings"
    check_replaceable(output, "embeddings")
    pairs, nlp = running_text(load_corpus(corpus)["train"]), load_parser(parser)
    accelerator = start_accelerator(recipe.precision, run)
    set_seed(recipe.seed)

    sources, genres = pairs["source"][:], pairs["genre"][:]
    vocabulary = train_vocabulary(recipe.tokenizer, sources, pairs["target"][:])
    sources = [vocabulary.normalise(source) for source in sources]
    links: dict[str, list[Link]] = {genre: [] for genre in sorted(set(genres))}
    weights: dict[str, dict[str, float]] = {}
    if settings.method == "entropy-skipgram":
        found, weights = _link_characters(nlp, sources, genres, settings)
        links |= found
    stream = np.fromiter((token for text in sources for token in (BOUNDARY, *vocabulary.encode_characters(text))), int)
    identity = {
        "corpus": corpus_fingerprint(corpus),
        "tokenizer": recipe.tokenizer.model_dump(),
        "recipe": settings.model_dump(exclude={"schedule"}, exclude_defaults=True),
        "parser": weights,
    }

    def fit(name: str, stream: NDArray[np.int64], links: Sequence[Link]) -> Tensor:
        # The table is learned for the characters that occur, numbered densely.
        ids, frequencies = np.unique(stream[stream != BOUNDARY], return_counts=True)
        stream = np.where(stream == BOUNDARY, BOUNDARY, np.searchsorted(ids, stream))
        vectors, batches = _learner(settings, stream, links, torch.from_numpy(frequencies))

        @torch.no_grad()
        def validate() -> dict[str, float]:
            losses = (vectors(send_to_device(batch, accelerator.device)) for batch in batches)
            return {"loss": round(float(sum(losses)), 4)}

        train(Task(name, vectors, lambda _: batches, validate, identity), settings.schedule, accelerator, run)
        table = torch.zeros(len(vocabulary), settings.dimensions)
        table[torch.from_numpy(ids)] = vectors.centre.detach().cpu()
        return table

    tables = {_SHARED_TABLE: fit("embeddings", stream, [link for own in links.values() for link in own])}
    for genre in links if recipe.translator.separate else ():
        inside = np.repeat([own == genre for own in genres], [len(source) + 1 for source in sources])
        tables[genre] = fit(f"embeddings-{genre}", np.where(inside, stream, BOUNDARY), links[genre])
    if accelerator.is_main_process:
        with atomic_folder(output, "embeddings", relation_weights=weights, recipe=settings.model_dump()) as draft:
            vocabulary.save(draft)
            save_file(tables, draft / _TABLE_FILE)


def load_embeddings(folder: Path, key: str = SHARED) -> tuple[Vocabulary, Tensor]:
    """Return the vocabulary and a genre's table, in which a token that no source has is all zeros."""
    cure = "Run `guji train embeddings` first, with the same recipe."
    read_manifest(folder, "embeddings", cure)
    with explained(f"Cannot read the {key} embeddings in {folder}", cure):
        return Vocabulary.load(folder), load_file(folder / _TABLE_FILE)[_SHARED_TABLE if key == SHARED else key]


def embeddings_fingerprint(folder: Path) -> str:
    return sha256((folder / _TABLE_FILE).read_bytes()).hexdigest()


def _learner(
    recipe: EmbeddingsRecipe, stream: NDArray[np.int64], links: Sequence[Link], frequencies: Tensor
) -> tuple[WordVectors, Sequence[Any]]:
    """The model of the recipe's method, and the batches of an epoch."""
    if recipe.method == "cbow":
        cbow = Cbow(frequencies, recipe.dimensions, recipe.negatives, recipe.window, recipe.subsample)
        return cbow, stretches(stream)
    counted = count_pairs(stream, links, len(frequencies), recipe.window, recipe.subsample)
    counted.weight.div_(counted.weight.sum())
    counted.beta.mul_(recipe.relation_gain)
    skipgram = EntropySkipGram(frequencies, recipe.dimensions, recipe.negatives)
    group = torch.randperm(len(frequencies))[counted.centre] // recipe.batch_characters
    return skipgram, [Pairs(*(column[group == number] for column in counted)) for number in group.unique()]


def _link_characters(
    nlp: Any, sources: Sequence[str], genres: Sequence[str], recipe: EmbeddingsRecipe
) -> tuple[dict[str, list[Link]], dict[str, dict[str, float]]]:
    """Parse an even sample. Return each genre's links, as positions in the stream of all sources, and weights."""
    sample = range(0, len(sources), -(-len(sources) // recipe.parsed_sentences))
    log.info("embeddings: parsing %d sentences", len(sample))
    ends = np.cumsum([len(source) + 1 for source in sources]).tolist()
    edges: dict[str, list[tuple[int, int, str]]] = defaultdict(list)
    for number, doc in zip(sample, nlp.pipe((sources[number] for number in sample), batch_size=128), strict=True):
        start = ends[number] - len(sources[number])
        edges[genres[number]] += [
            (start + edge.dependent, start + edge.head, edge.relation)
            for edge in character_edges(doc)
            if edge.relation in RELATIONS
        ]
    links, weights = {}, {}
    for genre, found in sorted(edges.items()):
        measured = entropy_weights(Counter(relation for *_, relation in found))
        betas = measured if recipe.relation_weights == "measured" else PUBLISHED_WEIGHTS[genre]
        weights[genre] = dict(zip(RELATIONS, betas, strict=True))
        links[genre] = [Link(first, second, weights[genre][relation]) for first, second, relation in found]
    return links, weights
