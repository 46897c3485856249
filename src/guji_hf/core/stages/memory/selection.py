"""Decide which of the candidates are safe to serve. A long one speaks for itself; a short one needs a neighbour."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .candidates import Match
from .entries import Collection, Shortest
from .letters import Edge, Letters

_SHORTEST_PASSAGE = 8  # letters, with the neighbours
_SHORTEST_SPEECH = 4  # a shorter sentence after a colon is taken as part of what goes before
_SHORTEST_VERSE = 5
_QUOTED_SHARE = 0.25  # of the letters around it
# A neighbour may lie beyond a sentence that differs, or a note. Then so many of its letters do not count.
_FAR_LETTERS, _FAR_ENTRIES, _FAR_DISCOUNT = 100, 3, 6


class _Support(NamedTuple):
    letters: int = 0  # of the same passage, on one side
    touches: bool = False  # whether the text goes straight on as the passage does


def selected(matches: Sequence[Match], letters: Letters, collection: Collection) -> list[Match]:
    """The safe ones of `matches`, which are in order, the best first. They may overlap."""
    before, after = [_Support()] * len(matches), [_Support()] * len(matches)
    links = list(_links(matches))
    for earlier, later, touches in links:
        before[later] = _with(before[later], before[earlier].letters + matches[earlier].length, touches)
    for earlier, later, touches in reversed(links):
        after[earlier] = _with(after[earlier], after[later].letters + matches[later].length, touches)

    known = bytearray(len(letters.text))
    for match in (match for match in matches if match.length >= collection.shortest.quoted):
        known[match.start : match.end] = b"\1" * match.length

    def rank(match: Match, support: int) -> tuple[int, ...]:
        if collection.origin == "memory":
            return not match.is_edited, match.length, match.entry.number
        return match.is_whole, support + match.length, match.length, not match.is_edited, -match.entry.number

    safe = [
        (rank(match, left.letters + right.letters), match)
        for match, left, right in zip(matches, before, after, strict=True)
        if _is_safe(match, left, right, letters, collection.shortest, known)
        or (match.length == len(letters.text) and _is_quotation(match, collection))
    ]
    return [match for _, match in sorted(safe, key=lambda pair: pair[0], reverse=True)]


def _links(matches: Sequence[Match]) -> Iterator[tuple[int, int, bool]]:
    """Pairs of neighbours in the order of the later, and whether they touch."""
    seen: dict[int, list[int]] = defaultdict(list)  # by entry
    for later, match in enumerate(matches):
        number = match.entry.number
        for entry in range(number - _FAR_ENTRIES, number + 1):
            seen[entry] = [one for one in seen[entry] if match.start - matches[one].end <= _FAR_LETTERS]
            for earlier in seen[entry]:
                other = matches[earlier]
                in_order = entry < number or other.last <= match.first
                if in_order and other.end <= match.start and other.entry.piece == match.entry.piece:
                    follows = entry == number - 1 and other.last == len(other.form) and not match.first
                    yield earlier, later, follows and other.end == match.start
        seen[number].append(later)


def _with(support: _Support, letters: int, touches: bool) -> _Support:
    return _Support(max(support.letters, letters - _FAR_DISCOUNT * (not touches)), support.touches or touches)


def _is_quotation(match: Match, collection: Collection) -> bool:
    """Whether it is no common sentence, however short: a saying, which is a piece by itself, or a line of verse."""
    beside = [entry for step in (-1, 1) if (entry := collection.entry(match.entry.number + step))]
    metre = {clause.length for form in (match.form, *(entry.forms[0] for entry in beside)) for clause in form}
    is_saying = match.is_whole and not beside
    is_verse = len(match.form) > 1 and bool(beside) and len(metre) == 1 and min(metre) >= _SHORTEST_VERSE
    return not match.is_edited and (is_saying or is_verse)


def _is_safe(
    match: Match, before: _Support, after: _Support, letters: Letters, shortest: Shortest, known: bytearray
) -> bool:
    """`known` is 1 for each letter that lies in a match of some length."""
    start, end = letters.edge(match.start), letters.edge(match.end)
    opens = start == Edge.STOP or (start == Edge.COLON and match.length >= _SHORTEST_SPEECH)
    closes = end == Edge.STOP
    # Part of an entry is served only as a whole sentence, for what goes on otherwise may bear on its sense.
    if not (opens if match.first else start or before.touches):
        return False
    if not (closes if match.last < len(match.form) else end or after.touches):
        return False
    if (support := before.letters + after.letters) and support + match.length >= _SHORTEST_PASSAGE:
        return True
    around = known[max(0, match.start - _FAR_LETTERS) : match.end + _FAR_LETTERS]
    is_quoted = start == Edge.COLON or around.count(1) >= _QUOTED_SHARE * len(around)
    least = shortest.run if not (opens and closes) else shortest.quoted if is_quoted else shortest.sentence
    return not match.is_edited and match.length >= least
