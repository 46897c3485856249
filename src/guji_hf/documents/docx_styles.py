"""What a Word paragraph's style says about it: its depth as a heading, and the number that Word would show."""

import re
from collections import defaultdict
from typing import Any

_HEADING = re.compile(r"(?:heading|标题|標題) ?(\d)|title", re.IGNORECASE)
_BODY_OUTLINE_LEVEL = 9
_DIGITS = "〇一二三四五六七八九"
_SERIES = {
    "lowerLetter": "abcdefghijklmnopqrstuvwxyz",
    "upperLetter": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "lowerRoman": "i ii iii iv v vi vii viii ix x xi xii".split(),
    "upperRoman": "I II III IV V VI VII VIII IX X XI XII".split(),
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
}


def _attribute(element: Any, name: str) -> str | None:
    """Word has two namespaces for everything, so neither is named."""
    found = () if element is None else element.attrib.items()
    return next((value for key, value in found if key.endswith("}" + name)), None)


def _value(element: Any, path: str) -> str | None:
    return None if element is None else _attribute(element.find("{*}" + path.replace("/", "/{*}")), "val")


class Styles:
    """Ask it about each paragraph once, in order: it counts the list items."""

    def __init__(self, styles: Any, numbering: Any) -> None:
        self._styles = {_attribute(style, "styleId"): style for style in styles.iter("{*}style")}
        abstract = {_attribute(one, "abstractNumId"): one for one in numbering.iter("{*}abstractNum")}
        self._lists = {
            _attribute(one, "numId"): abstract[key].findall("{*}lvl")
            for one in numbering.iter("{*}num")
            if (key := _value(one, "abstractNumId")) in abstract
        }
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)

    def describe(self, paragraph: Any) -> tuple[int, str]:
        """Return the level, which is 0 for body text, and the marker."""
        chain, name = [paragraph], _value(paragraph, "pPr/pStyle")
        while (style := self._styles.get(name)) is not None and style not in chain:
            chain.append(style)
            name = _value(style, "basedOn")

        def setting(path: str) -> str | None:
            return next((value for owner in chain if (value := _value(owner, path)) is not None), None)

        named = _HEADING.fullmatch(setting("name") or _value(paragraph, "pPr/pStyle") or "")
        outline = int(setting("pPr/outlineLvl") or _BODY_OUTLINE_LEVEL)
        level = int(named[1] or 1) if named else (outline + 1) * (outline < _BODY_OUTLINE_LEVEL)
        return level, self._marker(setting("pPr/numPr/numId"), int(setting("pPr/numPr/ilvl") or 0))

    def _marker(self, key: str | None, depth: int) -> str:
        levels, counts = self._lists.get(key, []), self._counts[key]
        if depth >= len(levels):
            return ""
        if _value(levels[depth], "numFmt") == "bullet":
            return "  " * depth + "- "
        counts[depth] = counts.get(depth, 0) + 1
        for deeper in [own for own in counts if own > depth]:
            del counts[deeper]

        def number(place: re.Match[str]) -> str:
            own = min(int(place[1]) - 1, depth)
            return _written(
                int(_value(levels[own], "start") or 1) + counts.get(own, 1) - 1, _value(levels[own], "numFmt") or ""
            )

        marker = re.sub(r"%([1-9])", number, _value(levels[depth], "lvlText") or "")
        return marker and marker + " "


def _written(number: int, style: str) -> str:
    if style.startswith(("chinese", "taiwanese", "japaneseCounting")) and 0 < number < 1000:
        text = "".join(_DIGITS[int(digit)] + unit for digit, unit in zip(f"{number:03}", ("百", "十", ""), strict=True))
        text = text.replace("〇百", "").replace("〇十", "零").strip("零〇")
        return text.removeprefix("一") if 10 <= number < 20 else text
    series = _SERIES.get(style, ())
    return series[number - 1] if 0 < number <= len(series) else str(number)
