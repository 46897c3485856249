"""Write a translation in traditional script, with the source's own forms where it copies the source."""

from functools import cache
from typing import Any

from ..errors import optional_module
from .surnames import UNCONVERTED_SURNAMES


def to_traditional(output: str, read: str, typed: str) -> str:
    """`read` is the source as the model read it, and `typed` the same characters as the user typed them."""
    converted = list(_converter().convert(output))
    if len(converted) != len(output):
        return "".join(converted)
    # In a simplified source 后 may be 後; in a traditional one it is 后.
    is_simplified = any(map(_only_simplified, typed))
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
def _converter() -> Any:
    return optional_module("opencc").OpenCC("s2t")  # loaded on demand: it would slow every start


@cache
def _only_simplified(character: str) -> bool:
    return _converter().convert(character) != character and not character.encode("big5", "ignore")
