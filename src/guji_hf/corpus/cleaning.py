"""Repair the training pairs, then drop those that would still teach a fault."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache

from ..core.characters import BOOK_TITLE, HAN, MARKS, STOPS, clauses, han_only
from ..core.figures import changes_figure, guesses_day
from .dates import reign_names, repair_dates
from .names import repair_names
from .quotes import restore_quotes
from .sources import VERSE_BOOK, Pair

_SHORTEST_LEAK = 8  # Han characters; shorter sentences recur by chance
# Not "?": in the corpus it mostly stands for a character lost in conversion.
_FULL_WIDTH = str.maketrans(",;:!()﹐﹑﹔﹕﹖﹗", "，；：！（），、；：？！")
_GLOSS = re.compile("（[^（）]*）")
_DEBRIS = re.compile(f"[^{HAN}{MARKS}]")
_SENTENCE_END = re.compile(f"[{STOPS}]")


@dataclass
class CleaningReport:
    """Pairs repaired by each repair, and dropped by the first rule that they break."""

    repaired: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)


def clean(chapters: Sequence[Sequence[Pair]], held_out: Iterable[Pair]) -> tuple[list[Pair], CleaningReport]:
    """Return the pairs to train on. `chapters` is changed in place."""
    pairs = [pair for chapter in chapters for pair in chapter]
    report = CleaningReport()
    reigns = reign_names(pair.source for pair in pairs)
    for pair in pairs:
        source, target = pair.source.translate(_FULL_WIDTH), pair.target.translate(_FULL_WIDTH)
        pair.source, quoted = restore_quotes(source, target if "（" in source else _GLOSS.sub("", target))
        pair.target = repair_dates(pair.source, quoted, reigns)
        report.repaired["quotation marks"] += "“" in quoted or "”" in quoted
        report.repaired["dates"] += pair.target != quoted
    report.repaired["names"] = repair_names([chapter for chapter in chapters if chapter[0].book != VERSE_BOOK])

    leaks = {text for pair in held_out if len(text := han_only(pair.source)) >= _SHORTEST_LEAK}
    seen: set[tuple[str, str]] = set()
    rules: dict[str, Callable[[str, str], object]] = {
        "empty": lambda source, target: not han_only(source) or not han_only(target),
        "source in validation or test": lambda source, _: han_only(source) in leaks,
        "duplicate": lambda source, target: (source, target) in seen,
        "debris": lambda source, target: _DEBRIS.search(source + target),
        "target copies source": _is_copy,
        "length ratio": lambda source, target: not 0.85 * len(source) <= len(target) <= 3.2 * len(source) + 4,
        "little in common": _shares_little,
        "clause left out or added": _has_stray_clause,
        "date lost or guessed": guesses_day,
        "figure lost or added": changes_figure,
        "title added": _adds_title,
        "character garbled": _garbles_character,
    }
    report.dropped.update(dict.fromkeys(rules, 0))
    kept = []
    for pair in pairs:
        if broken := next((name for name, rule in rules.items() if rule(pair.source, pair.target)), None):
            report.dropped[broken] += 1
        else:
            kept.append(pair)
            seen.add((pair.source, pair.target))
    return kept, report


def _is_copy(source: str, target: str) -> bool:
    """A short line, such as a date or a name, may rightly be its own translation."""
    return len(source) > 8 and han_only(source) == han_only(target)


def _shares_little(source: str, target: str) -> bool:
    characters = set(han_only(source))
    return len(characters) > 3 and len(characters & set(target)) < 0.25 * len(characters)


def _has_stray_clause(source: str, target: str) -> bool:
    """Shifted lines leave a clause at one end of the source, or a sentence of the target, with no counterpart."""
    parts = clauses(source)
    if any(len(text := han_only(part)) > 4 and set(text).isdisjoint(target) for part in (parts[0], parts[-1])):
        return True
    sentences = [text for part in _SENTENCE_END.split(target) if (text := han_only(part))]
    return len(sentences) > 1 and any(len(set(text) & set(source)) < len(text) // 7 for text in sentences)


def _garbles_character(source: str, target: str) -> bool:
    """A rare character of the source comes out as another (琅邪 as 琅笽), or split in two (珪 as 王圭)."""
    lost, added = set(source).difference(target), set(target).difference(source)
    return bool(lost) and (any(map(_is_unusual, added)) or ("王" in added and any(map(_is_unusual, lost))))


@cache
def _is_unusual(character: str) -> bool:
    return not character.encode("gb2312", "ignore")


def _adds_title(source: str, target: str) -> bool:
    return any(set(title).isdisjoint(source) for title in BOOK_TITLE.findall(target))
