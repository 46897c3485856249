"""Put quotation marks back. The corpus has a space wherever one stood."""

import re
from itertools import pairwise

from ..core.text.characters import CLOSE_QUOTE, OPEN_QUOTE, PAUSES, STOPS

_TRACE = re.compile(r"[\s“”‘’「」『』\"']+")
_QUOTES = re.compile(f"[{OPEN_QUOTE}{CLOSE_QUOTE}]")


def restore_quotes(source: str, target: str) -> tuple[str, str]:
    """Return the pair with the same quotation marks on both sides, or else with none.

    Marks at either end of a sentence are left out: they are put back without the model.
    """
    source, target = _mark(source), _mark(target)
    marks = _QUOTES.findall(source)
    if marks == _QUOTES.findall(target):
        return source, target
    target = _QUOTES.sub("", target)
    # Many translators open speech with a colon alone.
    if marks == [OPEN_QUOTE] and "：" + OPEN_QUOTE in source and target[:-1].count("：") == source.count("：") == 1:
        return source, target.replace("：", "：" + OPEN_QUOTE, 1)
    return _QUOTES.sub("", source), target


def _mark(text: str) -> str:
    pieces = [piece for piece in _TRACE.split(text) if piece]
    marked, inside = pieces[:1], False
    for before, after in pairwise(pieces):
        inside = before[-1] == "：" or not (inside or before[-1] in STOPS or after[0] in PAUSES)
        marked += [OPEN_QUOTE if inside else CLOSE_QUOTE, after]
    return "".join(marked)
