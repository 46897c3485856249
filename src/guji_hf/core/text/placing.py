"""Put apparatus back: find the place in a translation that answers to a place in its source."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from .characters import CLOSE_QUOTE, OPEN_QUOTE, PAUSES, clauses

_OPENING, _CLOSING = OPEN_QUOTE + "《", PAUSES + CLOSE_QUOTE + "》"
_PARTICLES = "的了吗呢啊吧"
_PAUSE = re.compile(f"[{PAUSES}]|$")
# A reading, or the end of an emendation. Anything else that ends a clause belongs to the whole clause.
_OF_A_CHARACTER = re.compile(r"[a-zà-ǜㄅ-ㄩ音]|^\s*[〕］\]]")


@dataclass(frozen=True)
class Lifted:
    """Apparatus that was taken out of a sentence."""

    place: int  # in the sentence as it is read
    typed: str
    simplified: str | None  # of a label, which changes script with the translation
    leads: bool


def places(lifted: Sequence[Lifted], read: str, output: str) -> Iterator[int]:
    """For each, its place in `output`, the translation of `read`. Nothing overtakes an opening bracket or a label."""
    least, known = 0, dict[tuple[int, bool, bool], int]()
    for one in lifted:
        key = one.place, one.leads, bool(_OF_A_CHARACTER.search(one.typed))
        if key not in known:
            known[key] = one.place if read == output else _by_clause(read, output, *key)
        place = max(least, known[key])
        least = place if one.leads else least
        yield place


def _by_clause(read: str, output: str, place: int, leads: bool, tight: bool) -> int:
    """Where both sides have as many clauses, the place stays in its own."""
    ours, theirs, passed = clauses(read), clauses(output), 0
    for source, target in zip(ours, theirs, strict=True) if len(ours) == len(theirs) else [(read, output)]:
        if place + leads <= len(source):
            return passed + _by_character(source, target, place, leads, tight)
        place, passed = place - len(source), passed + len(target)
    return passed


def _by_character(read: str, output: str, place: int, leads: bool, tight: bool) -> int:
    if not read[:place].strip(_OPENING):
        return min(place, len(output) - len(output.lstrip(_OPENING)))
    copies = {
        ours + step: theirs + step
        for ours, theirs, size in SequenceMatcher(None, read, output, autojunk=False).get_matching_blocks()
        for step in range(size)
    }
    anchor = place if leads else place - 1
    if anchor < len(read) and read.count(read[anchor]) == output.count(read[anchor]) == 1:
        copies[anchor] = output.index(read[anchor])  # it may have moved
    ends_clause = not leads and (place == len(read) or read[place] in _CLOSING or read[anchor] in PAUSES)
    if anchor in copies and ((tight and read[anchor].isalpha()) or not ends_clause):
        return copies[anchor] + (not leads)
    if not read[place:].strip(_CLOSING):
        return max(len(output.rstrip(_CLOSING)), len(output) - len(read) + place)
    if ends_clause and read[place] in _CLOSING and place in copies:
        return copies[place]
    if anchor in copies and read[anchor] in PAUSES:
        return copies[anchor] + 1
    after = max((theirs + 1 for ours, theirs in copies.items() if ours < place), default=0)
    if leads:
        return after
    pause = _PAUSE.search(output, min(after + (output[after : after + 1] in PAUSES), len(output)))
    end = pause.end() if pause and read[anchor] in PAUSES else pause.start() if pause else len(output)
    if ends_clause:
        return end
    end = max(after, len(output[:end].rstrip(_PARTICLES)))
    return min([end, *(theirs for ours, theirs in copies.items() if ours >= place)])
