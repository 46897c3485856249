"""The readings of a sentence's characters."""

from pypinyin.pinyin_dict import pinyin_dict as all_readings
from pypinyin_dict.pinyin_data import kxhc1983

from ..core.text.vocabulary import Vocabulary

_ONLY_CHANGE_TONE = "一不七八"  # with the next syllable; the dictionary lists that as a reading


def readings(source: str, vocabulary: Vocabulary) -> list[list[str]]:
    """Every reading of each character, the usual one first. None is chosen by context: that would be a guess.

    They are those of the 现代汉语词典 of 1983, which has the classical readings and leaves out the obscure ones.
    """

    def of_character(typed: str, standard: str) -> list[str]:
        usual, listed = (
            (table.get(ord(typed)) or table.get(ord(standard), "")).split(",")
            for table in (all_readings, kxhc1983.pinyin_dict)
        )
        found = list(filter(None, dict.fromkeys(usual[:1] + listed * (standard not in _ONLY_CHANGE_TONE))))
        return [one for one in found if not one.isascii()] or found  # the neutral tone belongs to modern speech

    return list(map(of_character, source, vocabulary.normalise(source)))
