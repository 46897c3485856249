"""Find what an edition puts into a sentence that is not the sentence: marks, readings, labels and notes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from .characters import HAN, HAN_CHARACTER, NUMERALS, PAUSES, STOPS
from .forms import ordinary

# A mark stays as typed, a label changes script, and a note is prose to be translated on its own.
Kind = Literal["mark", "label", "note"]

DOSE = (
    f"(?:[{NUMERALS}半\\d][{NUMERALS}半\\d.]{{0,5}}"
    "(?:[两兩钱錢分厘釐斤升合斗铢銖枚片个個粒条條茎莖握把撮寸尺克g]|方寸匕)半?|等分|少许|少許)"
)
SECTION_NAMES = (
    "原文|正文|[译譯]文|今[译譯]|[语語][译譯]|翻[译譯]|白[话話]|[注註][释釋解]|[题題]解|解[题題]|[评評赏賞简簡解][析]"
    "|[点點][评評]|[导導解][读讀]|按[语語]|校[记記勘]|集解|索[隐隱]|正[义義]"
)

_CLOSERS = {"（(": "）)", "【〖": "】〗", "〔［[": "〕］]", "〈": "〉"}
_CLOSES = {opener: closers for openers, closers in _CLOSERS.items() for opener in openers}
_BRACKET = re.compile(f"[{re.escape(''.join([*_CLOSERS, *_CLOSERS.values()]))}]")
_DEEPEST = 4  # brackets within brackets
_LONG_NOTE = 100  # characters
_TONED = "āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ"
_NUMBER_OF_LINE = (
    r"\d+(?:[.．]\d+)*(?:[.．、)）](?!\d)|(?=\s)(?!\s*[年月日岁歲人]))"
    rf"|[{NUMERALS}]{{1,3}}、(?![{NUMERALS}])|[○◎●△▲◇◆※](?=\s*[{HAN}])|\[\^[^\]\s]{{1,20}}\]:"
)
_LINE_LABEL = re.compile(rf"\s*({_NUMBER_OF_LINE}|(?P<section>{SECTION_NAMES})[:：])")
_CBETA_HEAD = r"[A-Z]{1,2}\d{2,3}n\w{4,5}?_?p\w\d{3}[a-z]\d\d(?:\(\d\d\))?║?"
_PINYIN = f"(?<=[{HAN}])(?:[zcs]h|[b-df-hj-np-tw-z])?[iuü]?[{_TONED}][iou]?(?:n[gɡ]?|r)?(?![A-Za-z])"
_UNBRACKETED = re.compile(f"(?P<head>{_CBETA_HEAD})|[①-⒛⓫-⓾❶-➓㉑-㉟㊱-㊿㈠-㈩㊀-㊉]|[²³¹⁰⁴-⁹]+|{_PINYIN}")
_ANY_SIGN = re.compile(f"{_BRACKET.pattern}|[①-⓾❶-➓㈠-㊿²³¹⁰⁴-⁹{_TONED}p]")

_NOTE_MARK = re.compile(rf"[注註]?(?:[{NUMERALS}○]{{1,4}}|\d{{1,4}}|[注註])|\^\S+")
_NUMERAL = re.compile(f"[{NUMERALS}]+")
_WORDS = re.compile(f"[{HAN}□]+")
_PAUSE = re.compile(f"[{PAUSES},;?!]")
_PROSE = re.compile(f"[，；{STOPS},;?!]|[{HAN}]{{7}}|[{HAN}]{{2}}[也矣]|[曰云]：")
_CITATION = re.compile(rf"(?:[见見]|[选選出]自)?[{HAN}]{{0,4}}《[^《》]*》[{HAN}·\d]{{0,6}}。?")
_DIRECTION = re.compile(f"(?=.*[末旦净淨丑生外贴貼扮做作众眾内內])[^{STOPS}]{{0,40}}[上下云唱科介白]：?")
_PREPARED = re.compile(
    f"(?:[^{STOPS}曰云也]{{0,20}}[，、, ]?)?{DOSE}(?:[，、, ][^{STOPS}曰云也]{{1,20}}|[{HAN}]{{0,6}})。?"
)
_SECTION = re.compile(SECTION_NAMES)
_ENDS_SENTENCE = re.compile(f"[{STOPS}][”’」』]*\\s*$")
_SPACES = " \u3000\xa0"

_DESCRIBERS = {chr(code): 2 for code in range(0x2FF0, 0x2FFE)} | {"⿲": 3, "⿳": 3, "⿾": 1, "⿿": 1}
_PART = f"{HAN}\u2e80-\u2fdf\u31c0-\u31ef"
_FORMULA = re.compile(rf"\[(?=[^\]]{{1,40}}\])[(（]*[{_PART}][{_PART}()（）]*[-+*/@][-+*/@?{_PART}()（）]+\]")
_DESCRIPTION = re.compile(f"[\u2ff0-\u2fff][\u2ff0-\u2fff{_PART}\ue000-\uf8ff？□]+")


@dataclass(frozen=True)
class Aside:
    """A stretch of apparatus, with the spaces beside it."""

    start: int
    end: int
    kind: Kind
    leads: bool = False  # it belongs to what follows it, as a tune's name does


def asides(typed: str) -> list[Aside]:
    """The apparatus of a line or a sentence, in order and without overlaps. What lies outside it is the text.

    Of an emendation such as （三）〔二〕, the 二 is text.
    """
    text = ordinary(typed)
    label = _LINE_LABEL.match(text)
    found = [Aside(label.start(1), label.end(), "label" if label["section"] else "mark", True)] if label else []
    if _ANY_SIGN.search(text):
        found += (Aside(*mark.span(), "mark", bool(mark["head"])) for mark in _UNBRACKETED.finditer(text))
        found += _bracketed(text)
    kept: list[Aside] = []
    for aside in sorted(found, key=lambda aside: (aside.start, -aside.end)):
        start, end, reached = aside.start, aside.end, kept[-1].end if kept else 0
        if start >= reached:
            while start > reached and text[start - 1] in _SPACES:
                start -= 1
            while end < len(text) and text[end] in _SPACES:
                end += 1
            kept.append(Aside(start, end, aside.kind, aside.leads))
    return kept


def masked(typed: str, filler: str = "\0") -> str:
    """The text in ordinary characters, with the filler for each character of its apparatus."""
    text, pieces, reached = ordinary(typed), [], 0
    for aside in asides(text):
        pieces += [text[reached : aside.start], filler * (aside.end - aside.start)]
        reached = aside.end
    return "".join(pieces) + text[reached:]


def composed_characters(text: str) -> Iterator[tuple[int, int]]:
    """Where a character that Unicode lacks is spelt out in parts, as ⿰犭軍 or [金*本]."""
    yield from (formula.span() for formula in _FORMULA.finditer(text))
    for run in _DESCRIPTION.finditer(text):
        start = wanted = 0
        for place, character in enumerate(run[0], run.start()):
            if not wanted and character in _DESCRIBERS:
                start, wanted = place, 1
            if wanted and not (wanted := wanted - 1 + _DESCRIBERS.get(character, 0)):
                yield start, place + 1


def _pairs(text: str) -> dict[int, int]:
    """The end of each pair of brackets, by its start."""
    ends: dict[int, int] = {}
    opened: list[int] = []
    depths = [0]  # of what each open bracket holds
    for bracket in _BRACKET.finditer(text):
        if bracket[0] in _CLOSES:
            opened.append(bracket.start())
            depths.append(0)
        elif opened and bracket[0] in _CLOSES[text[opened[-1]]]:
            start, depth = opened.pop(), depths.pop() + 1
            depths[-1] = max(depths[-1], depth)
            if depth <= _DEEPEST:
                ends[start] = bracket.end()
    return ends


def _bracketed(text: str) -> Iterator[Aside]:
    ends, reached, opening = _pairs(text), 0, 0
    closed = set(ends.values())
    for bracket in _BRACKET.finditer(text):
        start = bracket.start()
        if start < reached or start + 1 in closed:
            continue
        if not (end := ends.get(start)):  # its partner is in another line
            yield Aside(start, start + 1, "mark", bracket[0] in _CLOSES)
            continue
        inner = text[start + 1 : end - 1].strip()
        before = text[max(0, start - 6) : start]
        opens = not before.strip() or start == opening or bool(_ENDS_SENTENCE.search(before))
        if formula := _FORMULA.match(text, start):
            reached = formula.end()
        elif end in ends and _is_emendation(text[start:end], text[end : ends[end]]):
            reached = ends[end]
            yield from (Aside(start, end, "label", True), *_brackets_alone(end, reached))
        elif _is_supplied(text[start], inner, opens) or (
            opens and len(inner) > _LONG_NOTE and _ENDS_SENTENCE.search(inner[-6:])
        ):
            yield from _brackets_alone(start, end)
        elif text[start] != "〈" or _PAUSE.search(inner):  # otherwise it is a title within a title
            kind, reached, opening = _kind(inner), end, end if opens else 0
            heads = text[start] not in "（(" or bool(_DIRECTION.fullmatch(inner))
            yield Aside(start, end, kind, opens and heads and kind == "label")


def _brackets_alone(start: int, end: int) -> tuple[Aside, Aside]:
    """What they hold is read as text."""
    return Aside(start, start + 1, "mark", True), Aside(end - 1, end, "mark")


def _is_emendation(rejected: str, supplied: str) -> bool:
    """Editors put round brackets on what they reject, and square ones on what they read in its place."""
    old, new = rejected[1:-1], supplied[1:-1]
    return (
        rejected[0] in "（("
        and supplied[0] in "〔［["
        and bool(_WORDS.fullmatch(old) and _WORDS.fullmatch(new))
        and (not _NOTE_MARK.fullmatch(new) or len(old) == 1 or bool(_NUMERAL.fullmatch(old)))
    )


def _is_supplied(opener: str, inner: str, opens: bool) -> bool:
    """Whether an editor has added these words to the text. At a sentence's start, more than two are a label."""
    is_label = _NOTE_MARK.fullmatch(inner) or _SECTION.fullmatch(inner) or (opens and _DIRECTION.fullmatch(inner))
    return opener in "〔［[" and bool(_WORDS.fullmatch(inner)) and not is_label and not (opens and len(inner) > 2)


def _kind(inner: str) -> Kind:
    if _NOTE_MARK.fullmatch(inner) or not HAN_CHARACTER.search(inner):
        return "mark"
    is_label = any(pattern.fullmatch(inner) for pattern in (_CITATION, _DIRECTION, _PREPARED))
    return "note" if _PROSE.search(inner) and not is_label else "label"
