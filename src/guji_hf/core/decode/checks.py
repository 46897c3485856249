"""Find what a candidate translation loses or invents."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise

from ..results import Flag
from ..stages.name_memory import NameWeights, sure_names
from ..text.characters import (
    BOOK_TITLE,
    CLOSE_QUOTE,
    FIGURE,
    FIRST_NOTE,
    FIRST_WORD,
    HAN,
    OPEN_QUOTE,
    PAUSES,
    SEXAGENARY,
    SPAN,
    clauses,
    han_only,
)
from ..text.figures import changes_figure, guesses_day
from ..text.surnames import NOT_GIVEN_NAMES, PLAIN_SURNAMES, SURNAME
from ..text.vocabulary import TAG_COUNT, Vocabulary
from .engine import Hypothesis

UNUSABLE = frozenset({Flag.LOOP, Flag.EMPTY, Flag.PLACEHOLDER, Flag.QUOTES})

_QUOTE = re.compile(f"[{OPEN_QUOTE}{CLOSE_QUOTE}]")
_NOTE = re.compile(f"[{chr(FIRST_NOTE)}-{chr(FIRST_WORD - 1)}]")
_THRICE = re.compile(r"(.{2,12}?)\1\1|(.)\2{3}")
_TWICE = re.compile(r"(.{2,12}?).?\1|(.)\2")
_DOUBLED_IN_GOOD_PROSE = "人天年日时处常往渐仅一个种家户世代事早刚偏纷每姐弟哥妹父叔爷看想说问听试深远高白好慢多重大"
_ECHO = re.compile(f"([{HAN}])[{HAN}]?的\\1")  # how a model fills space: 吹着角的角
_LIST_ITEM = re.compile(f"(?<=、)[{HAN}]+")
_SMALL_FIGURE = re.compile("[三四五六七八九十](?=[年月日岁人里卷尺丈州县郡])|(?<=第)[一二三四五六七八九十]|二(?=月)")
_SURNAME = re.compile(f"[{PLAIN_SURNAMES}](?=([{HAN}]))(?![{NOT_GIVEN_NAMES}])")
_NAME = re.compile(f"({SURNAME})(?=([{HAN}]))")
# A state, with or without a posthumous name; or a name that is seldom part of a word.
_RULER = re.compile(
    "(?:[秦楚齐魏赵燕韩晋吴越鲁宋卫郑汉梁曹][庄襄昭惠文武桓景平灵悼穆宣威怀定哀成献]?|[襄昭桓穆阎])([王公侯])"
)
# Not where the rank is part of an office: 长安令 is 长安县令.
_RANKED_PLACE = re.compile(f"([{HAN}]{{2}})([郡县])(?!的?[令长尉丞守太官县])")
_LEAST_ATTENTION = 0.25  # per character of a clause; a translated one draws about 1


class Checker:
    def __init__(self, vocabulary: Vocabulary, always_copied: str, name_weights: NameWeights) -> None:
        """`always_copied`: the characters, mostly of names, that translators do not translate."""
        self._pieces, self._name_weights = vocabulary.ids, name_weights
        self._always_copied = frozenset(always_copied)

    def faults(self, masked: str, written: str, hypothesis: Hypothesis, unmask: Mapping[int, str]) -> frozenset[Flag]:
        """`masked` and `written` have the model's placeholders, which `unmask` turns back."""
        source, output = masked.translate(unmask), written.translate(unmask)
        surplus = _surplus_in_lists(source, output)
        found = {
            Flag.LOOP: not hypothesis.finished or (_THRICE.search(output) and not _TWICE.search(source)),
            Flag.EMPTY: not han_only(output),
            Flag.PLACEHOLDER: sorted(SPAN.findall(masked)) != sorted(SPAN.findall(written))
            or _NOTE.findall(source) != _NOTE.findall(output),
            Flag.QUOTES: _QUOTE.findall(source) != _QUOTE.findall(output),
            Flag.DATE: guesses_day(source, output) or any(term not in source for term in SEXAGENARY.findall(output)),
            Flag.FIGURE: changes_figure(source, output) or any(n not in output for n in _SMALL_FIGURE.findall(source)),
            Flag.NAME: self._damaged_names(source, output),
            Flag.TITLE: _unclosed_titles(source) != _unclosed_titles(output)
            or source.count("《") > output.count("《")
            or any(title not in output for title in BOOK_TITLE.findall(source)),
            Flag.DROPPED_CLAUSE: _drops_clause(masked, hypothesis)
            or min(surplus) < 0
            or _clipped_items(source, output),
            Flag.REPETITION: self._stutters(source, output) or max(surplus) > 0,
        }
        return frozenset(flag for flag, fault in found.items() if fault)

    def to_pin(self, source: str, output: str) -> Iterator[str]:
        """The parts of the source that the output should have copied. A retry hides them behind placeholders."""
        yield from (title for title in BOOK_TITLE.findall(source) if title not in output and han_only(title) == title)
        if guesses_day(source, output):
            yield from SEXAGENARY.findall(source)
        figures = sorted(FIGURE.findall(source) + _SMALL_FIGURE.findall(source), key=len, reverse=True)
        yield from (figure for figure in figures if figure not in output or changes_figure(source, output))
        yield from self._damaged_names(source, output)
        yield from _clipped_items(source, output)

    def _damaged_names(self, source: str, output: str) -> list[str]:
        """The characters of names that the output loses, swaps for a look-alike, or adds to."""
        lost = sorted(self._always_copied.intersection(source).difference(output))
        names = _NAME.findall(source)
        lost += [given for surname, given in names if given not in output and surname in output and _is_rare(given)]
        if any(surname not in output and given in output for surname, given in names):  # most are words: 何以, 高山
            sure = sure_names(source, self._name_weights)
            lost += [name.surname + name.given for name in sure if name.surname not in output and name.given in output]
        return lost + self._embellished(source, output) + _ranked_places(source, output)

    def _stutters(self, source: str, output: str) -> bool:
        """Whether something that the source does not repeat comes twice in a row, or a copied stretch twice at all."""
        for twice in _TWICE.finditer(output):
            words = twice[1] or twice[2]
            once = source.count(words) == 1 or (len(words) > 1 and words not in source and not _TWICE.search(source))
            if once and twice[0] not in self._pieces and words not in _DOUBLED_IN_GOOD_PROSE:
                return True
        if any(source.count(echoed) == 1 for echoed in _ECHO.findall(output)):
            return True
        if _restates(output, 4) and not _restates(source, 2):
            return True
        stretches = (source[start : start + 4] for start in range(len(source) - 3))
        return any(output.count(stretch) > source.count(stretch) and stretch.isalpha() for stretch in stretches)

    def _embellished(self, source: str, output: str) -> list[str]:
        """The names and ranks of the source before which the output puts a surname or a state of its own."""
        added = [
            name
            for name in _SURNAME.finditer(output)
            # 主张 and 陈述 are words.
            if name[0] + name[1] not in self._pieces and f"^{output}"[name.start() : name.end() + 1] not in self._pieces
        ]
        return [
            name[1] for name in (*added, *_RULER.finditer(output)) if name[0][0] not in source and name[1] in source
        ]


def _ranked_places(source: str, output: str) -> list[str]:
    """The places that the output makes a commandery or a county, where the source does not say."""
    found = _RANKED_PLACE.findall(output)
    return [place for place, rank in found if place in source and rank not in source and "邑" not in source]


def _restates(text: str, shortest: int) -> bool:
    """Whether a clause says nothing that the one beside it does not, or the last one nothing new."""
    parts = [words for clause in clauses(text) if (words := han_only(clause))]
    pairs = [pair for pair in (sorted(two, key=len) for two in pairwise(parts)) if len(pair[0]) >= shortest]
    pairs += [[last, "".join(parts[:-1])] for last in parts[-1:] if len(last) > 1]
    return any(_stands_in(part, whole) for part, whole in pairs)


def _stands_in(part: str, whole: str) -> bool:
    """In the same order, if not side by side."""
    rest = iter(whole)
    return all(character in rest for character in part)


def _is_rare(character: str) -> bool:
    """Whether it lies outside the 3,755 everyday characters with which GB 2312 begins."""
    return not b"\xb0" <= character.encode("gb2312", "ignore") < b"\xd8"


def _surplus_in_lists(source: str, output: str) -> list[int]:
    """How many more times the output has each word that the source keeps repeating: there a model loses count."""
    pairs = Counter(source[start : start + 2] for start in range(len(source) - 1))
    repeated = [pair for pair, count in pairs.items() if count > 2 and pair.isalpha() and output.count(pair) > 1]
    if repeated:  # it is a list, so a word that is copied once of two times has been lost
        repeated += [pair for pair, count in pairs.items() if count == 2 and pair.isalpha() and output.count(pair) == 1]
    return [0, *(output.count(pair) - source.count(pair) for pair in repeated)]


def _clipped_items(source: str, output: str) -> list[str]:
    """In a list that is mostly copied, the items that come out a character short.

    An item's own last character does not count: the last item runs on into the sentence, as in 鱼、鳖者.
    """
    items, written = set(_LIST_ITEM.findall(source)), set(_LIST_ITEM.findall(output))
    if 2 * len(items & written) <= len(items):
        return []
    strays, lost = written - items, sorted(item for item in items if item not in output)
    return [item for item in lost if any(item[:gap] + item[gap + 1 :] in strays for gap in range(len(item) - 1))]


def _unclosed_titles(text: str) -> int:
    return text.count("《") - text.count("》")


def _drops_clause(source: str, hypothesis: Hypothesis) -> bool:
    """Whether the decoder hardly looked at some clause."""
    received = hypothesis.attention.sum(axis=0)[TAG_COUNT:].tolist()
    start = 0
    for clause in clauses(source):
        length = len(clause.rstrip(PAUSES))
        if length > 1 and sum(received[start : start + length]) < _LEAST_ATTENTION * length:
            return True
        start += len(clause)
    return False
