"""Learn the checks' tables from the repaired training pairs: what translators only copy, and what they add."""

import re
from collections.abc import Iterator, Mapping, Sequence
from textwrap import wrap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.text.characters import NUMERALS, is_rare
from ..core.text.surnames import COMPOUND_SURNAMES, PLAIN_SURNAMES, SURNAME
from .dictionary import entries, entry, plain_words
from .repair.lexicon import EMPEROR, STATES

_BITS = 21  # of a code point
_FEWEST_USES = 3
_FAMOUS_USES = 15  # a model does not come up with a name that it has seen less often
_KEPT_SHARE = 0.7
_RULER_OR_STATE = re.compile(
    f"{EMPEROR.pattern}|[{STATES}文武昭穆景惠宣成灵庄襄桓献悼哀平幽厉怀威][王公侯]"
    f"|[{STATES}][文武昭穆景惠宣灵庄襄桓献悼哀幽厉怀威]|[^{NUMERALS}]州"
)
_DYNASTY = re.compile("[前后北南东西][汉魏晋齐梁周唐秦燕赵凉宋]")  # later names, which sources seldom have
_KING = re.compile(f"[{STATES}{PLAIN_SURNAMES}]王")
_SURNAME = re.compile(SURNAME)
_HEADER = '"""Tables for the checks, written by scripts/check_tables.py from the training pairs. Do not edit."""\n'


class Uses(NamedTuple):
    """The number of pairs that have a string in their source, in their target and in both."""

    source: int
    target: int
    both: int


def count_uses(sources: Sequence[str], targets: Sequence[str]) -> dict[str, Uses]:
    """For each character and each two characters side by side, unless they are very rare."""
    own, translated = _strings(sources), _strings(targets)
    sides = own, translated, np.intersect1d(own, translated, assume_unique=True)
    counted = [np.unique(side % (1 << 2 * _BITS), return_counts=True) for side in sides]
    keys = np.union1d(*(found[counts >= _FEWEST_USES] for found, counts in counted[:2]))
    columns = np.zeros((len(keys), len(sides)), np.int64)
    for column, (found, counts) in enumerate(counted):
        _, rows, places = np.intersect1d(keys, found, assume_unique=True, return_indices=True)
        columns[rows, column] = counts[places]
    strings = ("".join(map(chr, divmod(key, 1 << _BITS))).rstrip("\0") for key in keys.tolist())
    return dict(zip(strings, map(Uses._make, columns.tolist()), strict=True))


def as_module(sources: Sequence[str], targets: Sequence[str]) -> str:
    """The text of core/decode/check_tables.py."""
    uses = count_uses(sources, targets)
    kept = (one for one, own in uses.items() if len(one) == 1 and is_rare(one) and own.both > _KEPT_SHARE * own.source)
    names = set(_names(uses))
    words = set(_words(uses)) - names
    tables = [
        ("NAMES", "Names, or two characters of them, that translators seldom add to a source.", names),
        ("WORDS", "Translators' own words that look like a stutter, or like a surname beside a name.", words),
        ("KEPT", "Rare characters that translators keep. Most are those of names.", kept),
    ]
    parts = [_HEADER]
    for name, meaning, strings in tables:
        lines = "\n".join(wrap(" ".join(sorted(strings)), 60))
        parts.append(f'# {meaning}\n{name} = frozenset(\n    """\n{lines}\n""".split()\n)\n')
    return "\n".join(parts)


def _strings(texts: Sequence[str]) -> NDArray[np.int64]:
    """The distinct characters and twos of each text, each as the bits of (text, first, second or 0)."""
    codes = np.frombuffer("".join(text + "\n" for text in texts).encode("utf-32-le"), np.uint32).astype(np.int64)
    singles = (np.repeat(np.arange(len(texts)), [len(text) + 1 for text in texts]) << _BITS | codes) << _BITS
    han = (codes >= 0x3400) & (codes < 0xA000)
    found = np.sort(np.concatenate([singles[han], (singles[:-1] | codes[1:])[han[:-1] & han[1:]]]))
    return found[np.diff(found, prepend=-1) > 0]


def _names(uses: Mapping[str, Uses]) -> Iterator[str]:
    """The surer the dictionary or its shape makes a name, the more often translators may have added it."""
    passes = {word[:2] for word, (_, tag) in entries().items() if word[2:] == "关" and tag.startswith("n")}
    yield from filter(_DYNASTY.fullmatch, entries())  # the repair leaves too few of some to count
    for two, own in uses.items():
        if len(two) < 2 or own.target < _FAMOUS_USES:
            continue
        copied, tag = own.both / own.target, entry(two).tag
        personal = bool(_SURNAME.match(two)) or is_rare(two[0])
        if _DYNASTY.fullmatch(two):
            least = 0.1
        elif (two in passes and not tag) or _KING.fullmatch(two):
            least = 0.25
        elif _RULER_OR_STATE.fullmatch(two) or two in COMPOUND_SURNAMES:
            least = 0.6
        elif tag == "ns" or (tag.startswith("nr") and (two[0] in PLAIN_SURNAMES or is_rare(two[1]))):
            least = 0.72
        elif personal and two not in plain_words():
            least = 0.9
        else:
            continue
        if copied >= least:
            yield two


def _words(uses: Mapping[str, Uses]) -> Iterator[str]:
    for two, own in uses.items():
        added = own.target - own.both
        doubled = len(two) == 2 and two[0] == two[1]
        suspect = doubled or (len(two) == 2 and not set(two).isdisjoint(PLAIN_SURNAMES))
        if suspect and added > max(_FEWEST_USES, own.both) and (two in plain_words() or added > 10 * _FAMOUS_USES):
            yield two
