"""A text as one run of folded characters, in which its edition's marks, notes and line breaks do not show."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from ...text.apparatus import masked
from ...text.characters import HAN, HAN_CHARACTER, PAUSES, PRIVATE_USE
from .folding import Folding

ASIDE = "\0"  # stands for each character of the apparatus
_CHINESE = f"{HAN}{PRIVATE_USE}□■〓\ufffd\u2ff0-\u2fff"
_TONED = "āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ"
_ZHUYIN = "˙?[ㄅ-ㄩ]+[ˉˊˇˋ˙]?"
READING = re.compile(f"(?<![A-Za-zɑɡü])(?=[A-Za-zɑɡü]{{0,12}}[{_TONED}])[A-Za-zɑɡü{_TONED}]+|{_ZHUYIN}")
_SIGN_OF_READING = re.compile(f"[{_TONED}ㄅ-ㄩ]")
# These are slow to compile, and most launches need only one of them.
_CHINESE_RUN = f"[{_CHINESE}]+"
_WORD_RUN = rf"[{_CHINESE}]+|[^\W_{HAN}]+(?:[.．]\d+)*"
_BEFORE_PAUSE = f"([{HAN}]+)[^{HAN}{PAUSES}]*([，；：。！？])"
_PAUSE = re.compile(f"[{PAUSES}]")
_OPENER = re.compile("[“‘「『《〈]|(?<=[：:]) *[\"'＂]")


class Edge(IntEnum):
    """How firmly a text is divided between two letters."""

    NONE = 0
    PAUSE = 1
    COLON = 2
    STOP = 3


_EDGES = dict.fromkeys("，,﹐", Edge.PAUSE) | dict.fromkeys("：:﹕︰", Edge.COLON)
_EDGES |= dict.fromkeys("。！？；!?;.．｡﹔﹖﹗", Edge.STOP)
PAUSE_MARKS = "".join(_EDGES) + "、､﹑"


class Stretch(NamedTuple):
    """A sentence or a line, as the pipeline has cut it."""

    text_number: int
    start: int
    typed: str
    punctuated: str = ""  # with the pauses that the punctuator has added or changed
    is_open: bool = False  # whether it is to be answered, or only shows what the text around it is


class Letters:
    """Place `p` lies before letter `p`. Latin and digits are letters only if `foreign`; readings never are."""

    def __init__(self, stretches: Iterable[Stretch], folding: Folding, foreign: bool) -> None:
        self.folding = folding
        self.stretches = [stretch for stretch in stretches if HAN_CHARACTER.search(stretch.typed)]
        self.offsets: list[int] = []  # of each letter, in its stretch
        self.edges = {0: Edge.STOP}  # by place
        self.firsts = [0]  # the place at which each stretch starts, and the last ends
        self.bare = [_bare(stretch.typed) for stretch in self.stretches]
        self._spaces_divide = not foreign  # among foreign words they are mere spelling
        runs = re.compile(_WORD_RUN if foreign else _CHINESE_RUN)
        self.text = "".join(self._add(*pair, runs) for pair in zip(self.stretches, self.bare, strict=True))

    def edge(self, place: int) -> Edge:
        return self.edges.get(place, Edge.NONE)

    def stretch_of(self, letter: int) -> int:
        return bisect_right(self.firsts, letter) - 1

    def offset(self, place: int, number: int) -> int:
        """Where to cut stretch `number` at a place. What opens, such as “, goes with the letter after it."""
        if place <= self.firsts[number]:
            return 0
        if place >= self.firsts[number + 1]:
            return len(self.bare[number])
        opener = _OPENER.search(self.bare[number], self.offsets[place - 1] + 1, self.offsets[place])
        return opener.start() if opener else self.offsets[place]

    def clauses(self) -> list[str]:
        return [self.text[start:end] for start, end in pairwise(sorted(self.edges))]

    def _add(self, stretch: Stretch, bare: str, runs: re.Pattern[str]) -> str:
        first, reached, parts = len(self.offsets), 0, list[str]()
        for run in runs.finditer(bare):
            start, end = run.span()
            for mark in bare[reached:start]:
                if mark in _EDGES:
                    self._divide(len(self.offsets), _EDGES[mark])
            # A lone character, which may be a negation, is not parted from its neighbours.
            if self._spaces_divide and bare[reached:start].isspace() and parts and min(len(parts[-1]), end - start) > 1:
                self._divide(len(self.offsets), Edge.PAUSE)
            self.offsets += range(start, end)
            parts.append(run[0])
            reached = end
        text = self.folding("".join(parts))
        if "、" in bare or len(_PAUSE.findall(stretch.punctuated)) > len(_PAUSE.findall(bare)):
            for place, edge in self._guessed(stretch.punctuated, text):
                self._divide(first + place, edge)
        self.edges[len(self.offsets)] = Edge.STOP
        self.firsts.append(len(self.offsets))
        return text

    def _guessed(self, punctuated: str, text: str) -> Iterator[tuple[int, Edge]]:
        place = 0
        for run in re.finditer(_BEFORE_PAUSE, self.folding(punctuated)):
            if (found := text.find(run[1], place)) >= 0:
                place = found + len(run[1])
                yield place, _EDGES[run[2]]

    def _divide(self, place: int, edge: Edge) -> None:
        self.edges[place] = max(edge, self.edge(place))


def letters_of(typed: str, folding: Folding) -> str:
    """The `text` of `Letters` with foreign ones, at less cost."""
    return folding("".join(re.findall(_WORD_RUN, _bare(typed))))


def _bare(typed: str) -> str:
    bare = masked(typed, ASIDE)
    return READING.sub(lambda found: ASIDE * len(found[0]), bare) if _SIGN_OF_READING.search(bare) else bare
