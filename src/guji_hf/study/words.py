"""Cut a sentence into the dictionary's words, and read each."""

import re
from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

from ..core.stages.name_memory import NameWeights, sure_names
from ..core.text.characters import BOOK_TITLE, HAN, HAN_CHARACTER
from ..core.text.surnames import PLAIN_SURNAMES
from .dictionary import dictionary, longest_headword
from .evidence import IN_PLACE, Evidence, places_of
from .senses import Candidate, ranked_senses
from .syllables import usual_reading

_PLAIN_NAME = re.compile(f"[{PLAIN_SURNAMES}][{HAN}]")
_EVERYWHERE = 12  # the spread of characters that are so common that any two of them meet by chance


class Match(NamedTuple):
    start: int  # places in the main text
    end: int
    syllables: list[str]
    candidates: list[Candidate]  # the likeliest first; none if the dictionary lacks the character
    in_name: bool = False  # whether it is part of a name or title, where it has no sense of its own

    @property
    def places(self) -> range:
        return range(self.start, self.end)


def matches(evidence: Evidence, weights: NameWeights, cuts: Set[int]) -> list[Match]:
    """In order. Every Chinese character is in exactly one, and none runs across the `cuts`."""
    named = _named(evidence, weights)
    singles = {
        place: _single(evidence, place, named)
        for place, character in enumerate(evidence.source)
        if HAN_CHARACTER.match(character)
    }
    scored = [(_plausibility(word, evidence, singles, weights), word) for word in _longer_words(evidence)]
    chosen = []
    for score, word in sorted(scored, key=lambda pair: -pair[0]):
        if score > 0 and cuts.isdisjoint(word.places[1:]) and all(place in singles for place in word.places):
            chosen.append(word)
            for place in word.places:
                del singles[place]
    return sorted([*chosen, *singles.values()], key=lambda match: match.start)


def _single(evidence: Evidence, place: int, named: Mapping[int, bool]) -> Match:
    candidates, phrase = ranked_senses(evidence, place, place + 1), evidence.phrases.get(place)
    usual = usual_reading(evidence.source[place])
    readings = [one.sense.pinyin for one in candidates]
    if named.get(place):
        readings = [one.sense.pinyin for one in candidates if one.sense.is_surname]
    elif place in named and usual in readings and not (candidates[0].cued or phrase):
        readings = []
    return Match(place, place + 1, readings[:1] or [phrase.syllable if phrase else usual], candidates, place in named)


def _longer_words(evidence: Evidence) -> Iterator[Match]:
    source, entries = evidence.source, dictionary()
    for start in range(len(source)):
        for end in range(start + 2, min(len(source), start + longest_headword()) + 1):
            if source[start:end] in entries and (candidates := ranked_senses(evidence, start, end)):
                yield Match(start, end, candidates[0].sense.pinyin.split(), candidates)


def _plausibility(word: Match, evidence: Evidence, singles: Mapping[int, Match], weights: NameWeights) -> float:
    """Above zero if these characters are the word, and do not merely stand side by side."""
    start, end, source, spread = word.start, word.end, evidence.source, weights.spread_of
    copied, rendered = evidence.copied(start, end), max(candidate.rendered for candidate in word.candidates)
    score = 1.0 + 2.0 * (end - start - 2) + 4.0 * rendered + 2.0 * word.candidates[0].cued + copied
    if evidence.translation:
        score -= 1.5 * all(spread(character) >= _EVERYWHERE for character in source[start:end])
    for inner, outer, own in ((start, start - 1, start), (end - 1, end, end - 2)):
        if inner in singles and outer in singles:
            # The character at this edge may belong with its neighbour: in a name, a copied word or a commoner pair.
            first = min(inner, outer)
            pair, lead = source[first : first + 2], spread(source[first : first + 2]) - spread(source[own : own + 2])
            score -= 4.0 * (singles[inner].in_name and singles[outer].in_name)
            score -= 2.5 * (not copied and evidence.copied(first, first + 2))
            score -= 1.2 * (lead > 3) + 0.05 * lead * (pair in dictionary())
    return score


def _named(evidence: Evidence, weights: NameWeights) -> dict[int, bool]:
    """By place in a name or title, whether it is a surname. A given name alone counts if the translation fills it."""
    source = evidence.source
    found = {place: False for title in BOOK_TITLE.finditer(source) for place in range(*title.span(1))}
    for start in (plain.start() for plain in _PLAIN_NAME.finditer(source)):
        if start not in evidence.phrases and evidence.copied(start, start + 2):
            found |= {start: True, start + 1: False}
    for name in sure_names(evidence.translation, weights):
        for start in places_of(name.given, source):
            end = start + len(name.given)
            if evidence.support(start, end, name.surname + name.given) > IN_PLACE:
                found |= dict.fromkeys(range(start, end), False)
    for name in sure_names(source, weights):
        given = name.start + len(name.surname)
        if evidence.copied(name.start, end := given + len(name.given)):
            found |= {place: place < given for place in range(name.start, end)}
    return found
