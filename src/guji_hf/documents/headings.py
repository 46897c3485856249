"""Tell headings from sentences, where a file does not mark them."""

import re

from ..core.text.characters import HAN, HAN_CHARACTER, NUMERALS, PAUSES

_NUMBER = rf"[{NUMERALS}\d]+"
_NUMBERED = re.compile(rf"卷[之第]?(?:{_NUMBER}|[上中下首末])|^第{_NUMBER}[章回卷篇节節部编編]|第{_NUMBER}[上中下]?$")
_NAMES_A_WORK = re.compile("(?:[纪紀传傳志表序记記赋賦铭銘论論说說篇录錄跋疏书書]|世家)[上中下]?$")
_BYLINE = re.compile(f"^[{HAN}\\s\\[\\]〔〕（）()·]{{2,30}}[撰著注編编輯辑纂校]$")
_PAUSE = re.compile(f"[{PAUSES},;:?!「」“”]")
_LONGEST, _LONGEST_NAME, _LONGEST_TITLE = 24, 4, 10


def could_be_heading(line: str) -> bool:
    words = line.strip()
    return len(words) <= _LONGEST and bool(HAN_CHARACTER.search(words)) and not _PAUSE.search(words)


def is_numbered(line: str) -> bool:
    """Such as 卷三, 第五回 and 学而第一. These are headings wherever they stand."""
    return could_be_heading(line) and bool(_NUMBERED.search(line.strip()))


def names_a_work(line: str) -> bool:
    return could_be_heading(line) and len(line.strip()) <= _LONGEST_TITLE and bool(_NAMES_A_WORK.search(line.strip()))


def is_byline(line: str) -> bool:
    return bool(_BYLINE.match(line.strip()))


def level_of(heading: str) -> int:
    return 1 if "卷" in heading else 2


def is_title(heading: str) -> bool:
    """Whether a heading is a name, which modern editions keep, and not a sentence to translate."""
    parts = re.findall(f"[{HAN}]+", heading)
    named = (len(part) <= _LONGEST_NAME or _NUMBERED.search(part) or _NAMES_A_WORK.search(part) for part in parts)
    return not _PAUSE.search(heading) and all(named)
