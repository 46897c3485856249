"""Translators name people, rulers, states and places that the sentence itself does not name.

Such a name is cut back to what the source has. A person who is wholly added becomes a pronoun.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...core.text.characters import MARKS, NUMERALS, clauses
from ...core.text.surnames import PLAIN_SURNAMES, SURNAME
from ..dictionary import entry, is_rare, plain_words
from ..sources import VERSE_BOOK, Pair
from .lexicon import EMPEROR, STATES, Kind, Lexicon, famous_names, local_names
from .surnames import people_of, remove_surnames

_GENERIC = "国军朝人地城河江水山湖氏家王公侯帝"  # a translator may add these to a name: 齐 as 齐国, 纣 as 纣王
_NO_PERSON = frozenset("兵水山君")  # 陈兵 and 易水 look like people
_SEATS = "州郡县"
_TITLES = {"帝": "皇帝", "上": "皇上", "王": "王", "公": "公", "侯": "侯"}
_CONFUCIUS = re.compile(f"(?:^|[{MARKS}])子[曰云言谓]|仲尼|孔")
_SURNAME = re.compile(SURNAME)
_DYNASTY_BEFORE = re.compile(f"(?:[前后北南东西]?[{STATES}]朝?)?$")
_QUARTER = re.compile("[北南东西]?$")
_REIGN = re.compile(f"..(?:[初中末]|年间|[元{NUMERALS}]+年)")
_OFFICE_OF_SEAT = ("令", "丞", "尉", "长", "守", "太守")  # 建昌令 is rightly 建昌县令
_SOVEREIGN = re.compile(f"{EMPEROR.pattern}|[天太皇]后")
_STATE = re.compile(f"[{STATES}]")
# Ways to call a person, for which a pronoun would be a wrong translation.
_APPELLATIONS = frozenset("帝上王公侯主后君子生氏郎卿臣师父母兄弟妻女僧叟翁客某余予吾我汝朕")
_BEFORE_PRONOUN = (
    "v",
    "d",
    "p",
    "c",
    "t",
    "f",
)  # verbs, adverbs, prepositions, conjunctions, and words of time and place


class _Mention(NamedTuple):
    start: int
    end: int
    kind: Kind


class NameRepair(NamedTuple):
    changed: int
    failed: list[Pair]  # their targets still name someone or somewhere that their sources do not


def repair_names(chapters: Sequence[Sequence[Pair]]) -> NameRepair:
    """Repair the targets in place."""
    people = [
        own if chapter[0].book != VERSE_BOOK else [] for chapter, own in zip(chapters, people_of(chapters), strict=True)
    ]
    full_names = list(map(_full_names, chapters, people))
    famous = famous_names(chapters, (name for names in full_names for name in names))
    changed, failed = 0, []
    for chapter, kinds, own, names in zip(chapters, local_names(chapters), people, full_names, strict=True):
        kinds |= {given: "other" for _, given in own if len(given) > 1 and not entry(given).uses}
        kinds |= dict.fromkeys(names, "person")
        lexicons = Lexicon(kinds), famous
        for pair in chapter:
            before = pair.target
            remove_surnames(pair, own)
            if not _repair(pair, lexicons):
                failed.append(pair)
            else:
                changed += pair.target != before
    return NameRepair(changed, failed)


def _full_names(chapter: Sequence[Pair], people: Sequence[tuple[str, str]]) -> set[str]:
    """Those of a chapter's people who are sure enough to be people even where the source has nothing of them."""
    sources = "".join(pair.source for pair in chapter)
    return {
        name
        for surname, given in people
        if given not in _NO_PERSON
        and (len(name := surname + given) > 2 or surname in PLAIN_SURNAMES or name in sources or is_rare(given))
    }


def _names(text: str, lexicons: Sequence[Lexicon]) -> dict[str, Kind]:
    return {name: lexicon.kinds[name] for lexicon in lexicons for name in lexicon.find(text)}


def _repair(pair: Pair, lexicons: Sequence[Lexicon]) -> bool:
    """Return whether the source now supports every name."""
    source, target = pair.source, pair.target
    names = _names(target, lexicons)
    if not source or (all(name in source for name in names) and "ruler" not in names.values()):
        return True
    mentions = [one for one in _mentions(source, target, names) if not _supported(source, target, one)]
    rest = target
    for start, end, _ in reversed(mentions):
        rest = rest[:start] + "\n" + rest[end:]
    written: dict[str, str] = {}
    for start, end, kind in reversed(mentions):
        name = pair.target[start:end]
        shorter = _cut_back(name, kind, source, rest)
        if shorter is None and kind in ("person", "ruler"):
            shorter = _stand_in(name, source, rest, pair.target[:start], pair.target[end:], lexicons)
        # Two people must not become one.
        if shorter is None or written.setdefault(shorter, name) != name:
            return False
        if kind == "person" and shorter and _SURNAME.fullmatch(surname := name.removesuffix(shorter)):
            pair.supplied_names += {(surname, shorter)}.difference(pair.supplied_names)
        target = target[:start] + shorter + target[end:]
    pair.target = target
    return True


def _mentions(source: str, target: str, names: Mapping[str, Kind]) -> Iterator[_Mention]:
    """Each place where a name stands, from the left, with the longest name of those that overlap."""
    found: list[_Mention] = []
    free = [True] * len(target)
    for name in sorted(names, key=lambda name: (-len(name), name not in source, name)):
        end = 0
        while (start := target.find(name, end)) >= 0:
            end = start + len(name)
            if all(free[start:end]) and not _straddles(source, target, start, end):
                if names[name] == "ruler":
                    dynasty = (_QUARTER if name[0] in STATES else _DYNASTY_BEFORE).search(
                        target, max(0, start - 3), start
                    )
                    if dynasty and not _straddles(source, target, dynasty.start(), dynasty.start()):
                        start = dynasty.start()
                        found = [one for one in found if not start < one.end <= end]
                    end += 2 * target.startswith(("皇帝", "皇上"), end)
                free[start:end] = [False] * (end - start)
                found.append(_Mention(start, end, names[name]))
    return iter(sorted(found))


def _straddles(source: str, target: str, start: int, end: int) -> bool:
    """Whether a short name is only the end of one word and what follows it, as in 成为王."""
    before = target[max(0, start - 1) : start + 1]
    return (
        end - start <= 2 and start > 0 and (before in plain_words() or (before in source and bool(entry(before).uses)))
    )


def _supported(source: str, target: str, mention: _Mention) -> bool:
    name = target[mention.start : mention.end]
    stem = name[:-1] if name[-1] in _GENERIC else name.removesuffix("皇帝")
    if name == "孔子":
        return bool(_CONFUCIUS.search(source))
    if name[-1] in _SEATS and name[:-1] in source and target.startswith(_OFFICE_OF_SEAT, mention.end):
        return True
    if mention.kind == "ruler":
        name = name.removesuffix("皇帝").replace("朝", "")
        return name in source or (name[-1] in _GENERIC and source.count(name[:-1]) >= target.count(name[:-1]) > 0)
    if mention.kind == "state":
        return stem in source
    if all(character in source for character in stem):
        return True
    # The lexicon is unsure of these, so one character in common will do: 南 as 城南, 洛 as 洛阳.
    loose = mention.kind in ("place", "other") and len(name) == 2 and name[-1] not in _SEATS + "关"
    return loose and not set(name).isdisjoint(source) and not _SURNAME.fullmatch(name)


def _is_spare(part: str, source: str, rest: str) -> bool:
    """Whether the source has it more often than the rest of the target accounts for."""
    return source.count(part) > rest.count(part)


def _cut_back(name: str, kind: Kind, source: str, rest: str) -> str | None:
    """The part of the name that the source has."""
    if kind == "state":
        return name[1] if name[1] in STATES and _is_spare(name[1], source, rest) else None
    if kind == "place":
        return name[:-1] if name[-1] in _SEATS and _is_spare(name[:-1], source, rest) else None
    if kind == "ruler":
        name = name.removesuffix("皇帝").removesuffix("皇上")
        state = _STATE.search(name[:-1])
        own = re.findall(f"{state[0]}[王公侯伯子主君帝]", source) if state else []
        ends = [name[start:] for start in range(1, len(name) - 1)]
        parts = ends + own + [end for end in ends if end[:-1] in source and len(end) == 2 and name[-1] not in source]
        spare = (part for part in parts if _is_spare(part if part in source else part[:-1], source, rest))
        return next((part for part in spare if part in source or name[-1] not in source), None)
    if kind == "person":
        surname = match[0] if (match := _SURNAME.match(name)) else name[0]
        given = name.removeprefix(surname)
        if given and (given in source if len(given) > 1 else _is_spare(given, source, rest)):
            return given
        if set(given).isdisjoint(source) and _is_spare(surname, source, rest):
            return next(iter(re.findall(f"{surname}[公生氏君郎侯]", source)), surname)
    return None


def _stand_in(name: str, source: str, rest: str, before: str, after: str, lexicons: Sequence[Lexicon]) -> str | None:
    """What to write for a person of whose name the source has nothing: its own way to call them, or a pronoun."""
    if before.endswith(("、", "《", "叫", "是", "为")) or after.startswith("、"):
        return None
    if _ends_in_title(before, source) or (_REIGN.match(after) and after[:2] in source and EMPEROR.search(name)):
        return "" if set(name).isdisjoint(source) else None
    if before and before[-1] not in MARKS and not _last_word_tag(before).startswith(_BEFORE_PRONOUN):
        return None
    lost = {own: kind for own, kind in _names(source, lexicons).items() if own not in rest}
    if lost:
        own = max(sorted(lost), key=len)
        alone = all(other in own for other in lost)
        return own if alone and lost[own] in ("person", "ruler") else None
    near = source if len(clauses(before + name)) > 1 else clauses(source)[0]
    spare = {character for character in near if character not in MARKS and _is_spare(character, source, rest)}
    called = spare & _APPELLATIONS
    if name[-1] in called or len(called) == 1:
        title = name[-1] if name[-1] in called else called.pop()
        at = near.index(title)
        part_of_name = at and near[at - 1] in spare and is_rare(near[at - 1])  # as in 沛公
        return None if part_of_name else _TITLES.get(title)
    if called or not spare.isdisjoint(name) or any(map(is_rare, spare)):
        return None
    if EMPEROR.search(name):
        return "皇帝"
    return None if "她" in rest or name.endswith("后") or after[:1] in ("等", "们", "氏", "公", "王") else "他"


def _ends_in_title(before: str, source: str) -> bool:
    """Whether a name after this text would only say who is meant, as in 汉王刘邦."""
    return (
        len(before) > 1 and before[-2:] in source and (before[-1] in "王公侯帝" or bool(_SOVEREIGN.match(before[-2:])))
    )


def _last_word_tag(text: str) -> str:
    return entry(text[-2:]).tag or entry(text[-1]).tag
