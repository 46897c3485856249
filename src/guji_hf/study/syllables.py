"""Readings that do not depend on the sense: of characters, of today's words and idioms, and those printed."""

import re
from functools import cache
from typing import NamedTuple

from pypinyin.constants import PHRASES_DICT, PINYIN_DICT

from ..core.text.characters import HAN
from .dictionary import dictionary

_PRINTED = re.compile(f"(?<=[{HAN}]) ?[（(〔［\\[]?([a-zü āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ]+)")
_LONGEST_PHRASE = 6
_CHANGE_TONE = "一不"  # with the next syllable, which is not written


class InPhrase(NamedTuple):
    syllable: str
    length: int  # of the phrase


def known_readings(character: str) -> list[str]:
    return [one for one in PINYIN_DICT.get(ord(character), "").split(",") if one]


@cache
def usual_reading(character: str) -> str:
    """Today's, but not in the neutral tone, which belongs to modern speech."""
    return min(known_readings(character), key=str.isascii, default="")


def phrase_readings(text: str) -> dict[int, InPhrase]:
    """By place, for the characters that stand in a known phrase. The longest phrase decides, and then the first."""
    found: dict[int, InPhrase] = {}
    for length in range(_LONGEST_PHRASE, 1, -1):
        for start in range(len(text) - length + 1):
            for place, (syllable, *_) in enumerate(PHRASES_DICT.get(text[start : start + length], ()), start):
                if not syllable.isascii() and text[place] not in _CHANGE_TONE:
                    found.setdefault(place, InPhrase(syllable, length))
    return found


def printed_readings(typed: str, standard: str) -> dict[int, str]:
    """By place, the readings that an edition prints after a character or a word, as in 单（chán）于."""
    found = {}
    for printed in _PRINTED.finditer(typed):
        syllables = printed[1].split()
        for place, syllable in enumerate(syllables, printed.start() - len(syllables)):
            if place >= 0 and not syllable.isascii() and syllable in _possible(standard[place]):
                found[place] = syllable
    return found


def _possible(character: str) -> set[str]:
    return {*known_readings(character), *(sense.pinyin for sense in dictionary().get(character, ()))}


def modern_readings(text: str) -> list[str]:
    phrases = phrase_readings(text)
    return [
        phrases[place].syllable if place in phrases else "".join(known_readings(character)[:1])
        for place, character in enumerate(text)
    ]
