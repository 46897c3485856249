"""The stage that leaves modern Chinese as it was typed."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from ..text.apparatus import SECTION_NAMES, masked
from ..text.characters import STOPS, han_only
from ..text.units import Block, Unit
from ..text.vocabulary import Vocabulary
from .as_typed import is_japanese
from .language_vote import voted
from .routing import evidence
from .stage import Answer, Request

# Takes sentences as `wording` gives them; returns for each the log-odds that it is modern.
LanguageModel = Callable[[Sequence[str]], Sequence[float]]

_BIAS, _MODERN_ABOVE = 1.0, 1.0  # log-odds before the vote and after it, chosen on the validation split
# What a stretch needs, in all and in its clearest sentence. Verse and song can look modern for a short sentence.
_LEAST_EVIDENCE, _LEAST_IF_SHORT, _SHORT = 5.0, 9.0, 16
_LEAST_IF_MIXED = 25.0  # with this much modern text in a document, the vote alone decides

# The corpus has no lesson pages, novels or plays, so their signs are listed.
_CUE = 6.0
_MODERN_SECTION = re.compile(
    r"\W*(?:[译譯]文|今[译譯]|翻[译譯]|白[话話]|[注註][释釋]|[评評赏賞简簡解]析|[导導解][读讀])(?:\W|$)"
)
_SECTION = re.compile(rf"\W*(?:{SECTION_NAMES})(?:\W|$)")
_GLOSS = re.compile(r"\s*(?:[①-⒛]|\W?\d+\W)\s*[^\W\d]{1,8}(?:[（(]\w+[）)]\w{0,4})?(?<![曰云道问問])[:：]")
_CRITICISM = re.compile(
    "[同通]“.{1,2}”|这里[指是]|意思是|：指|的样子|公元(?:前|\\W)|世纪(?!》)|我国(?![家之])|课文|本文[是的选写]|[本全这]首?[诗词]的|作者[的是在通]"
    "|(?:文学|史学|政治|思想|教育|哲学|军事|书法|散文)家|著名的?[诗词文]|代表作|[表体]现[了出]|表达|描[写绘]|反映了|手法|主义|作品"
)
_EARLY_VERNACULAR = re.compile(
    "(?:^|[，“])(?:[话却且]说(?![：，“])|当下|[说想]着，|正是：|端的|小生|老身)|看官|下回分解|甚么|怎[地的生]|恁|兀[的自那]|洒家|奴家|贫僧"
    "|[这那]厮|[这那][等般]|些个|则个|休[要得]|莫不是|省得|唤[做作]|丫[鬟头]|好生|也罢|何曾|四下里|寻思|耍子|[，：“]俺"
    "|(?:^|[，“])(?:只见|只听得)[^，]|(?<![说问答喊叫骂叹知写唱诵咏吟奏称想复责告议论释励驳赞斥诫劝令示谏呼批评慨对地的])道："
    "|[了去来的]罢[。！，]|[递说让]与[他你我母]"
)
_VERNACULAR_REACH, _VERNACULAR_DOUBT = 12, 3.0  # sentences, and log-odds
_PLAINLY_MODERN, _SPREAD = 1.0, 4.0  # mean log-odds, and how far a single sentence strays from the mean
_SHARED_WITH_VERNACULAR = str.maketrans("", "", "的了这那个着你我他们把是里来去说道便却都得在些么儿只也又还好就到见看")
_JAPANESE = "の"
_SENTENCE = re.compile(f"[^{STOPS}]+[{STOPS}]*\\W*")


class Voter(NamedTuple):
    text_number: int
    typed: str
    read: str


@dataclass(frozen=True)
class ModernStage:
    model: LanguageModel
    vocabulary: Vocabulary

    def answer(self, request: Request) -> Iterator[Answer]:
        units = [piece.unit for piece in request.pieces]
        behind = self._voters(request.behind)
        voters = [*behind, *map(_voter, units), *self._voters(request.ahead)]
        if request.scope == "sentence":
            documents = [1] * len(voters)
        else:
            numbers = (voter.text_number * (request.scope == "text") for voter in voters)
            documents = [len(list(own)) for _, own in groupby(numbers)]
        for piece, is_modern in zip(request.pieces, judge(self.model, voters, documents)[len(behind) :], strict=False):
            if is_modern and piece.answer is None:
                yield Answer(piece.unit.text_number, piece.unit.start, piece.unit.end, piece.unit.typed, "as-typed")

    def is_classical(self, note: str) -> bool:
        """A note is short and may well be a modern editor's, so it gets no benefit of the doubt."""
        read = self.vocabulary.normalise(note)
        return evidence(self.model, [read])[0] <= 0 and not _CRITICISM.search(read)

    def _voters(self, blocks: Sequence[Block]) -> list[Voter]:
        """The text beside a portion is cut at its stops alone."""
        return [
            Voter(block.text_number, typed, "" if block.is_title else self.vocabulary.normalise(masked(typed, "")))
            for block in blocks
            for typed in _SENTENCE.findall(block.typed)
        ]


def _voter(unit: Unit) -> Voter:
    """A title says nothing. A Japanese sentence speaks for its neighbours that have no kana."""
    return Voter(unit.text_number, unit.typed, _JAPANESE if is_japanese(unit) else "" if unit.is_title else unit.read)


def judge(model: LanguageModel, voters: Sequence[Voter], documents: Sequence[int]) -> list[bool]:
    """Whether each sentence is modern. `documents` are the lengths of the runs in which neighbours vote."""
    spans = list(pairwise([0, *accumulate(documents)]))
    log_odds = evidence(model, [voter.read for voter in voters])
    for start, end in spans:
        log_odds[start:end] = _less_vernacular(model, [one.read for one in voters[start:end]], log_odds[start:end])
        is_announced = False
        for number, voter in enumerate(voters[start:end], start):
            if _SECTION.match(voter.typed):
                is_announced = bool(_MODERN_SECTION.match(voter.typed))
            if log_odds[number] or voter.read == _JAPANESE:
                log_odds[number] += _CUE * bool(is_announced or _has_cue(voter))
                is_announced = False
    return [found for start, end in spans for found in _vote(voters[start:end], log_odds[start:end])]


def _has_cue(voter: Voter) -> bool:
    return voter.read == _JAPANESE or bool(_CRITICISM.search(voter.read) or _GLOSS.match(voter.typed))


def _less_vernacular(model: LanguageModel, texts: Sequence[str], log_odds: Sequence[float]) -> list[float]:
    """Early vernacular has much of the modern grammar. Near its signs only the other words count.

    Some modern writers use the signs too, but then those other words are plainly modern.
    """
    signs, found = [bool(_EARLY_VERNACULAR.search(text)) for text in texts], list(log_odds)
    if not any(signs):
        return found
    others = evidence(model, [text.translate(_SHARED_WITH_VERNACULAR) for text in texts])
    for number, odds in enumerate(log_odds):
        near = slice(max(0, number - _VERNACULAR_REACH), number + _VERNACULAR_REACH + 1)
        if odds and sum(signs[near]) >= (1 if len(texts) <= _VERNACULAR_REACH else 2):  # one may be chance
            rest = [other for other, own in zip(others[near], log_odds[near], strict=True) if own > 0] or [0.0]
            if fmean(rest) < _PLAINLY_MODERN + _SPREAD / sqrt(len(rest)):
                found[number] = min(odds, others[number] - _VERNACULAR_DOUBT * (1 + signs[number]))
    return found


def _vote(voters: Sequence[Voter], log_odds: Sequence[float]) -> list[bool]:
    verdicts = voted([odds and odds + _BIAS for odds in log_odds], [_ends_line(*pair) for pair in pairwise(voters)])
    found = [False] * len(voters)
    speakers = (number for number, odds in enumerate(log_odds) if odds)
    stretches = [list(own) for is_modern, own in groupby(speakers, lambda n: verdicts[n] > _MODERN_ABOVE) if is_modern]
    is_mixed = sum(log_odds[number] for own in stretches for number in own) > _LEAST_IF_MIXED
    for own in stretches:
        is_short = sum(len(han_only(voters[number].read)) for number in own) < _SHORT
        odds = [log_odds[number] for number in own]
        is_sure = min(sum(odds), max(odds)) > (_LEAST_IF_SHORT if is_short else _LEAST_EVIDENCE)
        for number in own:
            found[number] = is_mixed or is_sure
    return found


def _ends_line(voter: Voter, after: Voter) -> bool:
    """Or a cell, or the part before a label such as 【译文】."""
    is_last = voter.text_number != after.text_number or voter.typed.rstrip(" ").endswith(("\n", "\r", "\t"))
    return is_last or bool(_SECTION.match(after.typed))
