"""Short sentences, bare numbers and labels, of which the corpus has few. They are cut from longer pairs."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..core.results import Genre
from ..core.text.characters import HAN, NUMERALS, STOPS, clauses, han_only
from ..core.text.figures import changes_figure, guesses_day
from ..core.text.surnames import PLAIN_SURNAMES
from .alignment import Aligner, Fit
from .copying import Copying
from .dictionary import is_unusual
from .sources import CUT_LINE, VERSE_BOOK, Pair
from .splits import genre_of

_SHARE = 0.022  # of all pairs, for each genre
_LABEL_SHARE = 0.002
_BARE_SHARE = 0.15  # written without a full stop, as in a heading or a table
_LONGEST = 6
_SURE = 1.5  # mean support on each side
_CLAUSE = re.compile(f"[{HAN}]{{2,{_LONGEST}}}[，；{STOPS}]")
_WRITTEN = re.compile(f"[{HAN}]+[，；{STOPS}]")
# Clauses that lean on the next or the last.
_LEANING = re.compile("^[而则虽若苟如以及与且况故盖凡夫所或每自至于因为]|[者时曰云]$")
_LEANING_TARGET = re.compile(
    "^(?:如果|假如|假使|即使|虽然|因为|由于|不但|不仅|只要|只有|既然|等到|但|却|而|并|所以|因此|如|若|就|才|便|都|也|又|还|来|以)"
    "|(?:[时后说道]|时候|的话|的人)$"
)
_NUMBER = re.compile(f"[{NUMERALS}]{{1,{_LONGEST}}}")
_ITEM = re.compile(f"(?<=、)[{HAN}]{{1,{_LONGEST}}}(?=、)")


def short_pairs(pairs: Sequence[Pair], aligner: Aligner, copying: Copying) -> list[Pair]:
    """One pair for each chosen source, none of which is a source already."""
    rng = random.Random(0)
    prose = [pair for pair in pairs if pair.book != VERSE_BOOK]
    whole = {han_only(pair.source) for pair in pairs if len(pair.source) <= _LONGEST + 1}
    cuts = [cut for pair in prose for cut in _clause_pairs(pair) if cut.source[:-1] not in whole]
    by_source: dict[tuple[Genre, str], list[Pair]] = defaultdict(list)
    for cut, fit in zip(cuts, aligner.fits(cuts), strict=True):
        if _is_sure(cut, fit, copying):
            by_source[genre_of(cut.book), cut.source[:-1]].append(cut)
    chosen = []
    for genre in sorted({genre for genre, _ in by_source}):
        own = [_most_usual(alike) for (other, _), alike in by_source.items() if other == genre]
        # The shortest are the fewest, and the most needed.
        own.sort(key=lambda cut: rng.random() * len(cut.source) ** 2)
        chosen += own[: int(_SHARE * len(pairs))]
    for cut in chosen:
        if cut.source.endswith("。") and rng.random() < _BARE_SHARE:
            cut.source, cut.target = cut.source[:-1], cut.target[:-1]
    return chosen + _labels(prose, copying, int(_LABEL_SHARE * len(pairs)), rng)


def _clause_pairs(pair: Pair) -> Iterator[Pair]:
    """The opening and closing clauses of a pair whose sides are cut alike, if they share no word with the others."""
    sources = clauses(pair.source)
    ends = [number for number in (0, -1) if len(sources) > 1 and _CLAUSE.fullmatch(sources[number])]
    if not ends or len(targets := clauses(pair.target)) != len(sources):
        return
    for number in ends:
        source, target = sources[number][:-1], targets[number][:-1]
        if not _WRITTEN.fullmatch(targets[number]) or _LEANING.search(source) or _LEANING_TARGET.search(target):
            continue
        strays = (set(source) - set(target)) & set(pair.target) | (set(target) - set(source)) & set(pair.source)
        stop = sources[number][-1] if sources[number][-1] in STOPS else "。"
        if not strays and (stop == targets[number][-1] or number == 0):
            names = [name for name in pair.supplied_names if name[1] in source]
            yield replace(pair, source=source + stop, target=target + stop, line=CUT_LINE, supplied_names=names)


def _is_sure(cut: Pair, fit: Fit, copying: Copying) -> bool:
    source, target = cut.source, cut.target
    return (
        min(fit.source.mean, fit.target.mean) > _SURE
        and len(source) <= len(target) < 2 * len(source) + 1
        and source != target
        and not any(map(_may_name, set(target).difference(source)))
        and not (copying.copies(source, target) or changes_figure(source, target) or guesses_day(source, target))
    )


def _may_name(character: str) -> bool:
    """In so short a sentence, one stray character of a name would be much of the lesson."""
    return character in PLAIN_SURNAMES + "州郡县" or is_unusual(character)


def _most_usual(alike: Sequence[Pair]) -> Pair:
    targets = Counter(cut.target for cut in alike)
    return max(alike, key=lambda cut: targets[cut.target])


def _labels(pairs: Sequence[Pair], copying: Copying, count: int, rng: random.Random) -> list[Pair]:
    """The commonest numbers and items of lists that translators copy, each as its own translation."""
    labels = []
    for pattern, share in ((_NUMBER, 0.3), (_ITEM, 0.7)):
        uses: Counter[tuple[Genre, str]] = Counter()
        origin = {}
        for pair in pairs:
            for text in pattern.findall(pair.source):
                if text in pair.target and (pattern is _NUMBER or f"、{text}、" in pair.target):
                    uses[key := (genre_of(pair.book), text)] += 1
                    origin[key] = pair
        keys = [key for key, _ in uses.most_common() if pattern is _NUMBER or copying.is_list_like(key[1])]
        for key in keys[: int(share * count)]:
            text = key[1] + "。" * (rng.random() < _BARE_SHARE)
            labels.append(Pair(text, text, origin[key].book, origin[key].chapter, CUT_LINE))
    return labels
