"""What Word's styles say: a paragraph's depth as a heading, the number that it shows, and whether text is hidden."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

_HEADING = re.compile(r"(?:heading|标题|標題) ?(\d)|title", re.IGNORECASE)
_BODY_OUTLINE_LEVEL = 9
_LONGEST_CHAIN, _LONGEST_MARKER = 30, 255  # styles based on one another; characters
_NUMBERING = ("name", "pPr/outlineLvl", "pPr/numPr/numId", "pPr/numPr/ilvl")
_HIDDEN, _BOLD, _ALIGNMENT = "rPr/vanish", "rPr/b", "pPr/jc"
_DIGITS = "〇一二三四五六七八九"
_SERIES = {
    "lowerLetter": "abcdefghijklmnopqrstuvwxyz",
    "upperLetter": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "lowerRoman": "i ii iii iv v vi vii viii ix x xi xii".split(),
    "upperRoman": "I II III IV V VI VII VIII IX X XI XII".split(),
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
}


def attribute(element: Any, name: str) -> str | None:
    """Word has two namespaces for everything, so neither is named."""
    found = () if element is None else element.attrib.items()
    return next((value for key, value in found if key.endswith("}" + name)), None)


def _find(element: Any, path: str) -> Any:
    for tag in path.split("/"):
        if (element := next(element.iterchildren("{*}" + tag), None)) is None:
            break
    return element


def _value(element: Any, path: str) -> str | None:
    return attribute(_find(element, path), "val")


def is_on(element: Any, path: str) -> bool | None:
    """The state of a switch, or None if it is not set."""
    switch = _find(element, path)
    return None if switch is None else attribute(switch, "val") not in ("0", "false", "off")


def _settings(element: Any) -> dict[str, Any]:
    found: dict[str, Any] = {path: _value(element, path) for path in (*_NUMBERING, _ALIGNMENT, "basedOn")}
    found |= {path: is_on(element, path) for path in (_HIDDEN, _BOLD)}
    return {path: value for path, value in found.items() if value is not None}


class _Level(NamedTuple):
    style: str
    start: str
    pattern: str

    @classmethod
    def of(cls, level: Any) -> "_Level":
        pattern = (_value(level, "lvlText") or "")[:_LONGEST_MARKER]
        return cls(_value(level, "numFmt") or "", (_value(level, "start") or "1")[:9], pattern)


class Styles:
    """Have it describe each paragraph once, in order: it counts the list items."""

    def __init__(self, styles: Any, numbering: Any) -> None:
        self._styles = {attribute(style, "styleId") or "": _settings(style) for style in styles.iter("{*}style")}
        abstract = {
            attribute(one, "abstractNumId"): list(map(_Level.of, one.findall("{*}lvl")))
            for one in numbering.iter("{*}abstractNum")
        }
        self._lists = {
            attribute(one, "numId"): abstract[key]
            for one in numbering.iter("{*}num")
            if (key := _value(one, "abstractNumId")) in abstract
        }
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)

    def describe(self, paragraph: Any) -> tuple[int, str]:
        """Return the level, which is 0 for body text, and the marker."""
        style = _value(paragraph, "pPr/pStyle")
        settings = self._inherited(style) | _settings(paragraph)
        name, outline, key, depth = map(settings.get, _NUMBERING)
        named, outline = _HEADING.fullmatch(name or style or ""), int(outline or _BODY_OUTLINE_LEVEL)
        level = int(named[1] or 1) if named else (outline + 1) * (0 <= outline < _BODY_OUTLINE_LEVEL)
        return level, self._marker(key, int(depth or 0))

    def is_prominent(self, paragraph: Any) -> bool:
        """Whether it is centred, or all bold."""
        settings = self._inherited(_value(paragraph, "pPr/pStyle")) | _settings(paragraph)
        runs = (run for run in paragraph.iter("{*}r") if run.findtext("{*}t", "").strip())
        bold = {(settings | self._inherited(_value(run, "rPr/rStyle")) | _settings(run)).get(_BOLD) for run in runs}
        return settings.get(_ALIGNMENT) == "center" or bold == {True}

    def hides_paragraph(self, paragraph: Any) -> bool:
        return bool(self._inherited(_value(paragraph, "pPr/pStyle")).get(_HIDDEN))

    def hides_run(self, run: Any, in_hidden_paragraph: bool) -> bool:
        """A run's own setting decides. Its style only reverses what the paragraph's style says."""
        if (own := is_on(run, _HIDDEN)) is not None:
            return own
        return bool(self._inherited(_value(run, "rPr/rStyle")).get(_HIDDEN)) != in_hidden_paragraph

    def _inherited(self, name: str | None) -> dict[str, Any]:
        settings: dict[str, Any] = {}
        for _ in range(_LONGEST_CHAIN):
            if not name or name not in self._styles:
                break
            settings, name = self._styles[name] | settings, self._styles[name].get("basedOn")
        return settings

    def _marker(self, key: str | None, depth: int) -> str:
        levels, counts = self._lists.get(key, [])[:_BODY_OUTLINE_LEVEL], self._counts[key]
        if not 0 <= depth < len(levels):
            return ""
        if levels[depth].style == "bullet":
            return "  " * depth + "- "
        counts[depth] = counts.get(depth, 0) + 1
        for deeper in [own for own in counts if own > depth]:
            del counts[deeper]

        def number(place: re.Match[str]) -> str:
            own = min(int(place[1]) - 1, depth)
            return _written(int(levels[own].start) + counts.get(own, 1) - 1, levels[own].style)

        marker = re.sub(r"%([1-9])", number, levels[depth].pattern)
        return marker and marker + " "


def _written(number: int, style: str) -> str:
    if style.startswith(("chinese", "taiwanese", "japaneseCounting")) and 0 < number < 1000:
        text = "".join(_DIGITS[int(digit)] + unit for digit, unit in zip(f"{number:03}", ("百", "十", ""), strict=True))
        text = text.replace("〇百", "").replace("〇十", "零").strip("零〇")
        return text.removeprefix("一") if 10 <= number < 20 else text
    series = _SERIES.get(style, ())
    return series[number - 1] if 0 < number <= len(series) else str(number)
