"""Make clean pairs look like what the translator meets in use: placeholders, other scripts, wrong pauses, couplets."""

import random
import re
from collections.abc import Container, Iterator, Sequence
from functools import cache
from typing import Any

from ..core.text.characters import (
    CLOSE_QUOTE,
    FIGURE,
    HAN,
    OPEN_QUOTE,
    PAUSES,
    PLACEHOLDERS,
    SEXAGENARY,
    STOPS,
    clauses,
)

_HAN_RUN = re.compile(f"[{HAN}]+")
_INNER_PAUSE = re.compile("[，、；](?=.)")


def with_placeholders(
    source: str, target: str, known: Container[str], extra: bool, rng: random.Random
) -> tuple[str, str] | None:
    """Put placeholders for the characters outside the vocabulary and, if `extra`, for some copied spans.

    Return None if an unknown character is not copied one for one, since such a pair teaches losing it.
    """
    unknown = [character for character in dict.fromkeys(source + target) if character not in known]
    if not unknown and not extra:
        return source, target
    free = [placeholder for placeholder in rng.sample(PLACEHOLDERS, len(PLACEHOLDERS)) if placeholder not in source]
    if len(unknown) > len(free) or any(source.count(one) != 1 or target.count(one) != 1 for one in unknown):
        return None
    for character in unknown:
        placeholder = free.pop()
        source, target = source.replace(character, placeholder), target.replace(character, placeholder)
    for placeholder in free[: rng.choice((1, 1, 2, 2, 3, 4, 8)) * extra]:
        if rng.random() < 0.15:
            source, target = _around_clause(source, target, "", placeholder, rng)  # a note mark
        elif span := _copied_span(source, target, rng):
            # Some stand after a word that stays, as a note mark after a name does.
            written = span * (rng.random() < 0.2) + placeholder
            source, target = source.replace(span, written), target.replace(span, written)
    return source, target


def with_quotes(source: str, target: str, rng: random.Random) -> tuple[str, str]:
    """Quote a clause or a copied term. The corpus has few quotations inside a sentence."""
    if rng.random() < 0.5:
        return _around_clause(source, target, OPEN_QUOTE, CLOSE_QUOTE, rng)
    if span := _copied_span(source, target, rng):
        quoted = OPEN_QUOTE + span + CLOSE_QUOTE
        return source.replace(span, quoted), target.replace(span, quoted)
    return source, target


def with_wrong_pause(source: str, rng: random.Random) -> str:
    """Drop or change one pause, as another edition or a punctuator might."""
    if pauses := list(_INNER_PAUSE.finditer(source)):
        pause = rng.choice(pauses)
        return source[: pause.start()] + rng.choice(("", "", "，", "、")) + source[pause.end() :]
    return source


def couplets(verse: Sequence[tuple[str, str]], rng: random.Random) -> Iterator[tuple[str, str]]:
    """Join lone lines of one metre at random, two by two. Users type couplets, and the corpus has few."""
    lines = [line for line in verse if line[0].isalpha() and line[1].endswith(tuple(STOPS))]
    rng.shuffle(lines)
    lines.sort(key=lambda line: len(line[0]))
    for (first, opening), (second, closing) in zip(lines[::2], lines[1::2], strict=False):
        if len(first) == len(second):
            pause = "，" if opening.endswith("。") else opening[-1]
            yield f"{first}，{second}{closing[-1]}", opening[:-1] + pause + closing


def in_traditional_script(source: str) -> str:
    """Normalising does not undo all of this: 干 comes back as 乾, and 征 as 徵."""
    return str(_to_traditional().convert(source))


@cache
def _to_traditional() -> Any:
    from opencc import OpenCC  # a host that trains a parcel lacks it

    return OpenCC("s2t")


def _copied_span(source: str, target: str, rng: random.Random) -> str | None:
    """A date, a figure or a few characters that stand once on each side."""
    spans = SEXAGENARY.findall(source) + FIGURE.findall(source) if rng.random() < 0.3 else []
    runs = _HAN_RUN.findall(source)
    for run in rng.choices(runs, k=8) if runs else ():
        start = rng.randrange(len(run))
        end = start + 1
        if run[start] in target and rng.random() < 0.85:  # grow to the whole copied word
            while start and end - start < 5 and run[start - 1 : end] in target:
                start -= 1
            while end < len(run) and end - start < 5 and run[start : end + 1] in target:
                end += 1
            if end - start == 1:
                continue
        spans.append(run[start:end])
    return next((span for span in spans if source.count(span) == target.count(span) == 1), None)


def _around_clause(source: str, target: str, before: str, after: str, rng: random.Random) -> tuple[str, str]:
    """Wrap the same clause on each side, if the two sides have as many."""
    sides = clauses(source), clauses(target)
    if len(sides[0]) == len(sides[1]):
        number = rng.randrange(len(sides[0]))
        for side in sides:
            words = side[number].rstrip(PAUSES)
            side[number] = before + words + after + side[number][len(words) :]
    return "".join(sides[0]), "".join(sides[1])
