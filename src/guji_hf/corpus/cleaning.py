"""Repair the training pairs, drop those that would still teach a fault, and add short ones."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from ..core.text.characters import BOOK_TITLE, HAN, MARKS, clauses, han_only
from ..core.text.figures import changes_figure, guesses_day
from .alignment import Aligner, Fit
from .copying import Copying
from .quotes import restore_quotes
from .repair.dates import reign_names, repair_dates
from .repair.lookalikes import repair_lookalikes
from .repair.names import repair_names
from .short import short_pairs
from .sources import VERSE_BOOK, Pair
from .splits import genre_of

_SHORTEST_LEAK = 8  # Han characters; shorter sentences recur by chance
_SHORTEST_VERSE = 5
_FULL_WIDTH = str.maketrans(",;:!()﹐﹑﹔﹕﹖﹗∶", "，；：！（），、；：？！：")
# Elsewhere than at the end, "?" mostly stands for a character lost in conversion.
_QUESTION_MARK = re.compile(r"\?(?=\s*$)")
_GLOSS = re.compile("（[^（）]*）")
DEBRIS = re.compile(f"[^{HAN}{MARKS}]")
# The least support that a pair needs. Verse is translated freely, and the histories can spare their doubtful pairs.
_LEAST_MEAN = {"historical": 0.6, "non-historical": 0.25, "verse": 0.0}
_WEAKEST_SOURCE, _WEAKEST_TARGET = -4.5, -6.0

Rule = Callable[[Pair], object]


@dataclass
class CleaningReport:
    """Pairs repaired by each repair, dropped by the first rule that they break, and added."""

    repaired: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    added: Counter[str] = field(default_factory=Counter)


def clean(chapters: Sequence[Sequence[Pair]], held_out: Sequence[Pair]) -> tuple[list[Pair], CleaningReport]:
    """Return the pairs to train on: those kept, in order, then the short ones. `chapters` is changed in place."""
    pairs = [pair for chapter in chapters for pair in chapter]
    report = CleaningReport()
    _repair_marks_and_dates(pairs, report)
    report.repaired["look-alikes"] = repair_lookalikes(pairs)
    report.repaired["names"], failed = repair_names(chapters)

    unnamed, leaks, copying = set(map(id, failed)), leak_rule(held_out), Copying(pairs)
    firsts = {(pair.source, pair.target): pair for pair in reversed(pairs)}
    rules: dict[str, Rule] = {
        "empty": lambda pair: not han_only(pair.source) or not han_only(pair.target),
        "source held out": leaks,
        "duplicate": lambda pair: firsts[pair.source, pair.target] is not pair,
        "debris": lambda pair: DEBRIS.search(pair.source + pair.target),
        "target copies source": lambda pair: copying.copies(pair.source, pair.target),
        "half translated": lambda pair: copying.half_translates(pair.source, pair.target),
        "length ratio": _has_wrong_length,
        "date lost or guessed": lambda pair: guesses_day(pair.source, pair.target),
        "figure lost or added": lambda pair: changes_figure(pair.source, pair.target),
        "title added": lambda pair: any(set(name).isdisjoint(pair.source) for name in BOOK_TITLE.findall(pair.target)),
        "name added": lambda pair: id(pair) in unnamed,
        "character garbled": copying.garbles,
    }
    pairs = _sifted(pairs, rules, report)

    aligner = Aligner(pairs)
    fits = dict(zip(map(id, pairs), aligner.fits(pairs), strict=True))
    rules = {
        "misaligned": lambda pair: _is_misaligned(pair, fits[id(pair)]),
        "clause left out or added": lambda pair: _has_stray_clause(fits[id(pair)]),
    }
    pairs = _sifted(pairs, rules, report)
    short = [pair for pair in short_pairs(pairs, aligner, copying) if not leaks(pair)]
    report.added["short sentences and labels"] = len(short)
    return pairs + short, report


def _repair_marks_and_dates(pairs: Sequence[Pair], report: CleaningReport) -> None:
    reigns = reign_names(pair.source for pair in pairs)
    for pair in pairs:
        source, target = pair.source.translate(_FULL_WIDTH), pair.target.translate(_FULL_WIDTH)
        if "?" in target and "？" in source:
            target = _QUESTION_MARK.sub("？", target)
        pair.source, quoted = restore_quotes(source, target if "（" in source else _GLOSS.sub("", target))
        pair.target = repair_dates(pair.source, quoted, reigns)
        report.repaired["quotation marks"] += "“" in quoted or "”" in quoted
        report.repaired["dates"] += pair.target != quoted


def _sifted(pairs: Iterable[Pair], rules: dict[str, Rule], report: CleaningReport) -> list[Pair]:
    kept = list(pairs)
    for name, rule in rules.items():
        before, kept = len(kept), [pair for pair in kept if not rule(pair)]
        report.dropped[name] = before - len(kept)
    return kept


def leak_rule(held_out: Sequence[Pair]) -> Rule:
    """A held-out line of verse leaks however short it is, and also as half of a couplet or as a quotation."""
    texts, lines = set(), set()
    for pair in held_out:
        if pair.book == VERSE_BOOK:
            lines |= {text for line in clauses(pair.source) if len(text := han_only(line)) >= _SHORTEST_VERSE}
        if len(text := han_only(pair.source)) >= _SHORTEST_LEAK or pair.book == VERSE_BOOK:
            texts.add(text)
    runs = re.compile(f"[{HAN}]+")
    return lambda pair: "".join(found := runs.findall(pair.source)) in texts or not lines.isdisjoint(found)


def _has_wrong_length(pair: Pair) -> bool:
    longest = (3.2 if genre_of(pair.book) == "historical" else 4) * len(pair.source) + 4
    return not 0.8 * len(pair.source) <= len(pair.target) <= longest


def _is_misaligned(pair: Pair, fit: Fit) -> bool:
    least = _LEAST_MEAN["verse" if pair.book == VERSE_BOOK else genre_of(pair.book)]
    return (fit.source.mean + fit.target.mean) / 2 < least


def _has_stray_clause(fit: Fit) -> bool:
    return fit.source.weakest < _WEAKEST_SOURCE or fit.target.weakest < _WEAKEST_TARGET
