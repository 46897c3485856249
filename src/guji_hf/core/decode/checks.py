"""The rules that find what a candidate translation loses or invents. docs/checks.md says how often each is right."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..results import Flag
from ..stages.name_memory import NameWeights
from ..text.characters import (
    BOOK_TITLE,
    CLOSE_QUOTE,
    FIGURE,
    FIRST_NOTE,
    FIRST_WORD,
    OPEN_QUOTE,
    SEXAGENARY,
    SPAN,
    han_only,
    is_rare,
)
from ..text.figures import changes_figure, guesses_day
from .check_tables import KEPT
from .engine import Hypothesis
from .name_checks import lost_names, unsupported_names
from .omissions import clipped_items, loses_count, skips_clause
from .repetition import loops, restates, stutters

UNUSABLE = frozenset({Flag.LOOP, Flag.EMPTY, Flag.PLACEHOLDER, Flag.QUOTES})

_QUOTE = re.compile(f"[{OPEN_QUOTE}{CLOSE_QUOTE}]")
_NOTE = re.compile(f"[{chr(FIRST_NOTE)}-{chr(FIRST_WORD - 1)}]")
_SMALL_FIGURE = re.compile("[三四五六七八九十](?=[年月日岁人里卷尺丈州县郡])|(?<=第)[一二三四五六七八九十]|二(?=月)")


class Decoded(NamedTuple):
    """The two sides as the model had them, with its placeholders."""

    source: str
    output: str
    hypothesis: Hypothesis


@dataclass(frozen=True)
class Attempt:
    source: str
    output: str
    kept: frozenset[str]  # the characters that translators do not translate
    name_weights: NameWeights
    decoded: Decoded | None  # None where only the texts are known


class Rule(NamedTuple):
    flag: Flag
    # Yields once for each fault: the part of the source that a retry should pin, or "" if there is none.
    find: Callable[[Attempt], Iterator[str]]


def _loop(one: Attempt) -> Iterator[str]:
    if (one.decoded and not one.decoded.hypothesis.finished) or loops(one.source, one.output):
        yield ""


def _empty(one: Attempt) -> Iterator[str]:
    if not han_only(one.output):
        yield ""


def _placeholder(one: Attempt) -> Iterator[str]:
    seen = one.decoded or one
    lost = sorted(SPAN.findall(seen.source)) != sorted(SPAN.findall(seen.output))
    if lost or _NOTE.findall(one.source) != _NOTE.findall(one.output):
        yield ""


def _quotes(one: Attempt) -> Iterator[str]:
    if _QUOTE.findall(one.source) != _QUOTE.findall(one.output):
        yield ""


def _date(one: Attempt) -> Iterator[str]:
    if guesses_day(one.source, one.output):
        yield from SEXAGENARY.findall(one.source)
    yield from ("" for term in SEXAGENARY.findall(one.output) if term not in one.source)


def _figure(one: Attempt) -> Iterator[str]:
    small = _SMALL_FIGURE.findall(one.source)
    if changes_figure(one.source, one.output):
        yield from ("", *FIGURE.findall(one.source), *small)
    else:
        yield from (figure for figure in small if figure not in one.output)


def _title(one: Attempt) -> Iterator[str]:
    lost = (title for title in BOOK_TITLE.findall(one.source) if title not in one.output)
    yield from (title if han_only(title) == title else "" for title in lost)
    opened, closed = (one.output.count(mark) - one.source.count(mark) for mark in "《》")
    if opened != closed or opened < 0:
        yield ""


def _skipped_clause(one: Attempt) -> Iterator[str]:
    if one.decoded and skips_clause(one.decoded.source, one.decoded.hypothesis):
        yield ""


def _short_list(one: Attempt) -> Iterator[str]:
    yield from clipped_items(one.source, one.output)
    if loses_count(one.source, one.output):
        yield ""


def _whenever(test: Callable[[str, str], bool]) -> Callable[[Attempt], Iterator[str]]:
    return lambda one: iter([""] if test(one.source, one.output) else [])


RULES = {
    "loop": Rule(Flag.LOOP, _loop),
    "empty": Rule(Flag.EMPTY, _empty),
    "placeholder": Rule(Flag.PLACEHOLDER, _placeholder),
    "quotes": Rule(Flag.QUOTES, _quotes),
    "date": Rule(Flag.DATE, _date),
    "figure": Rule(Flag.FIGURE, _figure),
    "title": Rule(Flag.TITLE, _title),
    "unsupported-name": Rule(Flag.NAME, lambda one: unsupported_names(one.source, one.output)),
    "lost-name": Rule(Flag.NAME, lambda one: lost_names(one.source, one.output, one.kept, one.name_weights)),
    "skipped-clause": Rule(Flag.DROPPED_CLAUSE, _skipped_clause),
    "short-list": Rule(Flag.DROPPED_CLAUSE, _short_list),
    "stutter": Rule(Flag.REPETITION, _whenever(stutters)),
    "restatement": Rule(Flag.REPETITION, _whenever(restates)),
}


class Checker:
    def __init__(self, always_copied: str, name_weights: NameWeights) -> None:
        """`always_copied`: the characters that this model's training targets keep. Everyday ones have synonyms."""
        self._kept, self._name_weights = KEPT.union(filter(is_rare, always_copied)), name_weights

    def broken(self, source: str, output: str, decoded: Decoded | None = None) -> dict[str, list[str]]:
        """What each rule finds, by its name, for the rules that find anything."""
        attempt = Attempt(source, output, self._kept, self._name_weights, decoded)
        return {name: found for name, rule in RULES.items() if (found := list(rule.find(attempt)))}

    def faults(self, masked: str, written: str, hypothesis: Hypothesis, unmask: Mapping[int, str]) -> frozenset[Flag]:
        """`masked` and `written` have the model's placeholders, which `unmask` turns back."""
        broken = self.broken(masked.translate(unmask), written.translate(unmask), Decoded(masked, written, hypothesis))
        return frozenset(RULES[name].flag for name in broken)

    def to_pin(self, source: str, output: str) -> list[str]:
        """The parts of the source that the output should have copied, the longest first, for a retry to hide."""
        pins = dict.fromkeys(pin for found in self.broken(source, output).values() for pin in found if pin)
        return sorted(pins, key=len, reverse=True)
