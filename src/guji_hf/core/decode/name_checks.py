"""Whether a translation has the same names as its source."""

import re
from collections.abc import Collection, Iterator

from ..stages.name_memory import NameWeights, sure_names
from ..text.characters import HAN
from ..text.surnames import NOT_GIVEN_NAMES, PLAIN_SURNAMES, SURNAME
from .check_tables import NAMES, WORDS

_SURNAMED = re.compile(f"(?!侯)[{PLAIN_SURNAMES}](?=[{HAN}])(?![{NOT_GIVEN_NAMES}])")  # 侯 is more often a rank
_FULL_NAME = re.compile(f"({SURNAME})(?=([{HAN}]))")
# A native place that stands alone may be a commandery or a county, and many names are both.
_NATIVE_PLACE = re.compile(f"(?<![{HAN}])([{HAN}]{{2}})人")
# A translator may add one of these to a name (孝文 as 孝文帝), but not a name to one of these (王 as 淮南王).
_KINDS = frozenset("王公侯帝后氏关山州城郡县")


def unsupported_names(source: str, output: str) -> Iterator[str]:
    """For each name of the output that the source does not support, the source's part of it, or "".

    The source has the surnames that its context supplies written in.
    """
    for start in _name_starts(source, output):
        name, after = output[start : start + 2], output[start + 2 : start + 3]
        if name[0] not in source or (name[1] not in source and name[1] not in _KINDS):
            parts = [*name[::-1], *_KINDS.intersection(after)]
            yield next((part for part in parts if part in source), "")
    yield from (place for place in _NATIVE_PLACE.findall(source) if re.search(f"{place}[郡县]人", output))


def lost_names(source: str, output: str, kept: Collection[str], weights: NameWeights) -> Iterator[str]:
    """The `kept` characters of the source that the output lacks, and the full names that lose their surname."""
    yield from (character for character in dict.fromkeys(source) if character in kept and character not in output)
    # Most such pairs are words (何以, 高山), and the model that tells them from names is slow.
    if any(surname not in output and given in output for surname, given in _FULL_NAME.findall(source)):
        for name in sure_names(source, weights):
            if name.surname not in output and name.given in output:
                yield name.surname + name.given


def _name_starts(source: str, output: str) -> list[int]:
    """Where the output has a known name, or a surname before a character of the source."""
    known = [start for start in range(len(output) - 1) if output[start : start + 2] in NAMES]
    surnamed = [surname.start() for surname in _SURNAMED.finditer(output) if output[surname.end()] in source]
    # 主张 and 陈述 are words.
    words = ((start, (output[start - 1 : start + 1], output[start : start + 2])) for start in known + surnamed)
    return sorted({start for start, around in words if WORDS.isdisjoint(around)})
