"""Take out the surnames that translators add to given names, and record them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ...core.text.characters import han_only
from ...core.text.surnames import NOT_GIVEN_NAMES, PLAIN_SURNAMES, SURNAME_AT
from ..dictionary import plain_words
from ..sources import Pair

COMMON_IN_BOOKS = 24  # 高兴 and 任命 are added all over the corpus; a person's name is not
EVERYDAY_WORDS = "任于向季常方何宗白钱谷凌寇封解包管路关成易房"  # surnames that translators add as words


def people_of(chapters: Sequence[Sequence[Pair]]) -> list[list[tuple[str, str]]]:
    """For each chapter, the (surname, given name) of those to whom its translator gives a surname."""
    added = [[list(_added_surnames(pair)) for pair in chapter] for chapter in chapters]
    books: dict[str, set[str]] = defaultdict(set)
    for chapter, found in zip(chapters, added, strict=True):
        for surname, given in (name for names in found for name in names):
            books[surname + given[0]].add(chapter[0].book)
    words = {"孔子", *plain_words(), *(word for word, where in books.items() if len(where) >= COMMON_IN_BOOKS)}
    return [_people(chapter, found, words) for chapter, found in zip(chapters, added, strict=True)]


def remove_surnames(pair: Pair, people: Sequence[tuple[str, str]]) -> None:
    for surname, given in people:
        if given not in pair.source or (name := surname + given) not in pair.target or name in pair.source:
            continue
        # A character that the target uses up elsewhere is in the source as a word.
        if len(given) > 1 or pair.target.replace(name, "").count(given) < pair.source.count(given):
            pair.supplied_names.append((surname, given))
            pair.target = pair.target.replace(name, given)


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
            if surname in EVERYDAY_WORDS:
                is_name = presented
            elif surname + first in words:
                is_name = presented and name not in words
            else:
                plain = len(surname) > 1 or surname in PLAIN_SURNAMES
                is_name = presented or name in text or count > 2 or (plain and (surname != "陈" or count > 1))
            if is_name:
                people.append((surname, given))
    return sorted(people, key=lambda person: -len("".join(person)))
