"""Whether a translation says twice what its source says once."""

import re
from itertools import pairwise

from ..text.characters import PAUSES, clauses, han_only
from .check_tables import WORDS

_THRICE = re.compile(r"(.{2,12}?)\1\1|(.)\2{3}")
_TWICE = re.compile(r"(.{2,12}?).?\1|(.)\2")
_HANDED_ON = re.compile(rf"(..)[{PAUSES}]\1")  # 劝客人，客人说
_STRETCH = 4  # characters


def loops(source: str, output: str) -> bool:
    return bool(_THRICE.search(output)) and not _TWICE.search(source)


def stutters(source: str, output: str) -> bool:
    """Whether something that the source does not repeat comes twice in a row."""
    for twice in _TWICE.finditer(output):
        words = twice[1] or twice[2]
        once = source.count(words) == 1 or (len(words) > 1 and words not in source and not _TWICE.search(source))
        if once and twice[0] not in WORDS and not _HANDED_ON.fullmatch(twice[0]):
            return True
    return False


def restates(source: str, output: str) -> bool:
    """Whether a clause adds nothing, or a stretch of the source is copied once too often."""
    stretches = (source[start : start + _STRETCH] for start in range(len(source) - _STRETCH + 1))
    return (_has_idle_clause(output, _STRETCH) and not _has_idle_clause(source, 2)) or any(
        output.count(stretch) > source.count(stretch) and stretch.isalpha() for stretch in stretches
    )


def _has_idle_clause(text: str, shortest: int) -> bool:
    """Whether a clause says nothing that the one beside it does not, or the last one nothing new."""
    parts = [words for clause in clauses(text) if (words := han_only(clause))]
    pairs = [pair for pair in (sorted(two, key=len) for two in pairwise(parts)) if len(pair[0]) >= shortest]
    pairs += [[last, "".join(parts[:-1])] for last in parts[-1:] if len(last) > 1]
    return any(_stands_in(part, whole) for part, whole in pairs)


def _stands_in(part: str, whole: str) -> bool:
    """In the same order, if not side by side."""
    rest = iter(whole)
    return all(character in rest for character in part)
