"""What translators copy, and so whether a target copies too much or too little."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from ..core.text.characters import BOOK_TITLE, HAN, clauses, han_only
from .dictionary import is_unusual, plain_words, variants
from .sources import Pair
from .splits import genre_of

_NEVER_MODERN = re.compile("曰[：“，]|[矣哉兮][。！？，；]")
_PARTICLES = re.compile("[曰乃之矣也者其而焉乎遂皆弗於]")
_HAN_RUN = re.compile(f"[{HAN}]{{4,}}")
_LIST_LIKE = 0.27  # names, offices and figures: at most this share of such characters is changed
# A rare character that fewer targets do without is a name. The histories lost many in scanning.
_NAME_LIKE = {"historical": 0.75, "non-historical": 0.4}
_PRIOR = 2  # sightings, as copied, that each character starts with


class Copying:
    def __init__(self, pairs: Sequence[Pair]) -> None:
        seen = Counter("".join("".join(set(pair.source)) for pair in pairs))
        lost = Counter("".join("".join(set(pair.source).difference(pair.target)) for pair in pairs))
        # For each character, the share of targets that do without it.
        self._changed = defaultdict(float, {one: lost[one] / (seen[one] + _PRIOR) for one in han_only("".join(seen))})

    def is_list_like(self, text: str) -> bool:
        """Whether it is made of what translators leave as it is."""
        plain = text.replace("之", "", len(text) > 6)  # many given names end in it
        return self._due(text) <= _LIST_LIKE * len(han_only(text)) and not _PARTICLES.search(plain)

    def copies(self, source: str, target: str) -> bool:
        """Whether the target is the source with a word or two changed, though it needed more."""
        words, written = han_only(source), han_only(target)
        if len(written) > 1.2 * len(words) or self.is_list_like(words):
            return False
        due, left = self._due(words), self._due("".join(one for one in words if one in target))
        return words == written or (due > 1.5 and left > 0.8 * due and bool(_PARTICLES.search(written)))

    def half_translates(self, source: str, target: str) -> bool:
        """Whether clauses that needed translating stand as they were."""
        if _NEVER_MODERN.search(target):
            return True
        standing = [run for run in _HAN_RUN.findall(source) if run in target]
        if not standing:
            return False
        whole = {han_only(clause) for clause in clauses(BOOK_TITLE.sub("", target))}
        due = sum(self._due(run) for run in standing if run in whole and not self.is_list_like(run))
        return due > 2.5 and due > 0.25 * self._due(source)

    def garbles(self, pair: Pair) -> bool:
        """Whether a rare character of the source comes out as another, is split in two (珪 as 王圭), or is left out."""
        source, target = pair.source, pair.target
        lost, added = set(source).difference(target), set(target).difference(source)
        rare = [one for one in lost if is_unusual(one) and variants(one).isdisjoint(target)]
        if any(self._changed[one] < _NAME_LIKE[genre_of(pair.book)] or "王" in added for one in rare):
            return True
        return bool(lost) and any(
            is_unusual(one) and variants(one).isdisjoint(source) and not _in_word(one, target) for one in added
        )

    def _due(self, text: str) -> float:
        """How many of its characters a translator is expected to change."""
        return sum(map(self._changed.__getitem__, text))


def _in_word(character: str, text: str) -> bool:
    at = text.index(character)
    return any(len(two) == 2 and two in plain_words() for two in (text[at - 1 : at + 1], text[at : at + 2]))
