"""What is known of words and characters from outside the corpus."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

import yitizi
from opencc import OpenCC


class Entry(NamedTuple):
    uses: int
    tag: str  # the part of speech: nr is a person and ns a place, though many of these are plain words


_UNKNOWN = Entry(0, "")
_WORD_USES = 10  # rarer entries are mostly scraps


@cache
def entries() -> dict[str, Entry]:
    """jieba's dictionary of modern Chinese."""
    text = Path(str(distribution("jieba").locate_file("jieba/dict.txt"))).read_text(encoding="utf-8")
    return {word: Entry(int(uses), tag) for word, uses, tag in map(str.split, text.splitlines())}


def entry(word: str) -> Entry:
    return entries().get(word, _UNKNOWN)


def is_rare(character: str) -> bool:
    """Whether it is so seldom a word of its own that it may well be a name."""
    return entry(character).uses < 150


@cache
def plain_words() -> frozenset[str]:
    """Modern words that are not people's names."""
    return frozenset(word for word, (uses, tag) in entries().items() if uses > _WORD_USES and not tag.startswith("nr"))


@cache
def is_unusual(character: str) -> bool:
    return not character.encode("gb2312", "ignore")


@cache
def simplified(character: str) -> str:
    return str(_to_simplified().convert(character))


@cache
def variants(character: str) -> frozenset[str]:
    """Other ways to write the same character."""
    return frozenset([simplified(character), *yitizi.get(character)]) - {character}


@cache
def _to_simplified() -> OpenCC:
    return OpenCC("t2s")
