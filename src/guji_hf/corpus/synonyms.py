"""More pairs for a scarce genre: swap a character for a synonym, where the parse stays the same."""

import random
import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from ..core.stages.edges import character_edges
from ..core.text.characters import HAN_CHARACTER, NUMERALS
from ..core.text.vocabulary import Vocabulary

_LEAST_PAIRS = 10
_LEAST_SHARE = 0.1  # of a character's occurrences that have its translation
_LEAST_LIFT = 8  # how many times commoner that translation is there than elsewhere
_LEAST_COSINE = 0.3


class Synonyms(NamedTuple):
    meaning: str  # the modern word that they share
    others: str


def learn_synonyms(pairs: Sequence[tuple[str, str]], vocabulary: Vocabulary, vectors: Tensor) -> dict[str, Synonyms]:
    """Characters that translators most often render by the same word, and whose skip-gram vectors are near."""
    sources = [set(vocabulary.encode_characters(source)) for source, _ in pairs]
    targets = [
        set(ids) - own for ids, own in zip(vocabulary.encode_targets([t for _, t in pairs]), sources, strict=True)
    ]
    left, right = (_occurrences(side, len(vocabulary)) for side in (sources, targets))
    in_sources, in_targets = (side.sum(dim=0).to_dense() for side in (left, right))
    with warnings.catch_warnings(action="ignore"):  # that sparse products are in beta
        together = torch.sparse.mm(left.T, right).to_dense()
    best = (together / (in_sources[:, None] + in_targets + 1)).argmax(dim=1)  # by Dice's coefficient

    groups = defaultdict(list)
    for token, meaning in enumerate(best.tolist()):
        count, character = together[token, meaning], vocabulary.tokens[token]
        chance = max(_LEAST_SHARE, _LEAST_LIFT * float(in_targets[meaning]) / len(pairs))
        if count >= max(_LEAST_PAIRS, chance * in_sources[token]) and HAN_CHARACTER.match(character):
            groups[vocabulary.tokens[meaning]].append(token)
    directions = functional.normalize(vectors - vectors.mean(dim=0))
    table = {}
    for word, tokens in groups.items():
        for token in tokens:
            near = [one for one in tokens if one != token and directions[one] @ directions[token] > _LEAST_COSINE]
            if near and vocabulary.tokens[token] not in NUMERALS:
                table[vocabulary.tokens[token]] = Synonyms(word, vocabulary.decode(near))
    return table


def with_synonyms(
    pairs: Sequence[tuple[str, str]], table: Mapping[str, Synonyms], nlp: Any, most: int, rng: random.Random
) -> list[tuple[str, str]]:
    """Try `most` swaps of a character that its target renders in the shared sense. Return those that parse alike."""
    tried: list[tuple[str, str, str]] = []
    for source, target in rng.sample(list(pairs), len(pairs)):
        rendered = [one for one in source if one in table and one not in target and table[one].meaning in target]
        if rendered and len(tried) < most:
            old = rng.choice(rendered)
            tried.append((source, source.replace(old, rng.choice(table[old].others)), target))
    before, after = (map(character_edges, nlp.pipe([swap[side] for swap in tried])) for side in (0, 1))
    return [swap[1:] for swap, old, new in zip(tried, before, after, strict=True) if old == new]


def _occurrences(sentences: Sequence[set[int]], size: int) -> Tensor:
    places = torch.tensor([(number, token) for number, tokens in enumerate(sentences) for token in tokens])
    return torch.sparse_coo_tensor(places.T, torch.ones(len(places)), (len(sentences), size), check_invariants=True)
