"""Which words of a sentence a teacher would explain."""

from collections.abc import Sequence

from .evidence import Evidence
from .syllables import usual_reading
from .words import Match

_CHARACTERS_A_NOTE = 4
_HARD_ENOUGH = 1.0
# A student meets these in the first lessons. They get a note only as a loan or in an unusual reading.
_ELEMENTARY = frozenset("之乎者也矣焉哉而以于其为曰不无有吾我所则乃与此何皆亦又是人一二三十百千大小上下中可能自今日年")


def hard_words(evidence: Evidence, found: Sequence[Match], taken: Sequence[range]) -> list[Match]:
    """The hardest of those that `taken`, the places of the notes already there, leaves room for. Each comes once."""
    source, hardest = evidence.source, dict[tuple[str, str], tuple[float, Match]]()
    noted = {source[places.start : places.stop] for places in taken}
    for match in found:
        word, free = source[match.start : match.end], not any(_overlap(match, places) for places in taken)
        if match.candidates and free and word not in noted and (score := _hardness(evidence, match)) >= _HARD_ENOUGH:
            hardest.setdefault((word, match.candidates[0].sense.gloss), (score, match))
    room = 1 + sum(match.end - match.start for match in found) // _CHARACTERS_A_NOTE - len(taken)
    return [match for _, match in sorted(hardest.values(), key=lambda pair: -pair[0])[: max(0, room)]]


def _overlap(match: Match, places: range) -> bool:
    return match.start < places.stop and places.start < match.end


def _hardness(evidence: Evidence, match: Match) -> float:
    word, best = evidence.source[match.start : match.end], match.candidates[0]
    if match.in_name:
        return 0.0
    odd = 2.0 * best.sense.gloss.startswith("同“") + 1.0 * (best.sense.pinyin.split() != [*map(usual_reading, word)])
    if word in _ELEMENTARY:
        return odd
    changed = word not in best.sense.gloss
    return (
        odd + 2.0 * any(map(_is_rare, word)) + changed + best.rendered + (len(word) > 1) - evidence.copied(*match[:2])
    )


def _is_rare(character: str) -> bool:
    """GB 2312 puts the 3,755 characters of everyday use before the others."""
    return not b"\xb0" <= character.encode("gb2312", "ignore") < b"\xd8"
