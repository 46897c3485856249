"""Which of its senses a word has in a sentence."""

from collections import defaultdict
from typing import NamedTuple

from ..core.text.characters import HAN_CHARACTER
from .dictionary import Sense, dictionary
from .evidence import IN_PLACE, Evidence, places_of

# Scores are in the manner of log-odds.
_FIRST_SENSE, _EACH_LATER_SENSE = 0.7, 0.25
_SHORT_CUE, _LONG_CUE = 2.5, 5.0  # two characters may also meet by chance
_LONG_RENDERING, _SHORT_RENDERING = 4.0, 2.2
_MODERN_WORD, _IDIOM = 1.2, 4.0  # for the reading that a character has in it
_IN_PLACE, _OUT_OF_PLACE = 1.0, -4.0


class Candidate(NamedTuple):
    sense: Sense
    score: float
    rank: int  # in the entry, from 0
    rendered: float  # from 0 to 1: how plainly the translation shows this sense
    cue: int  # the length of the longest of its cues that stands here

    @property
    def cued(self) -> bool:
        return self.cue > 0


def ranked_senses(evidence: Evidence, start: int, end: int) -> list[Candidate]:
    """The senses of `source[start:end]`, the likeliest first. A known reading rules out the senses of other ones."""
    source, word, found = evidence.source, evidence.source[start:end], []
    for rank, sense in enumerate(dictionary().get(word, ())):
        if any(evidence.readings.get(place, own) != own for place, own in enumerate(sense.pinyin.split(), start)):
            continue
        cue = max((len(cue) for cue in sense.cues if _stands_in(cue, source, start, word)), default=0)
        shown = max((_weight(one, word) * evidence.support(start, end, one) for one in sense.renderings), default=0.0)
        score = shown + _fit(sense.gloss, source, start, end) + (-_EACH_LATER_SENSE * rank if rank else _FIRST_SENSE)
        score += (_LONG_CUE if cue > 2 else _SHORT_CUE) if cue else 0
        found.append(Candidate(sense, score, rank, shown / _LONG_RENDERING, cue))
    if len(word) == 1 and len({one.sense.pinyin for one in found}) > 1:
        readings = _readings(evidence, start, is_rendered=any(one.rendered > IN_PLACE for one in found))
        found = [one._replace(score=one.score + readings[one.sense.pinyin]) for one in found]
    return sorted(found, key=lambda candidate: -candidate.score)


def _readings(evidence: Evidence, place: int, is_rendered: bool) -> defaultdict[str, float]:
    """What today's words say for each reading. A listed rendering says more: 劝说 renders shuì, but is read shuō."""
    scores = defaultdict(float, {} if is_rendered else {evidence.modern_reading(place): _MODERN_WORD})
    if phrase := evidence.phrases.get(place):
        scores[phrase.syllable] += _IDIOM if phrase.length > 2 else _MODERN_WORD
    return scores


def _stands_in(cue: str, source: str, start: int, word: str) -> bool:
    return any(source.startswith(cue, start - place) for place in places_of(word, cue) if place <= start)


def _weight(rendering: str, word: str) -> float:
    """A translation that only copies the word says little about it."""
    return 1.0 if rendering == word else _LONG_RENDERING if len(rendering) > 1 else _SHORT_RENDERING


def _fit(gloss: str, source: str, start: int, end: int) -> float:
    """A particle's gloss begins with its place in the clause."""
    first = not (start and HAN_CHARACTER.match(source, start - 1))
    last = not HAN_CHARACTER.match(source, end) or source[end] in "哉乎也矣耳夫邪耶欤"
    fits = {"句首": first, "句末": last and not first}.get(gloss[:2])
    return 0.0 if fits is None else _IN_PLACE if fits else _OUT_OF_PLACE
