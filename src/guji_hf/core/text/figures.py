"""Whether a translation keeps its source's dates and figures. Cleaning and decoding ask the same questions."""

import re

from .characters import FIGURE, NUMERALS, SEXAGENARY

_UNIT = "[一二三四五六七八九]"
DAY_OF_MONTH = re.compile(
    rf"某一?[天日]|初(?:{_UNIT}|十)日?"
    rf"|(?<![{NUMERALS}])(?:(?:二?十|廿){_UNIT}?|三十|{_UNIT})[日曰]"
    rf"|(?:(?<=[月，])|^)(?:(?:二?十|廿){_UNIT}?|三十)(?=，)"
)
_FILLERS = re.compile("[有又零余馀多]|分之")
_SILENT_ONE = re.compile("(?<!十)一|一(?=[十百千])")
_ZERO_FOR_NO_PLACE = re.compile(f"万零{_UNIT}千|千零{_UNIT}百|百零{_UNIT}十")


def guesses_day(source: str, target: str) -> bool:
    """Whether a sexagenary term is lost, or stands beside a day of the month that the source lacks."""
    terms = SEXAGENARY.findall(source)
    return bool(terms) and (
        terms != SEXAGENARY.findall(target)
        or ("朔" not in source and any(day.rstrip("日曰") not in source for day in DAY_OF_MONTH.findall(target)))
    )


def changes_figure(source: str, target: str) -> bool:
    """Whether either side has a figure of two numerals or more that the other lacks, or the target a stray 零."""
    return any(stray not in source for stray in _ZERO_FOR_NO_PLACE.findall(target)) or any(
        _plain(figure) not in _plain(other)
        for side, other in ((source, target), (target, source))
        for figure in FIGURE.findall(side)
    )


def _plain(text: str) -> str:
    """Make 二十有三 and 二十三, 百二十 and 一百二十, 二千 and 两千, 十一 and 十分之一 compare equal."""
    return _SILENT_ONE.sub("", _FILLERS.sub("", text.replace("两", "二")))
