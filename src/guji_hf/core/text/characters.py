"""The classes of characters that the rest of the code reasons about."""

import re

# Ranges, for use inside [...] of a pattern.
HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
PRIVATE_USE = "\ue000-\uf8ff\U000f0000-\U0010ffff"

HAN_CHARACTER = re.compile(f"[{HAN}]")

STOPS = "。！？"
PAUSES = "，、；：" + STOPS
OPEN_QUOTE, CLOSE_QUOTE = "“", "”"  # the model sees every style of quotation mark as these
MARKS = PAUSES + OPEN_QUOTE + CLOSE_QUOTE + "《》"
BOOK_TITLE = re.compile("《([^《》]*)》")

STEMS, BRANCHES = "甲乙丙丁戊己庚辛壬癸", "子丑寅卯辰巳午未申酉戌亥"
NUMERALS = "〇零一二三四五六七八九十百千万亿廿卅"
SEXAGENARY = re.compile(f"[{STEMS}][{BRANCHES}]")
# Two numerals or more. 万一, 千万 and 一一 are words as often as figures, so a figure needs a digit above one.
FIGURE = re.compile(f"(?<![{NUMERALS}])(?=[{NUMERALS}]*[二三四五六七八九十])[{NUMERALS}]{{2,}}")

# Private-use characters in a user's text are always protected, so these cannot collide with any.
PLACEHOLDERS = "".join(chr(0xF0000 + number) for number in range(8))
# Within a sentence each protected span has a character of its own, counted up from one of these.
FIRST_WORD, FIRST_NOTE = 0x100000, 0xF1000
SPAN = re.compile("[\U000f0000-\U0010ffff]")

_NOT_HAN = re.compile(f"[^{HAN}]+")
_CLAUSE = re.compile(f"[^{PAUSES}]*[{PAUSES}]+|[^{PAUSES}]+")


def han_only(text: str) -> str:
    return _NOT_HAN.sub("", text)


def clauses(text: str) -> list[str]:
    """Cut after every pause. The pieces rejoin to the text."""
    return _CLAUSE.findall(text)


def is_rare(character: str) -> bool:
    """Whether it lies outside the 3,755 everyday characters with which GB 2312 begins."""
    return not b"\xb0" <= character.encode("gb2312", "ignore") < b"\xd8"
