"""Write a translation in traditional script, with the source's own forms where it copies the source."""

from functools import cache
from typing import Any

from ..errors import optional_module
from .surnames import UNCONVERTED_SURNAMES

_TO_CURRENT_FORMS = "s2tw"  # 為, 裡 and 吃, where "s2t" has 爲, 裏 and 喫
_FIRST_RARE_IN_BIG5 = b"\xc9\x40"


def to_traditional(output: str, read: str, typed: str) -> str:
    """`read` is the source as the model read it, and `typed` the same characters as the user typed them."""
    converted = list(_converter(_TO_CURRENT_FORMS).convert(output))
    if len(converted) != len(output):
        return "".join(converted)
    # In a simplified source 后 may be 後; in a traditional one it is 后.
    is_simplified = any(_shows_simplified(character, typed != read) for character in typed)
    for place, character in enumerate(output):
        origins = [origin for origin, other in enumerate(read) if other == character]
        beside = [
            origin
            for origin in origins
            if read[origin : origin + 2] == output[place : place + 2]
            or (place and origin and read[origin - 1] == output[place - 1])
        ]
        if beside or len(origins) == output.count(character) == 1:
            form = typed[(beside or origins)[0]]
            if form != character or not is_simplified or (beside and character in UNCONVERTED_SURNAMES):
                converted[place] = form
    return "".join(converted)


@cache
def _converter(table: str) -> Any:
    return optional_module("opencc").OpenCC(table)  # loaded on demand: it would slow every start


@cache
def _shows_simplified(character: str, among_traditional: bool) -> bool:
    """Big5 has 圣, 体 and 万 too, as rare characters: they tell only where no traditional form is beside them."""
    code = character.encode("big5", "ignore")
    is_foreign = not code or (code >= _FIRST_RARE_IN_BIG5 and not among_traditional)
    return is_foreign and _converter("s2t").convert(character) != character
