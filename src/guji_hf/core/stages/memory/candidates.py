"""Find each place where a text has an entry, or some of its clauses: exactly, or but for a harmless change."""

from collections.abc import Iterator
from typing import NamedTuple

from .entries import Clause, Collection, Entry, Form, Seed, digest
from .letters import Letters

_TELLING_LETTERS = 6  # fewer than this, from part of an entry, are no reason to look further
_SHIFTS = (0, -1, 1, -2, 2)  # how much longer or shorter an edition may have made an entry
# At the end of a clause, any particle of a group does for another. One that only closes may also be left out.
_CLOSING, _ASKING = "也矣焉兮", "乎邪耶欤与哉"
_LINKING = "而之"  # within a clause


class Match(NamedTuple):
    entry: Entry
    form: Form
    first: int  # the first clause of the form that the text has
    places: tuple[int, ...]  # where that clause starts in the letters, and where it and each later one ends
    is_edited: bool = False

    @property
    def start(self) -> int:
        return self.places[0]

    @property
    def end(self) -> int:
        return self.places[-1]

    @property
    def length(self) -> int:
        return self.places[-1] - self.places[0]

    @property
    def last(self) -> int:
        """The clause after the last that the text has."""
        return self.first + len(self.places) - 1

    @property
    def is_whole(self) -> bool:
        return len(self.places) > len(self.form)


def candidates(letters: Letters, collection: Collection) -> list[Match]:
    """Each seed grows within its entry, and a passage then grows from entry to entry."""
    found: dict[tuple[int, int, int], Match] = {}
    covered: set[tuple[int, Form, int, int]] = set()
    for seed in collection.seeds(letters):
        if (seed.entry.number, seed.form, seed.clause, seed.place) not in covered:
            match = _grown(seed, letters.text)
            covered |= {(seed.entry.number, seed.form, *one) for one in enumerate(match.places[:-1], match.first)}
            key = match.entry.number, match.start, match.end
            if match.length and (match.is_whole or key not in found):
                found[key] = match
    pending = [match for match in found.values() if match.is_whole or match.length >= _TELLING_LETTERS]
    tried: set[tuple[int, int]] = set()
    while pending:
        for entry, start in _leads(pending.pop(), collection):
            if start >= 0 and (entry.number, start) not in tried:
                tried.add((entry.number, start))
                for match in filter(None, (_fitted(entry, form, start, letters) for form in entry.forms)):
                    known = found.get(key := (entry.number, match.start, match.end))
                    if not known or not known.is_whole or known.is_edited > match.is_edited:
                        found[key] = match
                        pending.append(match)
    return sorted(found.values(), key=lambda match: (match.start, match.end, match.entry.number))


def _grown(seed: Seed, text: str) -> Match:
    first, places = seed.clause, [seed.place]
    for clause in seed.form[first:]:
        if not _stands(clause, text, places[-1]):
            break
        places.append(places[-1] + clause.length)
    while first and _stands(seed.form[first - 1], text, start := places[0] - seed.form[first - 1].length):
        first, places = first - 1, [start, *places]
    return Match(seed.entry, seed.form, first, tuple(places))


def _stands(clause: Clause, text: str, start: int) -> bool:
    return start >= 0 and digest(text[start : start + clause.length]) == clause.digest


def _leads(match: Match, collection: Collection) -> Iterator[tuple[Entry, int]]:
    """Where the whole of its own entry may start, and where those on each side may."""
    own = match.start - _length(match.form[: match.first])
    yield from ((match.entry, own + shift) for shift in (_SHIFTS if match.first else [0]))
    if match.last == len(match.form) and (following := collection.entry(match.entry.number + 1)):
        yield following, match.end
    if not match.first and (previous := collection.entry(match.entry.number - 1)):
        for length in set(map(_length, previous.forms)):
            yield from ((previous, match.start - length + shift) for shift in _SHIFTS)


def _length(form: Form) -> int:
    return sum(clause.length for clause in form)


def _fitted(entry: Entry, form: Form, start: int, letters: Letters) -> Match | None:
    places, is_edited, text = [start], False, letters.text
    for clause in form:
        end = places[-1] + clause.length
        if not _stands(clause, text, places[-1]):
            restored = _restorations(letters, places[-1], clause.length, letters.folding(entry.text))
            end, is_edited = next((end for end, words in restored if digest(words) == clause.digest), 0), True
            if not end:
                return None
        elif not letters.edge(end) and letters.edge(end + 1) and text[end] in _CLOSING:
            end, is_edited = end + 1, True
        places.append(end)
    return Match(entry, form, 0, tuple(places), is_edited)


def _restorations(letters: Letters, start: int, length: int, translation: str) -> Iterator[tuple[int, str]]:
    """What a clause of this length may have been before one harmless change, with where it ends in the text."""
    end = start + length
    words = letters.text[start:end]

    def is_free(stored: str, at: int) -> bool:
        """What the translation copies may be a name."""
        return not any(len(pair := stored[place : place + 2]) == 2 and pair in translation for place in (at - 1, at))

    if letters.edge(end - 1) and length > 1:
        yield from ((end - 1, words[: length - 1] + particle) for particle in _CLOSING)
    if len(words) == length:
        if letters.edge(end):
            for group in (_CLOSING, _ASKING):
                yield from ((end, words[:-1] + other) for other in group if words[-1] in group)
        for at, character in enumerate(words):
            for other in letters.folding.loans.get(character, ""):
                if is_free(stored := words[:at] + other + words[at + 1 :], at):
                    yield end, stored
    for at in range(1, min(length, len(words) + 1)):
        if end < len(letters.text) and words[at] in _LINKING and words[at - 1 : at + 1] not in translation:
            yield end + 1, words[:at] + letters.text[start + at + 1 : end + 1]
        if at < length - 1 and letters.edge(end - 1):
            for particle in _LINKING:
                if is_free(stored := words[:at] + particle + words[at : length - 1], at):
                    yield end - 1, stored
