"""One reading for each character of a sentence."""

from collections.abc import Sequence

from pypinyin import Style, lazy_pinyin
from pypinyin.pinyin_dict import pinyin_dict

from .words import Match


def known_readings(character: str) -> list[str]:
    """All that pypinyin has for it, today's usual one first."""
    return [one for one in pinyin_dict.get(ord(character), "").split(",") if one]


def usual_reading(character: str) -> str:
    """The neutral tone belongs to modern speech, so it comes last."""
    return min(known_readings(character), key=str.isascii, default="")


def classical_syllables(text: str, found: Sequence[Match]) -> list[str]:
    syllables = list(map(usual_reading, text))
    for match in found:
        if match.candidates and not match.in_name:
            syllables[match.start : match.end] = match.candidates[0].sense.pinyin.split()
    return syllables


def modern_syllables(text: str) -> list[str]:
    return lazy_pinyin(text, Style.TONE, errors=lambda other: [""] * len(other))
