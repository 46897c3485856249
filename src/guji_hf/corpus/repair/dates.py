"""Repair dates in targets: translators work out days and reigns that the sentence cannot tell."""

import re
from collections import Counter
from collections.abc import Iterable

from ...core.text.characters import NUMERALS, PAUSES, SEXAGENARY
from ...core.text.figures import DAY_OF_MONTH

_MONTH = "闰?(?:正|十[一二]?|[一二三四五六七八九])月"
_YEAR = rf"(?:元|[{NUMERALS}]{{1,3}})年"
_FIRST_YEAR = re.compile(rf"(?:^|[{PAUSES}])(\w\w)元年")
_REIGN_YEAR = re.compile(rf"(?:^|(?<=[{PAUSES}]))(\w\w)(?={_YEAR})")
_ADDED_MONTH = re.compile(rf"(?<![{NUMERALS}闰])({_MONTH})，?(?={SEXAGENARY.pattern})")


def reign_names(sources: Iterable[str]) -> frozenset[str]:
    """The two-character names that open a clause before 元年, 'the first year of'."""
    counts = Counter(name for source in sources if "元年" in source for name in _FIRST_YEAR.findall(source))
    return frozenset(name for name, count in counts.items() if count > 1 and not set(name) & set("以于至自是其改为及"))


def repair_dates(source: str, target: str, reigns: frozenset[str]) -> str:
    """Write the source's sexagenary terms where the target has a day of the month; drop added months and reigns."""
    if "年" in target:
        target = _REIGN_YEAR.sub(lambda name: "" if name[1] in reigns and name[1] not in source else name[1], target)
    terms = list(SEXAGENARY.finditer(source))
    if not terms:
        return target
    days = [day for day in DAY_OF_MONTH.finditer(target) if day[0].rstrip("日曰") + "日" not in source]
    lost = [term for term in terms if term[0] not in target]
    if len(days) == len(lost):
        for day, term in zip(reversed(days), reversed(lost), strict=True):
            written = term[0] + "朔" * source.startswith("朔", term.end())
            target = target[: day.start()] + written + target[day.end() :]
    elif not days and len(lost) == 1 and source.startswith(lost[0][0] + "，"):
        target = f"{lost[0][0]}，{target}"
    return _ADDED_MONTH.sub(lambda month: month[0] if "月" in source else "", target)
