"""Decide each sentence's genre: evidence from a model, and a vote among neighbours."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from ..results import Genre
from ..text.characters import HAN, HAN_CHARACTER, PAUSES
from .ngrams import place_scores, runs

GENRES: tuple[Genre, ...] = get_args(Genre)
ROUTER_PATTERNS = [pattern for length in (1, 2, 3) for pattern in runs(length, 0, 0)]
SENTENCE_START = "^"  # its weight is the router's bias
# Takes sentences as `wording` gives them; returns for each the log-odds that it is historical.
GenreModel = Callable[[Sequence[str]], Sequence[float]]

_NOT_WORDING = re.compile(f"[^{HAN}{PAUSES}《》]+")
_USUAL_LENGTH = 20
_CHANGE_CHANCE = 1e-3  # that the genre changes between two sentences
# Neighbours share names and topics, so their evidence is not independent and must count for less.
_VOTE_SHARE, _STRONGEST_VOTE = 0.5, 3.0


@dataclass(frozen=True)
class Router:
    """The classifier's light student: a linear model of character n-grams."""

    weights: NDArray[np.float32]

    def __call__(self, sentences: Sequence[str]) -> list[float]:
        marked = [SENTENCE_START + sentence for sentence in sentences]
        return [
            float(scores.sum()) * length_scale(len(scores))
            for scores in place_scores(self.weights, marked, ROUTER_PATTERNS)
        ]


def length_scale(characters: int) -> float:
    """The n-grams of a sentence overlap in what they tell, so its evidence grows as the root of its length."""
    return math.sqrt(_USUAL_LENGTH / characters)


def wording(text: str) -> str:
    """What a genre model reads. Quotation marks and foreign text tell of the edition, not of the book."""
    return _NOT_WORDING.sub("", text)


def evidence(model: GenreModel, texts: Sequence[str]) -> list[float]:
    """The log-odds of each text alone. One with no Chinese says nothing."""
    found = iter(model([wording(text) for text in texts if HAN_CHARACTER.search(text)]))
    return [next(found) if HAN_CHARACTER.search(text) else 0.0 for text in texts]


def beliefs(log_odds: Sequence[float], before: float = 0.0) -> list[float]:
    """What the earlier sentences say about each sentence, and about the one after the last.

    This is one direction of a two-state hidden Markov model. A sentence's own log-odds and the beliefs from
    both directions add up to its vote.
    """
    found = [before]
    for own in log_odds:
        odds = math.exp(found[-1] + _tempered(own))
        found.append(math.log((odds + _CHANGE_CHANCE) / (1 + odds * _CHANGE_CHANCE)) if own else found[-1])
    return found


def vote(log_odds: Sequence[float], before: Sequence[float]) -> list[float]:
    """The log-odds of each sentence of a document among its neighbours. `before` is from `beliefs`."""
    after = beliefs(log_odds[::-1])[-2::-1]
    # With neighbours to hear, a sentence counts no more than one of them.
    return [
        left + right + (_tempered(own) if left or right else own)
        for own, left, right in zip(log_odds, before, after, strict=False)
    ]


def _tempered(log_odds: float) -> float:
    return max(-_STRONGEST_VOTE, min(_STRONGEST_VOTE, _VOTE_SHARE * log_odds))


def chance(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def likelier(historical: float) -> tuple[Genre, float]:
    """The likelier genre and its probability, given the probability of the historical one."""
    return GENRES[historical < 0.5], round(max(historical, 1 - historical), 3)
