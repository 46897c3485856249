"""What a page's classes and stylesheets say about an element: that it is commentary, or hidden."""

import re
from collections.abc import Iterable, Iterator

from .markup import Element

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_BRACE = re.compile("([{}])")
_SMALL_PRINT = re.compile(r"font-size\s*:\s*(?:(?:x+-)?small|0?\.[0-8]\d*r?em|0?\.90?r?em|[1-8]\d%|90%)")
_DISPLAY = re.compile(r"display\s*:\s*([\w-]+)", re.IGNORECASE)
_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+|[注註批]")
# Whole words only: zhuanming marks a proper name, and zhuti a subject.
_COMMENTARY = re.compile(
    "(?:jia|xiao|yuan|pi|jiao|ji|gu|zi|pang|bian|shuanghang)?zhu(?:shi|wen|jie|shu)?"
    "|(?:foot|end|side|inline|margin)?notes?|(?:inline)?comments?|commentary|annot(?:ations?)?|gloss(?:es)?"
    "|small(?:er|text|font|print)?|[注註批]",
    re.IGNORECASE,
)


class Styles:
    """The rules of some stylesheets, over those of the `book` if they are a page's own."""

    def __init__(self, sheets: Iterable[str], book: "Styles | None" = None) -> None:
        self._small: set[str] = set()  # classes
        self._hidden: dict[str, bool] = {}  # by selector
        self._layers: list[Styles] = [self, book] if book else [self]
        for selectors, rule, always in (found for sheet in sheets for found in _rules(sheet)):
            if _SMALL_PRINT.search(rule):
                self._small |= {selector.rpartition(".")[2] for selector in selectors if "." in selector}
            if always and (display := _DISPLAY.search(rule)):
                self._hidden |= dict.fromkeys(selectors, display[1].lower() == "none")

    def is_commentary(self, element: Element) -> bool:
        """Editions set their commentary in small print, whatever they call its class."""
        classes = element.get("class")
        return bool(
            element.tag == "small"
            or any(name in layer._small for name in classes.split() for layer in self._layers)
            or ("caps" not in classes.lower() and any(map(_COMMENTARY.fullmatch, _WORD.findall(classes))))
            or _SMALL_PRINT.search(element.get("style"))
        )

    def is_hidden(self, element: Element) -> bool:
        """Only rules that hold wherever the element stands, and on any device, are followed."""
        if display := _DISPLAY.search(element.get("style")):
            return display[1].lower() == "none"
        names = [f".{name}" for name in element.get("class").split()] + [f"#{element.get('id')}"]
        selectors = [tag + name for name in names for tag in ("", element.tag)]
        said = [layer._hidden[one] for layer in self._layers for one in selectors if one in layer._hidden]
        return all(said) if said else "hidden" in element.attributes


def _rules(sheet: str) -> Iterator[tuple[list[str], str, bool]]:
    """Yield selectors, their declarations, and whether they stand outside any block such as @media."""
    pieces, depth = _BRACE.split(_COMMENT.sub("", sheet)), 0
    for place in range(1, len(pieces), 2):
        depth = depth + 1 if pieces[place] == "{" else max(0, depth - 1)
        if pieces[place] == "{":
            selectors = pieces[place - 1].rpartition(";")[2].split(",")
            yield [selector.strip() for selector in selectors], pieces[place + 1], depth == 1
