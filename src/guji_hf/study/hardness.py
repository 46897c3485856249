"""Which words of a sentence a teacher would explain."""

import re
from collections.abc import Sequence
from math import log

from ..core.stages.name_memory import NameWeights
from ..core.text.characters import han_only, is_rare
from .dictionary import dictionary
from .evidence import Evidence
from .syllables import usual_reading
from .words import Match

# In log-odds that a commentary has a note on the word. Beside the anthology's own notes, only the hardest are added.
_HARD, _VERY_HARD = -2.5, -0.5
_CHARACTERS_A_NOTE = 3
_SHOWN = 0.4  # more than a mere copy gives a sense
# A student meets these in the first lessons. They get a note only as a loan, or in an unusual sense that is evident.
_ELEMENTARY = frozenset(
    "之乎者也矣哉而以于其为曰不无有吾我所则与此何皆亦又是人一二三十百千万大小上下中可能自今日年欲至未知言如来得在时"
)
# Common characters that commentaries explain more often, and less often, than the other signs would have it.
_OFTEN_EXPLAINED = frozenset(
    "一上下与且临义九书事于亡任伏伐会传但侍充冀军冠决凡列加劳化北却去召号名后和唯嘉回因困固坚城塞夫奇好如威存宁安宝寝"
    "尝就屈岂川帛幽庐应度延弱形徐徙御德恨意或所折拒招据推效散断斯方施族时明暴更有朕来极正毕没河治法泣涉然状犹理疏益盖"
    "盛穷窃立等策籍类素约纵老耳至致苟荣蒙虑虚角让许诏诚诣说谋谢负贱走转轻载辄迁过违郭释重量阴降除难顺顾风驾骑高齐"
)
_SELDOM_EXPLAINED = frozenset(
    "世东久之乎也云人仁众何余作使便入兼出击分初前力动南发取受变口合同君听吾告哉喜地士声处外多夜大女子学室家小少尽居岁"
    "并开归当往徒得心怒思恐愿持攻故数无日易曰望未杀止此武死江流深清爱父甚生用病相破礼秋终置者臣若莫视言计语谓贤败赐起"
    "足路身辞近还远通遂遣里门问间闻陵随非"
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
    is_shown = best.cued or best.rendered > _SHOWN
    if word in _ELEMENTARY and not (is_loan or (best.rank and (is_read_unusually or is_shown))):
        return float("-inf")
    is_bound = not is_long and _is_bound(evidence, match.start)
    if is_bound and (best.sense.is_surname or not (is_shown or is_rare(word))):
        return float("-inf")
    signs = [
        (0.4, any(map(is_rare, word))),
        (-0.35, weights.spread_of(word[:2]) - (6 if is_long else 10)),
        (1.9, is_long),
        (1.1, is_loan),
        (0.9, is_read_unusually),
        (0.5, word not in gloss),
        (-0.65, word in re.split("[，；]", gloss)),  # it still means itself
        (0.45, not any(word in rendering for rendering in best.sense.renderings)),
        (0.65, best.rank > 0),
        (0.15, log(len(dictionary()[word]))),
        (0.8, best.rendered),
        (0.55, best.cued),
        (-0.55, evidence.copied(match.start, match.end)),
        (-1.0, "词" in gloss),  # a particle
        (-0.35, is_bound),
        (-0.8, word in _ELEMENTARY),
        (0.6, word in _OFTEN_EXPLAINED),
        (-0.7, word in _SELDOM_EXPLAINED),
    ]
    return -2.75 + sum(weight * value for weight, value in signs)


def _is_bound(evidence: Evidence, place: int) -> bool:
    """Whether a character seems to be half of a name or word that the dictionary lacks: its own sense would mislead."""
    pairs = [(start, evidence.source[start : start + 2]) for start in (place - 1, place) if start >= 0]
    return any(
        han_only(pair) == pair and (pair == 2 * pair[0] or evidence.copied(start, start + 2)) for start, pair in pairs
    )
