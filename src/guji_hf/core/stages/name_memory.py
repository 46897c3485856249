"""Remember the full names in a document, and write the surname back where a given name stands alone.

Two linear models over hashed features decide: whether a surname and what follows it name a person,
and whether a later occurrence of the given name means that person. The translator itself adds no surname.
A person is meant only within their passage: the sentences that keep mentioning them.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from zlib import crc32

from ..text.characters import HAN, HAN_CHARACTER
from ..text.surnames import COMPOUND_SURNAMES, PLAIN_SURNAMES, SURNAME

FEATURE_SLOTS = 2**18
SPREAD_SLOTS = 1_000_003
_FULL_NAME = re.compile(f"(?=({SURNAME})([{HAN}]{{1,2}}))")
_BIOGRAPHY = re.compile("者?，?字|者?，[^，。]{1,8}人也?[，。]")
# The 子 of 曾子 is no given name: alone it means the Master, a son or "you".
_FORMS_OF_ADDRESS = frozenset([*"子公侯王氏君生帝后母妃郎卿叔伯", "夫子", "先生", "夫人", "将军", "太后", "公子"])
_REMEMBER_ABOVE = -3.5  # log-odds
_CLEAR_NAME_ABOVE = -2.0
_SURE_NAME_ABOVE = 0.0
_SUPPLY_ABOVE = 0.5
_FORGET_AFTER = 500  # sentences since the full name
_PASSAGE_ENDS_AFTER = 32  # sentences without a mention; later than that, most completions on validation are wrong
_TAKE_AN_OBJECT = frozenset("于向封任顾")  # surnames that open a clause as a verb or preposition before a given name


class Candidate(NamedTuple):
    start: int
    surname: str
    given: str
    features: list[int]


class NameWeights(NamedTuple):
    people: Sequence[float]  # FEATURE_SLOTS weights for each model
    uses: Sequence[float]
    # By `spread_slot`: log2 of the number of chapters with a character or a pair. Words are everywhere, names are not.
    spread: Sequence[int]

    @classmethod
    def of(cls, tables: Mapping[str, Any]) -> "NameWeights":
        """From the stored arrays. Single weights are read faster through a memoryview."""
        return cls(**{name: table.ravel().data for name, table in tables.items()})

    def spread_of(self, characters: str) -> int:
        return int(self.spread[spread_slot(ord(characters[0]), ord(characters[1:] or "\0"))])


def spread_slot(first: Any, second: Any) -> Any:
    """Hash two code points, or two arrays of them. The second is 0 for a lone character."""
    return (first * 200_003 + second * 7919) % SPREAD_SLOTS


@dataclass
class _Person:
    score: float
    named_at: int  # the sentence that last gave the full name
    seen_at: int  # the sentence that last had the given name
    meant_at: int  # the sentence that last gave the full name, or was given the surname
    times_named: int = 0
    times_seen: int = 0


@dataclass
class Names:
    """What is remembered of a document so far."""

    people: dict[str, dict[str, _Person]] = field(default_factory=dict)  # by given name, then surname
    clock: int = 0  # sentences read


def full_names(text: str, weights: NameWeights) -> Iterator[Candidate]:
    """Everything in a sentence that could be a surname and a given name."""
    padded, spread = f"^^{text}$$", weights.spread_of
    for match in _FULL_NAME.finditer(padded):
        surname, start = match[1], match.start()
        for size in range(1, len(match[2]) + 1):
            given, end = match[2][:size], match.end(1) + size
            before, after = padded[start - 2 : start], padded[end : end + 2]
            features = _slots(
                size,
                surname,
                given[0],
                given[-1],
                surname + given[0],
                before[1],
                before,
                after[0],
                after,
                given[-1] + after[0],
                f"{start == 2}{bool(_BIOGRAPHY.match(padded, end))}",
                spread(given),
                spread(surname[-1] + given[0]),
                spread(before[1] + surname[0]),
                spread(given[-1] + after[0]),
            )
            yield Candidate(start - 2, surname, given, features)


def sure_names(text: str, weights: NameWeights) -> Iterator[Candidate]:
    return (name for name in full_names(text, weights) if _score(name, weights.people) > _SURE_NAME_ABOVE)


class NameMemory:
    """Give it the sentences of one document, in order."""

    def __init__(self, weights: NameWeights, known: Names | None = None) -> None:
        self._weights = weights
        self._known = known or Names()

    def complete(self, text: str) -> str:
        """Read the next sentence, and return it with the surnames written in."""
        scored = [
            (score, use)
            for use in self.advance(text)
            if self._known.clock - self._person(use).meant_at <= _PASSAGE_ENDS_AFTER
            and (score := _score(use, self._weights.uses)) > _SUPPLY_ABOVE
        ]
        if not scored:
            return text
        taken, characters = set(self._inside_names(text)), list(text)
        for _, use in sorted(scored, reverse=True):
            places = range(use.start, use.start + len(use.given))
            if taken.isdisjoint(places):
                taken.update(places)
                characters[use.start] = use.surname + characters[use.start]
                self._person(use).meant_at = self._known.clock
        return "".join(characters)

    def advance(self, text: str) -> list[Candidate]:
        """Read the next sentence. Return each place where it may mean someone named in an earlier one."""
        self._known.clock += 1
        now = self._known.clock
        if now % _FORGET_AFTER == 0:
            self._known.people = {given: alive for given in self._known.people if (alive := self._bearers(given))}
        uses = list(self._uses(text))
        for name in full_names(text, self._weights):
            if name.given not in _FORMS_OF_ADDRESS and (score := _score(name, self._weights.people)) > _REMEMBER_ABOVE:
                bearers = self._known.people.setdefault(name.given, {})
                person = bearers.setdefault(name.surname, _Person(score, now, now, now))
                person.score, person.times_named = max(person.score, score), person.times_named + 1
                person.named_at = person.seen_at = person.meant_at = now
        return uses

    def _inside_names(self, text: str) -> Iterator[int]:
        """The places that belong to a full name, such as the 广 of 徐广 and the 沈 of 沈怀明."""
        for name in full_names(text, self._weights):
            score, given_at = _score(name, self._weights.people), name.start + len(name.surname)
            if score > _CLEAR_NAME_ABOVE:
                yield from range(name.start, given_at)
            # A splice makes a person up, while a surname left out loses little: so a doubtful name counts.
            if score > _REMEMBER_ABOVE or (len(name.given) == 1 and _stands_as_surname(text, name)):
                yield from range(given_at, given_at + len(name.given))

    def _person(self, use: Candidate) -> _Person:
        return self._known.people[use.given][use.surname]

    def _uses(self, text: str) -> Iterator[Candidate]:
        padded, spread = f"^^{text}$$", self._weights.spread_of
        pieces = ((start, text[start : start + size]) for size in (1, 2) for start in range(len(text) - size + 1))
        for start, given in (piece for piece in pieces if piece[1] in self._known.people):
            bearers, size = self._bearers(given), len(given)
            if not bearers or any(surname + given in text for surname in bearers):
                continue
            # Of several who share a given name, the likelier and the more lately named is meant.
            surname = max(
                bearers, key=lambda one: bearers[one].score - (self._known.clock - bearers[one].named_at).bit_length()
            )
            person = bearers[surname]
            before, after = padded[start : start + 2], padded[start + size + 2 : start + size + 4]
            longer = self._known.people.get(given + after[0], {}).get(surname)
            features = _slots(
                size,
                given,
                surname,
                before[1],
                after[0],
                before[1] + given[0],
                given[-1] + after[0],
                before[1] + after[0],
                round(person.score),
                (self._known.clock - person.named_at).bit_length(),
                (self._known.clock - person.seen_at).bit_length(),
                (person.times_named.bit_length(), person.times_seen.bit_length()),
                spread(given),
                (spread(given), round(person.score / 2)),
                (spread(given) // 2, before[1] in "^，。；" or spread(before[1] + given[0])),
                (spread(given) // 2, after[0] if after[0] in "曰，。" else spread(given[-1] + after[0])),
                (len(bearers) > 1, longer and round(longer.score - person.score)),
            )
            person.seen_at, person.times_seen = self._known.clock, person.times_seen + 1
            yield Candidate(start, surname, given, features)

    def _bearers(self, given: str) -> dict[str, _Person]:
        return {
            surname: one
            for surname, one in self._known.people[given].items()
            if self._known.clock - one.named_at < _FORGET_AFTER
        }


def _stands_as_surname(text: str, name: Candidate) -> bool:
    """Whether it is seldom anything else, or opens a clause, where it cannot end a title as the 王 of 淮南王 does."""
    opens_clause = not HAN_CHARACTER.match(text[name.start - 1 : name.start])
    plain = name.surname in COMPOUND_SURNAMES or name.surname in PLAIN_SURNAMES
    return plain or (opens_clause and name.surname not in _TAKE_AN_OBJECT)


def _score(candidate: Candidate, weights: Sequence[float]) -> float:
    return sum(map(weights.__getitem__, candidate.features))


def _slots(size: int, *values: object) -> list[int]:
    """Given names of each size have slots of their own: one for a bias, and one for each value."""
    return [crc32(f"{size} {number} {value}".encode()) % FEATURE_SLOTS for number, value in enumerate(("", *values))]
