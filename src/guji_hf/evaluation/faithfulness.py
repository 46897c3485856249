"""Two faults that BLEU does not see. The definitions are fixed, so that figures stay comparable."""

from collections.abc import Sequence
from itertools import pairwise

from ..core.text.characters import SEXAGENARY

# Common surnames that are seldom anything else.
_SURNAMES = frozenset("李张刘陈杨赵吴徐朱郭罗郑韩冯董萧曹袁邓沈崔裴卢")
_CONTEXT_SENTENCES = 500


def loses_date(source: str, output: str) -> bool | None:
    """None if the source has no sexagenary term."""
    terms = SEXAGENARY.findall(source)
    return not all(term in output for term in terms) if terms else None


def invents_surname(sources: Sequence[str], number: int, output: str, reference: str) -> bool:
    """Whether the output of `sources[number]` adds a surname that neither the reference nor earlier text supports."""
    source = sources[number]
    added = [
        surname + given
        for surname, given in pairwise(output)
        if surname in _SURNAMES and surname not in source and given.isalnum() and given in source
    ]
    if not added:
        return False
    support = reference + "".join(sources[max(0, number - _CONTEXT_SENTENCES) : number + 1])
    return any(name not in support for name in added)
