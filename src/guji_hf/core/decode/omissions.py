"""Whether a translation leaves out a clause, or part of a list."""

import re
from collections import Counter

from ..text.characters import HAN, PAUSES, clauses, han_only
from ..text.vocabulary import TAG_COUNT
from .engine import Hypothesis

_LIST_ITEM = re.compile(f"(?<=、)[{HAN}]+")
_LEAST_ATTENTION = 0.25  # per character of a clause; a translated one draws about 1
# Formulas such as 未几 and 乃谓之曰 are translated with hardly a look.
_SHORTEST_CLAUSE, _SAYS = 4, ("曰", "云")


def skips_clause(source: str, hypothesis: Hypothesis) -> bool:
    """Whether the decoder hardly looked at some clause."""
    received = hypothesis.attention.sum(axis=0)[TAG_COUNT:].tolist()
    start = 0
    for clause in clauses(source):
        words = clause.rstrip(PAUSES)
        formula = len(words) < _SHORTEST_CLAUSE or words.endswith(_SAYS)
        if not formula and sum(received[start : start + len(words)]) < _LEAST_ATTENTION * len(words):
            return True
        start += len(clause)
    return False


def loses_count(source: str, output: str) -> bool:
    """Whether a clause that the source repeats is copied, but too few times."""
    own, written = (Counter(map(han_only, clauses(text))) for text in (source, output))
    return any(1 < written[clause] < count and clause and output.count(clause) < count for clause, count in own.items())


def clipped_items(source: str, output: str) -> list[str]:
    """In a list that is mostly copied, the items that come out a character short.

    An item's own last character does not count: the last item runs on into the sentence, as in 鱼、鳖者.
    """
    items, written = set(_LIST_ITEM.findall(source)), set(_LIST_ITEM.findall(output))
    if 2 * len(items & written) <= len(items):
        return []
    strays, lost = written - items, sorted(item for item in items if item not in output)
    return [item for item in lost if any(item[:gap] + item[gap + 1 :] in strays for gap in range(len(item) - 1))]
