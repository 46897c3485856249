"""Find out whether text was hard-wrapped, and which line ends are only that."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ...core.text.characters import HAN, HAN_CHARACTER, PAUSES, STOPS
from ..headings import is_numbered

_FINISHED = re.compile(rf"[{STOPS}：.!?:…—][”’」』\"'）)〕\]\d〔\[①-⑳]*$|[”」』¶]$")
_PAUSE = re.compile(f"[{PAUSES},]")
_CANNOT_BEGIN = re.compile(f"[{PAUSES}”’」』）》〕]")
_ITEM = re.compile(r"\d+[.．、)）](?!\d)|[-*•○◎●■>#] |[○◎●]")
# A couplet or a quatrain, perhaps with no mark at its end.
_VERSE = re.compile("|".join(rf"[{HAN}]{{{size}}}(?:[{PAUSES}\s][{HAN}]{{{size}}})*[{PAUSES}]?" for size in (4, 5, 7)))
# In columns, of which a Chinese character takes two. Narrower bare lines are verse.
_NARROWEST, _NARROWEST_BARE, _WIDEST_VERSE, _RAGGED = 20, 30, 48, 6


def _width(line: str) -> int:
    line = line.rstrip()
    return 2 * len(line) - len(line.encode("ascii", "ignore"))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


class Wrapping:
    """Text is wrapped if the lines that break off inside a sentence are of one width, and hardly any is wider."""

    def __init__(self, lines: Sequence[str]) -> None:
        broken = [
            (line, after)
            for line, after in pairwise(lines)
            if _breaks_off(line) and after.strip() and not _VERSE.fullmatch(line.strip())
            if _width(line) >= (_NARROWEST if _PAUSE.search(line) else _NARROWEST_BARE)
        ]
        usual = max(Counter(_width(line) for line, _ in broken).items(), key=lambda item: item[::-1], default=(0, 0))[0]
        full = [(line, after) for line, after in broken if abs(_width(line) - usual) <= _RAGGED]
        wider = sum(_width(line) > usual + _RAGGED for line in lines if HAN_CHARACTER.search(line))
        telling = len(full) > 1 or any(_PAUSE.search(line) and not _could_be_verse(line) for line, _ in full)
        self._wrapped = telling and 2 * len(full) >= len(broken) and 5 * wider <= len(full)
        self._full = min((_width(line) for line, _ in full), default=0)
        self._widest = usual + _RAGGED
        self._indent = min((_indent(after) for _, after in full), default=0)

    def continues(self, line: str, after: str) -> bool:
        """Whether `after` goes on with the paragraph of `line`."""
        if not (self._wrapped and after.strip() and HAN_CHARACTER.search(line) and _width(line) <= self._widest):
            return False
        # A short line in bare text ends its paragraph. In punctuated text it would have ended with a stop.
        cut_short = _breaks_off(line) and _PAUSE.search(line) and not _VERSE.fullmatch(line.strip())
        if _width(line) < self._full * (0.6 if cut_short else 1) or _indent(after) > self._indent:
            return False
        if cut_short or _CANNOT_BEGIN.match(after.lstrip()):
            return True
        return bool(HAN_CHARACTER.search(after)) and not _ITEM.match(after.lstrip()) and not is_numbered(after)


def _could_be_verse(line: str) -> bool:
    return bool(_PAUSE.match(line.rstrip()[-1])) and _width(line) <= _WIDEST_VERSE


def _breaks_off(line: str) -> bool:
    return bool(HAN_CHARACTER.search(line)) and not _FINISHED.search(line.rstrip()[-12:])
