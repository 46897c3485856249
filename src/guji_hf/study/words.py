"""Cut a sentence into the dictionary's words."""

from collections.abc import Iterator
from typing import NamedTuple

from ..core.stages.name_memory import NameWeights, sure_names
from ..core.text.characters import HAN_CHARACTER
from .dictionary import dictionary, longest_headword
from .evidence import Evidence
from .senses import Candidate, ranked_senses


class Match(NamedTuple):
    start: int  # places in the main text
    end: int
    candidates: list[Candidate]  # the likeliest first; none if the dictionary lacks the character
    in_name: bool = False  # whether it is part of somebody's name, where it has no sense of its own


def matches(evidence: Evidence, weights: NameWeights) -> list[Match]:
    """Every Chinese character is in exactly one."""
    source, named = evidence.source, _named(evidence, weights)
    singles = {
        place: Match(place, place + 1, ranked_senses(evidence, place, place + 1), place in named)
        for place, character in enumerate(source)
        if HAN_CHARACTER.match(character)
    }
    scored = [(_plausibility(word, evidence, singles, weights), word) for word in _longer_words(evidence)]
    chosen = []
    for score, word in sorted(scored, key=lambda pair: -pair[0]):
        places = range(word.start, word.end)
        if score > 0 and all(place in singles for place in places):
            chosen.append(word)
            singles = {place: single for place, single in singles.items() if place not in places}
    return sorted([*chosen, *singles.values()], key=lambda match: match.start)


def _longer_words(evidence: Evidence) -> Iterator[Match]:
    source, entries = evidence.source, dictionary()
    for start in range(len(source)):
        for end in range(start + 2, min(len(source), start + longest_headword()) + 1):
            if source[start:end] in entries:
                yield Match(start, end, ranked_senses(evidence, start, end))


def _plausibility(word: Match, evidence: Evidence, singles: dict[int, Match], weights: NameWeights) -> float:
    """Above zero if these characters are the word, and do not merely stand side by side."""
    start, end, source = word.start, word.end, evidence.source
    rendered = max(candidate.rendered for candidate in word.candidates)
    score = 1.0 + 2.0 * (end - start - 2) + 4.0 * rendered + 2.0 * word.candidates[0].cued
    score += evidence.copied(start, end)
    for inner, outer in ((start, start - 1), (end - 1, end)):
        if outer in singles:
            pair = min(inner, outer)
            # The character at this edge belongs with its neighbour: in a name, a copied word or a commoner pair.
            score -= 4.0 * (singles[inner].in_name and singles[outer].in_name)
            score -= 2.5 * (evidence.copied(pair, pair + 2) and not evidence.copied(start, end))
            if source[pair : pair + 2] in dictionary():
                score += 0.05 * (weights.spread_of(source[start:end][:2]) - weights.spread_of(source[pair : pair + 2]))
    return score


def _named(evidence: Evidence, weights: NameWeights) -> set[int]:
    """The places of full names, and of given names to which the translation adds the surname."""
    source, places = evidence.source, set[int]()
    for name in sure_names(source, weights):
        end = name.start + len(name.surname + name.given)
        if evidence.copied(name.start, end):
            places.update(range(name.start, end))
    for name in sure_names(evidence.translation, weights):
        for start in range(len(source)):
            end = start + len(name.given)
            if source[start:end] == name.given and evidence.support(start, end, name.surname + name.given) > 0.6:
                places.update(range(start, end))
    return places
