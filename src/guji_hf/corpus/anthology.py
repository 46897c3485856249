"""The anthology's translations as training pairs. It stores no sources, so those come from a file of the pieces."""

import json
import re
from pathlib import Path

from ..core.errors import explained
from ..core.text.characters import CLOSE_QUOTE, HAN, OPEN_QUOTE
from ..translator import Translator
from .sources import Pair
from .splits import ANTHOLOGY_SPLIT

_QUOTES = re.compile(f"[{OPEN_QUOTE}{CLOSE_QUOTE}]")
_INNER_QUOTES = re.compile("[‘’]")
_AT_THE_ENDS = re.compile(f"^[^{HAN}《]+|[{OPEN_QUOTE}{CLOSE_QUOTE}\\s]+$")


def anthology_pairs(canon: Path) -> list[Pair]:
    """`canon` is JSON Lines, with a `title` and `paragraphs` for each piece."""
    with explained(f"Cannot read the pieces in {canon}", "Give JSON Lines with a title and paragraphs in each."):
        pieces = [
            (piece["title"], "\n".join(piece["paragraphs"]))
            for piece in map(json.loads, canon.read_bytes().splitlines())
        ]
    translator = Translator("fast")
    return [
        Pair(*_as_the_network_sees(sentence.source, sentence.text), ANTHOLOGY_SPLIT, title, line)
        for title, text in pieces
        for line, sentence in enumerate(translator.translate(text).sentences, 1)
        if sentence.origin == "anthology"
    ]


def _as_the_network_sees(source: str, target: str) -> tuple[str, str]:
    source, target = (_AT_THE_ENDS.sub("", _INNER_QUOTES.sub("", "".join(side.split()))) for side in (source, target))
    if _QUOTES.findall(source) != _QUOTES.findall(target):
        return _QUOTES.sub("", source), _QUOTES.sub("", target)
    return source, target
