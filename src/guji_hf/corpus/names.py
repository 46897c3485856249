"""Repair names in targets: translators name people whom the sentence itself does not name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from importlib.metadata import distribution
from pathlib import Path

from ..core.characters import han_only
from ..core.surnames import NOT_GIVEN_NAMES, PLAIN_SURNAMES, SURNAME_AT
from .sources import Pair

_COMMON_IN_BOOKS = 24  # 高兴 and 任命 are added all over the corpus; a person's name is not
_EVERYDAY_WORDS = "任于向季常方何宗白钱谷凌寇封解包管路关成易房"  # surnames that translators add as words
_DYNASTY = "(?:(?:[前后北南东西]?[汉魏晋宋齐梁陈周隋唐辽金元明秦燕赵蜀吴])(?![朝国]))?"
_EMPEROR = re.compile(
    f"(?:{_DYNASTY}(?:[太高世]祖|[太高中睿玄肃代德顺宪穆敬文武宣懿僖昭庄明世真仁英神哲徽钦孝光宁理度圣兴道景熙章成显]宗"
    "|[孝光简]?[文武明宣元成哀平景惠昭章安顺桓灵献炀庄静]帝)(?:皇帝|皇上)?|后[唐晋汉周梁]帝)"
)


def repair_names(chapters: Sequence[Sequence[Pair]]) -> int:
    """Take added surnames and added people out of the targets, in place. Return how many pairs changed."""
    added = [[list(_added_surnames(pair)) for pair in chapter] for chapter in chapters]
    books: dict[str, set[str]] = defaultdict(set)
    for chapter, found in zip(chapters, added, strict=True):
        for surname, given in (name for names in found for name in names):
            books[surname + given[0]].add(chapter[0].book)
    words = _dictionary_words() | {word for word, where in books.items() if len(where) >= _COMMON_IN_BOOKS}

    changed = 0
    for chapter, found in zip(chapters, added, strict=True):
        people = _people(chapter, found, words)
        for pair in chapter:
            before = pair.target
            _remove_emperors(pair)
            _remove_people(pair, people)
            changed += pair.target != before
    return changed


def _added_surnames(pair: Pair) -> Iterator[tuple[str, str]]:
    """Yield each surname in the target that stands before one or two characters of the source."""
    source, target = pair.source, pair.target
    covered = 0
    for match in SURNAME_AT.finditer(target):
        surname, end = match[1], match.end(1)
        first = han_only(target[end : end + 1])
        if end > covered and first and first in source and surname + first not in source:
            covered = end
            # In 刺史李 against a source with 刺史, 史 ends a copied word.
            if first not in NOT_GIVEN_NAMES and target[max(0, match.start() - 1) : end] not in source:
                two = target[end : end + 2]
                yield surname, han_only(two) if two in source else first


def _people(chapter: Sequence[Pair], found: Sequence[list[tuple[str, str]]], words: set[str]) -> list[tuple[str, str]]:
    """The (surname, given name) of those whom this chapter's translator gives a surname."""
    text = "".join(pair.source for pair in chapter)
    mentions: dict[tuple[str, str], list[str]] = defaultdict(list)
    for surname, given in (name for names in found for name in names):
        mentions[surname, given[0]].append(given)
    people = []
    for (surname, first), givens in mentions.items():
        longer = Counter(
            given
            for given in givens
            if given[1:] not in NOT_GIVEN_NAMES and (surname + given in text or surname + first not in text)
        )
        # Brothers share a first character, so several longer names may stand behind one.
        names = longer if longer.total() > 0.7 * len(givens) else {first: len(givens)}
        for given, count in names.items():
            name = surname + given
            presented = any(form in text for form in (f"{given}，字", f"{name}字", f"{name}者", f"{name}曰"))
            if surname in _EVERYDAY_WORDS:
                is_name = presented
            elif surname + first in words:
                is_name = presented and name not in words
            else:
                plain = len(surname) > 1 or surname in PLAIN_SURNAMES
                is_name = presented or name in text or count > 2 or (plain and (surname != "陈" or count > 1))
            if is_name:
                people.append((surname, given))
    return sorted(people, key=lambda person: -len("".join(person)))


def _remove_people(pair: Pair, people: Sequence[tuple[str, str]]) -> None:
    for surname, given in people:
        name = surname + given
        if name in pair.target and name not in pair.source:
            if given in pair.source:
                pair.supplied_names.append((surname, given))
                pair.target = pair.target.replace(name, given)
            elif surname not in pair.source and given[0] not in pair.source:
                pair.target = pair.target.replace(name, "他")


def _remove_emperors(pair: Pair) -> None:
    """帝 and 上 become 皇帝, not the temple name of whoever reigned in that chapter."""

    def general(title: re.Match[str]) -> str:
        core = title[0].removesuffix("皇帝").removesuffix("皇上")[-2:]
        return title[0] if core in pair.source or (core[0] in pair.source and core[1] == "帝") else "皇帝"

    pair.target = _EMPEROR.sub(general, pair.target)


def _dictionary_words() -> set[str]:
    """Modern words that are not people's names, by jieba's dictionary."""
    dictionary = Path(str(distribution("jieba").locate_file("jieba/dict.txt"))).read_text(encoding="utf-8")
    entries = (line.split() for line in dictionary.splitlines())
    return {word for word, count, tag in entries if not tag.startswith("nr") and int(count) > 10}
