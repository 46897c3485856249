"""Which words of a sentence a teacher would explain."""

from collections.abc import Sequence
from math import log

from ..core.stages.name_memory import NameWeights
from ..core.text.characters import han_only, is_rare
from .evidence import Evidence
from .syllables import usual_reading
from .words import Match

# In log-odds that a commentary has a note on the word. Beside the anthology's own notes, only the hardest are added.
_HARD, _VERY_HARD = -2.3, -0.5
_CHARACTERS_A_NOTE = 3
_SHOWN = 0.4  # more than a mere copy gives a sense
# A student meets these in the first lessons. They get a note only as a loan or in an unusual reading.
_ELEMENTARY = frozenset(
    "之乎者也矣哉而以于其为曰不无有吾我所则与此何皆亦又是人一二三十百千万大小上下中可能自今日年欲至未知言如来得在时"
)


def hard_words(
    evidence: Evidence, found: Sequence[Match], taken: Sequence[list[int]], weights: NameWeights
) -> list[Match]:
    """Those that deserve a note, apart from the places `taken` by notes already. A word comes once for each sense."""
    source, hard = evidence.source, dict[tuple[str, str], tuple[float, Match]]()
    noted = {"".join(source[place] for place in places) for places in taken}
    used = {place for places in taken for place in places}
    for match in found:
        word = source[match.start : match.end]
        if match.candidates and not match.in_name and word not in noted and used.isdisjoint(match.places):
            # A long sentence has fewer notes for its length.
            score = _hardness(evidence, match, weights) - 0.5 * (log(min(len(found), 40)) - 2.5)
            if score > (_VERY_HARD if taken else _HARD):
                hard.setdefault((word, match.candidates[0].sense.gloss), (score, match))
    room = 1 + sum(len(match.places) for match in found) // _CHARACTERS_A_NOTE - len(taken)
    return [match for _, match in sorted(hard.values(), key=lambda pair: -pair[0])[: max(0, room)]]


def _hardness(evidence: Evidence, match: Match, weights: NameWeights) -> float:
    """The weights are those of a logistic regression, rounded. docs/study.md says on what."""
    word, best = evidence.source[match.start : match.end], match.candidates[0]
    gloss, is_long = best.sense.gloss, len(word) > 1
    is_loan, is_read_unusually = "同“" in gloss, match.syllables != list(map(usual_reading, word))
    if word in _ELEMENTARY and not (is_loan or (is_read_unusually and best.rank)):
        return float("-inf")
    is_evident = (best.cued or best.rendered > _SHOWN or is_rare(word)) and not best.sense.is_surname
    if not (is_long or is_evident) and _is_bound(evidence, match.start):
        return float("-inf")
    signs = [
        (0.4, any(map(is_rare, word))),
        (-0.4, weights.spread_of(word[:2]) - (6 if is_long else 10)),
        (1.4, is_long),
        (0.7, is_loan),
        (0.6, is_read_unusually),
        (0.7, word not in gloss),
        (0.45, not any(word in rendering for rendering in best.sense.renderings)),
        (0.4, best.rank > 0),
        (0.55, best.rendered),
        (1.1, best.cued),
        (-0.4, evidence.copied(match.start, match.end)),
        (-0.9, "词" in gloss),  # a particle
    ]
    return -2.45 + sum(weight * value for weight, value in signs)


def _is_bound(evidence: Evidence, place: int) -> bool:
    """Whether a character seems to be half of a name or word that the dictionary lacks: its own sense would mislead."""
    pairs = [(start, evidence.source[start : start + 2]) for start in (place - 1, place) if start >= 0]
    return any(
        han_only(pair) == pair and (pair == 2 * pair[0] or evidence.copied(start, start + 2)) for start, pair in pairs
    )
