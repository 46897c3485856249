"""The characters that a student may misread."""

from functools import cache

from opencc import OpenCC

from ...core.text.characters import is_rare
from ...study.syllables import usual_reading

_ONLY_CHANGE_TONE = "一不"  # with the next syllable
_SIMPLIFIER = OpenCC("t2s")


@cache
def is_hard(character: str, reading: str) -> bool:
    """Whether it is uncommon, or is not read here as it usually is. A neutral tone is everyday speech."""
    simplified = _SIMPLIFIER.convert(character)[0]
    if is_rare(simplified):
        return True
    return not (reading.isascii() or reading == usual_reading(simplified) or simplified in _ONLY_CHANGE_TONE)
