"""Which strings are proper names. A dictionary and a few shapes propose them, and the corpus decides.

A name comes in bursts: where a translator adds it, the lines around have it too. A plain word that comes in
bursts (和尚, 黄河) is told by being the usual rendering of one character (僧, 河).
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import add
from typing import Literal

from ...core.text.characters import HAN, NUMERALS, han_only
from ...core.text.surnames import COMPOUND_SURNAMES, NOT_GIVEN_NAMES, PLAIN_SURNAMES, SURNAME
from ..dictionary import entries, entry, is_rare, plain_words
from ..sources import VERSE_BOOK, Pair
from .surnames import COMMON_IN_BOOKS, EVERYDAY_WORDS

Kind = Literal["person", "ruler", "state", "place", "other"]

STATES = "汉魏晋宋齐梁陈周隋唐辽金元明秦燕赵蜀吴楚鲁卫郑韩越蔡曹夏商殷凉虢莒邾滕"
_DYNASTY = "[前后北南东西][汉魏晋齐梁周唐秦燕赵凉蜀宋]|西夏|东吴|刘宋|曹魏|蜀汉|南陈"
_STYLE = "[文武昭穆景惠宣成康灵庄襄桓献悼哀平简定厉幽孝怀顷僖釐隐闵湣懿威烈共恭出考敬慎赧缪元]"
EMPEROR = re.compile(
    "[太高世]祖|[太高中睿玄肃代德顺宪穆敬文武宣懿僖昭庄明世真仁英神哲徽钦孝光宁理度圣兴道景熙章成显]宗"
    "|[孝光简]?[文武明宣元成哀平景惠昭章安顺桓灵献炀庄静怀愍穆恭末废闵冲质殇和]帝|(?:文[宣成襄]|[道太神]武|献文|孝[静庄昭]|武成)帝"
)
_SHAPES: dict[Kind, re.Pattern[str]] = {
    "ruler": re.compile(f"[{STATES}]{_STYLE}{{0,2}}[王公侯]|{_STYLE}[王公侯]|[{STATES}][帝主]|[纣桀]王|[秦]?始皇"),
    "state": re.compile(f"{_DYNASTY}|[{STATES}][国军朝]"),
}
_SURNAME = re.compile(SURNAME)
_EVERYDAY_NAME = re.compile(f"[{EVERYDAY_WORDS}][^{NOT_GIVEN_NAMES}]")
_FULL_NAME = re.compile(f"(?=({SURNAME})([{HAN}]{{1,2}}))")
_PRESENTED = re.compile(f"(?<![{HAN}])([{HAN}]{{2}})(?:曰|者，)")
_NO_SECOND = NOT_GIVEN_NAMES + "问怒笑叹对谓答言谏辞谢喜惊乃因又复亦遂奏之"  # 珪问曰 presents no 珪问
_TITLED = re.compile(".+(?:[王公侯帝]|[太皇]后)")
# Titles and kinds of people, and scraps that hold the end of one name or the start of another.
_NO_NAME = re.compile(
    f"^(?:[老小太皇诸新]|王[后子太]|{_DYNASTY}|[东南西北阴阳郡县州府城四海]+$)|(?:皇帝|[人军令司卫])$"
    f"|.(?:{'|'.join(COMPOUND_SURNAMES)})"
)
_EVERYWHERE = 0.01  # no place is named in this share of all lines
_NEARBY = 4  # lines
_BURSTS = 0.4  # the share of a name's additions that have it nearby
_SURE_BURSTS = 0.7  # the same where the surname is an everyday word: 关羽 is a name, and 白云 is not
_FEW_CHAPTERS, _SOME_CHAPTERS = 6, 40


class Lexicon:
    def __init__(self, kinds: Mapping[str, Kind]) -> None:
        self.kinds = kinds
        self._by_opening = defaultdict(list)
        for name in kinds:
            self._by_opening[name[:2]].append(name)

    def find(self, text: str) -> list[str]:
        openings = self._by_opening.keys() & _bigrams(text)
        return [name for opening in openings for name in self._by_opening[opening] if name in text]


def famous_names(chapters: Sequence[Sequence[Pair]], people: Iterable[str]) -> Lexicon:
    """The names that are names wherever they stand. `people` has each chapter's people, with their surnames."""
    pairs = [pair for chapter in chapters for pair in chapter]
    sources, targets = "\n".join(pair.source for pair in pairs), "\n".join(pair.target for pair in pairs)
    known = [name for name, count in Counter(people).items() if count > 1]
    known += [name for name in _PRESENTED.findall(sources) if is_rare(name[0]) and name[1] not in _NO_SECOND]
    likely: dict[str, Kind] = {**dict.fromkeys(set(known) - entries().keys(), "person"), **_proposals(targets)}
    doubtful = {word for word, (_, tag) in entries().items() if tag == "nr" and _EVERYDAY_NAME.fullmatch(word)}
    doubtful -= likely.keys()
    proposed = Lexicon({**likely, **dict.fromkeys(doubtful, "person")})
    lines: dict[str, list[int]] = defaultdict(list)
    for number, pair in enumerate(pairs):
        for name in proposed.find(pair.target):
            lines[name].append(number)
    characters = Counter(sources)

    kinds: dict[str, Kind] = dict.fromkeys(EMPEROR.findall(targets) + EMPEROR.findall(sources), "ruler")
    for name, where in lines.items():
        kind = proposed.kinds[name]
        added = [number for number in where if name not in pairs[number].source]
        copied = len(where) - len(added)
        prose = [number for number in where if pairs[number].book != VERSE_BOOK]
        bursts = sum(bisect_right(prose, at + _NEARBY) - bisect_left(prose, at - _NEARBY) > 1 for at in prose)
        if not copied and 0 < entry(name).uses <= 3:  # a scrap such as 魏国攻
            continue
        if name in doubtful:
            if copied and bursts > max(2, _SURE_BURSTS * len(prose)):
                kinds.setdefault(name, kind)
            continue
        surnamed = kind == "person" and (name[0] in PLAIN_SURNAMES or name[:2] in COMPOUND_SURNAMES)
        surely = (surnamed or kind == "ruler") and len(name) > 2 and copied
        distinct = kind == "person" or len(name) > 2
        often_copied = copied > (max(9, 0.2 * len(added)) if distinct else 2 * len(added))
        if surely or (often_copied and kind in ("place", "person")) or bursts > max(2, _BURSTS * len(prose)):
            shaped = surnamed or kind in ("ruler", "state") or name[-1] in "州关"
            books = {pairs[number].book for number in added}
            common = len(where) > _EVERYWHERE * len(pairs) if kind == "place" else len(books) >= COMMON_IN_BOOKS
            if shaped or not (common or _is_rendering(name, kind, [pairs[at].source for at in added], characters)):
                kinds.setdefault(name, kind)
    return Lexicon(kinds)


def local_names(chapters: Sequence[Sequence[Pair]]) -> Iterator[dict[str, Kind]]:
    """For each chapter, the strings that its targets copy from its sources and that few other chapters have."""
    spread: Counter[str] = Counter()
    for chapter in chapters:
        spread.update(set(_bigrams("\n".join(pair.target for pair in chapter))))
    rare = {two for two, count in spread.items() if count <= _FEW_CHAPTERS}
    for chapter in chapters:
        if chapter[0].book == VERSE_BOOK:
            yield {}
            continue
        sources, targets = "\n".join(pair.source for pair in chapter), "\n".join(pair.target for pair in chapter)
        uses = Counter(_bigrams(targets))
        copied = {two for two in rare.intersection(_bigrams(sources)) if uses[two] > 2 and two.isalpha()}
        kinds: dict[str, Kind] = {two: "other" for two in copied if two not in entries()}
        for surname, given in set(_FULL_NAME.findall(sources)):
            name = surname + given[0]
            plain = len(surname) > 1 or surname in PLAIN_SURNAMES
            if (
                uses[name[-2:]] > 1
                and spread[name[-2:]] <= (_SOME_CHAPTERS if plain else _FEW_CHAPTERS)
                and given[0] not in NOT_GIVEN_NAMES
                and name not in plain_words()
            ):
                whole = given[-1] not in NOT_GIVEN_NAMES and targets.count(surname + given) > 0.7 * uses[name[-2:]]
                kinds[surname + given if whole else name] = "person" if plain else "other"
        yield kinds


def _proposals(targets: str) -> dict[str, Kind]:
    kinds: dict[str, Kind] = {}
    for word, (_, tag) in entries().items():
        if len(word) < 2 or not tag.startswith(("nr", "ns")) or _NO_NAME.search(word):
            continue
        if tag == "ns":
            kinds[word] = "place"
        elif len(word) > 2 and _TITLED.fullmatch(word):
            kinds[word] = "ruler"
        elif (_SURNAME.match(word) and word[0] not in EVERYDAY_WORDS) or (len(word) == 2 and is_rare(word[0])):
            kinds[word] = "person"
        elif len(word) > 2:
            kinds[word] = "other"
    for place in set(re.findall(f"([{HAN}]{{2}})王", targets)):
        if kinds.get(place) == "place":
            kinds[place + "王"] = "ruler"
    kinds |= {
        word: "place"
        for word, (_, tag) in entries().items()
        if len(word) == 3 and word[-1] == "关" and tag.startswith("n")
    }
    kinds |= dict.fromkeys(re.findall(f"(?![{NUMERALS}各本该此这那其全一个的诸两几等])[{HAN}]州", targets), "place")
    for kind, shape in _SHAPES.items():
        kinds |= dict.fromkeys(shape.findall(targets), kind)
    return kinds | dict.fromkeys(COMPOUND_SURNAMES, "other")


def _is_rendering(name: str, kind: Kind, sources: Sequence[str], characters: Mapping[str, int]) -> bool:
    """Whether one character of the source calls for this word, often enough to be its meaning."""
    beside = Counter(character for source in sources for character in set(han_only(source)))
    return any(
        count > max(9, 0.6 * len(sources)) and count > 0.02 * characters[character]
        for character, count in beside.most_common(3)
        if not (kind == "person" and character in name[1:])
    )


def _bigrams(text: str) -> Iterable[str]:
    return map(add, text, text[1:])
