"""Train the vocabulary and its Entropy-SkipGram table."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import numpy as np
import spacy
import torch
from accelerate.utils import set_seed
from safetensors.torch import load_file, save_file
from torch import Tensor

from ..core.edges import character_edges
from ..core.errors import explained
from ..core.storage import atomic_folder, check_replaceable, read_manifest
from ..core.vocabulary import Vocabulary
from ..corpus.prepare import corpus_fingerprint, load_corpus
from ..syntax.relations import PUBLISHED_WEIGHTS, RELATIONS, entropy_weights
from .loop import Task, start_accelerator, train
from .recipe import EmbeddingsRecipe, Recipe
from .skipgram import BOUNDARY, EntropySkipGram, Link, Pairs, count_pairs
from .tokenizer import train_vocabulary

log = logging.getLogger(__name__)
_TABLE_FILE = "skipgram.safetensors"


def train_embeddings(recipe: Recipe, corpus: Path, parser: str, run: Path) -> None:
    """`parser` is the name or folder of any spaCy pipeline."""
    settings, output = recipe.embeddings, run / "embeddings"
    check_replaceable(output, "embeddings")
    pairs = load_corpus(corpus)["train"]
    with explained(f"Cannot load the parser {parser}", "Give a spaCy pipeline, or run `guji train parser`."):
        nlp = spacy.load(parser, exclude=["tagger", "ner"])
    accelerator = start_accelerator(recipe.precision, run)
    set_seed(recipe.seed)

    sources = pairs["source"][:]
    vocabulary = train_vocabulary(recipe.tokenizer, sources, pairs["target"][:])
    sources = [vocabulary.normalise(source) for source in sources]
    links, weights = _link_characters(nlp, sources, pairs["genre"][:], settings)
    stream = np.fromiter((token for text in sources for token in (BOUNDARY, *vocabulary.encode_characters(text))), int)
    # The table is learned for the characters that occur, numbered densely.
    ids, frequencies = np.unique(stream[stream != BOUNDARY], return_counts=True)
    stream = np.where(stream == BOUNDARY, BOUNDARY, np.searchsorted(ids, stream))
    counted = count_pairs(stream, links, len(ids), settings.window, settings.subsample)
    counted.weight.div_(counted.weight.sum())

    skipgram = EntropySkipGram(torch.from_numpy(frequencies), settings.dimensions, settings.negatives)
    group = torch.randperm(len(ids))[counted.centre] // settings.batch_characters
    batches = [Pairs(*(column[group == number] for column in counted)) for number in group.unique()]

    @torch.no_grad()
    def validate() -> dict[str, float]:
        losses = (skipgram(Pairs(*(column.to(accelerator.device) for column in batch))) for batch in batches)
        return {"loss": round(float(sum(losses)), 4)}

    identity = {
        "corpus": corpus_fingerprint(corpus),
        "tokenizer": recipe.tokenizer.model_dump(),
        "recipe": settings.model_dump(exclude={"schedule"}),
        "parser": weights,
    }
    train(Task("embeddings", skipgram, lambda _: batches, validate, identity), settings.schedule, accelerator, run)
    if accelerator.is_main_process:
        table = torch.zeros(len(vocabulary), settings.dimensions)
        table[ids] = skipgram.centre.detach().cpu()
        with atomic_folder(output, "embeddings", relation_weights=weights, recipe=settings.model_dump()) as draft:
            vocabulary.save(draft)
            save_file({"skipgram": table}, draft / _TABLE_FILE)


def load_embeddings(folder: Path) -> tuple[Vocabulary, Tensor]:
    """Return the vocabulary and its table, in which a token that no source has is all zeros."""
    cure = "Run `guji train embeddings` first."
    read_manifest(folder, "embeddings", cure)
    with explained(f"Cannot read the embeddings in {folder}", cure):
        return Vocabulary.load(folder), load_file(folder / _TABLE_FILE)["skipgram"]


def embeddings_fingerprint(folder: Path) -> str:
    return sha256((folder / _TABLE_FILE).read_bytes()).hexdigest()


def _link_characters(
    nlp: spacy.Language, sources: Sequence[str], genres: Sequence[str], recipe: EmbeddingsRecipe
) -> tuple[list[Link], dict[str, dict[str, float]]]:
    """Parse an even sample. Return its links, as positions in the stream of all sources, and each genre's weights."""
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
    links, weights = [], {}
    for genre, found in sorted(edges.items()):
        measured = entropy_weights(Counter(relation for *_, relation in found))
        betas = measured if recipe.relation_weights == "measured" else PUBLISHED_WEIGHTS[genre]
        weights[genre] = dict(zip(RELATIONS, betas, strict=True))
        links += [Link(first, second, weights[genre][relation]) for first, second, relation in found]
    return links, weights
