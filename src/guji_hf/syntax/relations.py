"""The entropy weights of dependency relations."""

import math
from collections.abc import Mapping

RELATIONS = ("punct", "dobj", "conj", "advmod", "nsubj", "amod", "acl", "nummod")
# Tables 1 and 2 of the paper, in the order of RELATIONS.
PUBLISHED_WEIGHTS = {
    "historical": (0.0199, 0.0467, 0.0618, 0.0616, 0.0606, 0.1649, 0.2462, 0.3383),
    "non-historical": (0.0492, 0.0543, 0.0813, 0.0662, 0.0559, 0.1519, 0.2119, 0.3293),
}


def entropy_weights(counts: Mapping[str, int]) -> tuple[float, ...]:
    """Weigh each of RELATIONS by 1 / H, where H = -p log p and p is its share of them. The weights sum to 1.

    A relation that never occurs weighs nothing; one that occurs alone weighs everything.
    """
    total = sum(counts.get(relation, 0) for relation in RELATIONS)
    shares = [counts.get(relation, 0) / (total or 1) for relation in RELATIONS]
    inverse = [1 / (-share * math.log(share)) if 0 < share < 1 else share for share in shares]
    return tuple(value / (sum(inverse) or 1) for value in inverse)
