"""Find out whether text was hard-wrapped, and which line ends are only that."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ...core.text.characters import HAN, HAN_CHARACTER, NUMERALS, PAUSES, STOPS
from ..headings import is_numbered

_NOTE_MARK = rf"[〔\[【（(［][注註]?[{NUMERALS}○\d]{{0,4}}[〕\]】）)］]|[①-⑳]"
_FINISHED = re.compile(rf"[{STOPS}：.!?:…—](?:{_NOTE_MARK}|[”’」』\"'）)〕】》\]\d])*+$|[”」』¶](?:{_NOTE_MARK})*+$")
_STOP = re.compile(f"[{STOPS}.!?]")
_BETWEEN_CLAUSES = re.compile(f"[{PAUSES},;】）)](?:{_NOTE_MARK})*+$")
_PAUSE = re.compile(f"[{PAUSES},]")
_CANNOT_BEGIN = re.compile(f"[{PAUSES}”’」』）》〕]")
_ITEM = re.compile(rf"\d+[.．、)）](?!\d)|[-*•○◎●■>#] |[○◎●【]|[{NUMERALS}]{{1,3}}、|{_NOTE_MARK}")
# A couplet or a quatrain, perhaps with no mark at its end.
_VERSE = re.compile("|".join(rf"[{HAN}]{{{size}}}(?:[{PAUSES}\s][{HAN}]{{{size}}})*[{PAUSES}]?" for size in (4, 5, 7)))
# In columns, of which a Chinese character takes two. Narrower bare lines are verse.
_NARROWEST, _NARROWEST_BARE, _WIDEST_VERSE, _RAGGED = 20, 30, 48, 6
_MOST_BY_CHANCE = 2  # wrapped lines that all happen to end with a clause


def _width(line: str) -> int:
    line = line.rstrip()
    return 2 * len(line) - len(line.encode("ascii", "ignore"))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def has_cells(line: str) -> bool:
    return "\t" in line.strip()


class Wrapping:
    """Text is wrapped if the lines that break off inside a sentence are of one width, and hardly any is wider.

    Wrapping takes no notice of clauses, so some of those lines break off inside one. Verse does not.
    """

    def __init__(self, lines: Sequence[str]) -> None:
        broken = [
            (line, after)
            for line, after in pairwise(lines)
            if _breaks_off(line) and after.strip() and not _VERSE.fullmatch(line.strip())
            if not (has_cells(after) or is_numbered(line))
            if _width(line) >= (_NARROWEST if _PAUSE.search(line) else _NARROWEST_BARE)
        ]
        usual = max(Counter(_width(line) for line, _ in broken).items(), key=lambda item: item[::-1], default=(0, 0))[0]
        ragged = min(_RAGGED, usual // 6)
        full = [(line, after) for line, after in broken if abs(_width(line) - usual) <= ragged]
        wider = sum(_width(line) > usual + _RAGGED for line in lines if HAN_CHARACTER.search(line))
        in_clause = sum(map(_breaks_a_clause, (line for line, _ in full)))
        is_verse = 4 * in_clause < len(full) and (usual <= _WIDEST_VERSE or len(full) > _MOST_BY_CHANCE)
        is_lyrics = any(map(_PAUSE.search, lines)) and not any(map(_STOP.search, lines)) and usual <= _WIDEST_VERSE
        telling = len(full) > 1 or any(_PAUSE.search(line) for line, _ in full)
        self._wrapped = (
            telling and not (is_verse or is_lyrics) and 2 * len(full) >= len(broken) and 5 * wider <= len(full)
        )
        self._full = min((_width(line) for line, _ in full), default=0)
        self._widest = usual + _RAGGED
        self._indent = min((_indent(after) for _, after in full), default=0)

    def continues(self, line: str, after: str) -> bool:
        """Whether `after` goes on with the paragraph of `line`."""
        if not (self._wrapped and after.strip() and HAN_CHARACTER.search(line) and _width(line) <= self._widest):
            return False
        if has_cells(after) or is_numbered(line) or (has_cells(line) and not _is_labelled_prose(line)):
            return False
        # A short line in bare text ends its paragraph. In punctuated text it would have ended with a stop.
        cut_short = _breaks_off(line) and _PAUSE.search(line) and not _VERSE.fullmatch(line.strip())
        if (
            _width(line) < self._full * (0.6 if cut_short and _breaks_a_clause(line) else 1)
            or _indent(after) > self._indent
        ):
            return False
        if cut_short or _CANNOT_BEGIN.match(after.lstrip()):
            return True
        return bool(HAN_CHARACTER.search(after)) and not _ITEM.match(after.lstrip()) and not is_numbered(after)


def _is_labelled_prose(line: str) -> bool:
    """A number and a tab may begin a wrapped paragraph."""
    return line.count("\t") == 1 and _breaks_a_clause(line) and bool(_PAUSE.search(line.partition("\t")[2]))


def _breaks_a_clause(line: str) -> bool:
    return _breaks_off(line) and not _BETWEEN_CLAUSES.search(line.rstrip()[-12:])


def _breaks_off(line: str) -> bool:
    return bool(HAN_CHARACTER.search(line)) and not _FINISHED.search(line.rstrip()[-12:])
