"""Correct what scanning misread in targets (泗 as 泅, 珪 as 王圭), from the source's own character."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ...core.text.characters import HAN, HAN_CHARACTER
from ..dictionary import entries, entry, is_unusual, plain_words, simplified, variants
from ..sources import Pair

_RARE, _WORD, _UNCOMMON, _COMMON = 100, 250, 1500, 10_000  # uses of a character as a word of its own
_SAME_RADICAL = 200  # Unicode is in the order of radicals
_HALVES = re.compile(f"(?=([王山木女日火金钅石口亻氵土言讠忄犭纟][{HAN}]))")
_OWN_WORDS = {"衹": "只", "祇": "只", "逭": "这"}
_ODD = re.compile(f"[{''.join(_OWN_WORDS)}{''.join(filter(is_unusual, map(chr, range(0x4E00, 0xA000))))}]")
_SUN_AS_SAYS = re.compile("曰(?![：“])")


def repair_lookalikes(pairs: Sequence[Pair]) -> int:
    """Correct the targets in place. Return how many changed."""
    before = [pair.target for pair in pairs]
    for pair in pairs:
        pair.target = _in_usual_forms(pair.source, pair.target)
    misread = _confusions(pairs)
    for pair in pairs:
        source, target = pair.source, pair.target
        for character in sorted(misread.keys() & source):
            for wrong in misread[character]:
                if wrong in target and wrong not in source:
                    target = _corrected(source, target, character, wrong)
        pair.target = target
    return sum(pair.target != target for pair, target in zip(pairs, before, strict=True))


def _in_usual_forms(source: str, target: str) -> str:
    """Mend the translator's own words, of which some were left in traditional script or misread in it."""
    for character in set(_ODD.findall(target)).difference(source):
        usual = _OWN_WORDS.get(character) or simplified(character)
        if not is_unusual(usual):
            target = target.replace(character, usual)
    return target if "曰" in source else _SUN_AS_SAYS.sub("日", target)


def _confusions(pairs: Sequence[Pair]) -> dict[str, list[str]]:
    """What each character is misread as.

    A misreading takes the character's very place, makes no word there, and is no everyday word itself.
    """
    lost: Counter[str] = Counter()
    swaps: Counter[tuple[str, str]] = Counter()
    in_words: Counter[tuple[str, str]] = Counter()
    halves: Counter[tuple[str, str]] = Counter()
    words = entries()
    for pair in pairs:
        source, target = (
            f"。{pair.source}。".replace("曰", "说"),
            f"。{pair.target}。",
        )  # so that a speaker has neighbours
        missing = set(source).difference(target)
        lost.update(missing)
        for character in missing:
            at = source.find(character)
            left, right = source[at - 1], source[at + 1]
            if right in target:
                for place in _places(target, left):
                    if target.startswith(right, place + 2) and (other := target[place + 1]) not in source:
                        swaps[character, other] += 1
                        in_words[character, other] += left + other in words or other + right in words
            if is_unusual(character):
                halves.update((character, two) for two in set(_HALVES.findall(target)) if set(two).isdisjoint(source))

    misread = defaultdict(list)
    for (character, other), count in swaps.most_common():
        uses, share = entry(other).uses, count / lost[character]
        near = abs(ord(character) - ord(other)) < _SAME_RADICAL
        often = count > 2 and share > 0.015 and uses < (_COMMON if near else _UNCOMMON)
        if (often or uses < _RARE) and in_words[character, other] <= 0.25 * count and not _akin(character, other):
            misread[character].append(other)
    for character, other in _glosses(pairs, misread, swaps, lost):
        misread[character].remove(other)
    for (character, two), count in halves.most_common():
        if count > 2 and count > 0.15 * lost[character] and two not in words and two[1] not in variants(character):
            misread[character].append(two)
    return misread


def _glosses(
    pairs: Sequence[Pair], misread: Mapping[str, list[str]], swaps: Counter[tuple[str, str]], lost: Counter[str]
) -> list[tuple[str, str]]:
    """The real translations among them: words that move about (犬 as 狗), or stand for what is never copied."""
    words = {one: own for one, others in misread.items() if (own := [w for w in others if entry(w).uses > _WORD])}
    anywhere: Counter[tuple[str, str]] = Counter()
    copied: Counter[str] = Counter()
    for pair in pairs:
        for character in words.keys() & pair.source:
            if character in pair.target:
                copied[character] += 1
                continue
            for other in words[character]:
                anywhere[character, other] += other in pair.target and other not in pair.source
    return [
        (character, other)
        for (character, other), count in anywhere.items()
        if swaps[character, other] < 0.22 * count
        or (copied[character] < 0.1 * lost[character] and not is_unusual(character))
    ]


def _akin(character: str, other: str) -> bool:
    """Whether one may rightly stand for the other: as its usual form, or as the other half of a word."""
    if not (HAN_CHARACTER.match(character) and HAN_CHARACTER.match(other)):
        return True
    usual_form = other == simplified(character) or (other in variants(character) and not is_unusual(other))
    return usual_form or character + other in entries() or other + character in entries()


def _corrected(source: str, target: str, character: str, wrong: str) -> str:
    def correct(match: re.Match[str]) -> str:
        left, right = match.string[match.start() - 1], match.string[match.end()]
        sides = (left + character, left + wrong), (character + right, wrong + right)
        if entry(wrong).uses < _RARE and character not in target:
            return character
        if any(written in plain_words() and meant not in source for meant, written in sides):
            return wrong
        return character if any(meant in source for meant, _ in sides) else wrong

    return re.sub(wrong, correct, f" {target} ")[1:-1]


def _places(text: str, character: str) -> Iterator[int]:
    place = -1
    while (place := text.find(character, place + 1)) >= 0:
        yield place
