"""The characters that a student may misread."""

from functools import cache

from opencc import OpenCC
from pypinyin.pinyin_dict import pinyin_dict

_LAST_COMMON = b"\xd7\xf9"  # GB 2312 begins with the 3,755 characters of everyday use
_SIMPLIFIER = OpenCC("t2s")


@cache
def is_hard(character: str, reading: str) -> bool:
    """Whether it is uncommon, or is not read here as it usually is."""
    simplified = _SIMPLIFIER.convert(character)[0]
    if not b"\xb0" < simplified.encode("gb2312", "ignore") <= _LAST_COMMON:
        return True
    known = pinyin_dict[ord(simplified)].split(",")
    usual = next((one for one in known if not one.isascii()), known[0])  # the neutral tone belongs to modern speech
    return reading not in (usual, known[0])
