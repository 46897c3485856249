"""Tell names from sentences: titles, bylines, the labels of a table and the ingredients of a prescription."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Literal

from .apparatus import DOSE, SECTION_NAMES, asides, masked
from .characters import BOOK_TITLE, BRANCHES, HAN, HAN_CHARACTER, NUMERALS, PAUSES, STEMS, STOPS

# A heading stands over a text as a title does, but it is a sentence and is translated.
Role = Literal["title", "byline", "heading", "prose"]

_NUMBER = rf"[{NUMERALS}\d]+"
_SHORT_NUMBER = rf"[{NUMERALS}萬億两兩卌\d]{{1,12}}"
_DIVISION = "章回卷篇节節部编編课課折出齣则則首"
_NUMBERED = re.compile(rf"卷[之第]?(?:{_NUMBER}|[上中下首末])|^第{_NUMBER}[{_DIVISION}]|第{_NUMBER}[上中下]?$")
_NAMES_A_WORK = re.compile("(?:[纪紀传傳志表序记記赋賦铭銘论論说說篇录錄跋疏书書]|世家)[上中下]?$")
_NAMES_A_POEM = re.compile(
    f"^[送登题題赠贈寄答和咏詠过過游遊望宿记記祭酬谏諫与與]|[歌行吟曲引诗詩词詞辞辭文碑颂頌赞贊箴]$|{_NUMBER}[首则則章韵韻]$"
    f"|其{_NUMBER}$|有感|[怀懷]古|[送赠贈寄呈].{{2}}"
)
_SENTENCE_WORD = re.compile("[不弗勿莫未非而则則乃遂皆也矣焉乎哉耳曰云者其以于於吾我汝何]|之$")
_DYNASTY = (
    "(?:[先西东東南北前后後]?[秦汉漢魏晋晉隋唐宋辽遼金元明清周]"
    "|[南北]{1,2}朝.?|三[国國].?|五代|春秋|[战戰][国國]|[两兩][汉漢])[代朝]?"
)
_CREDIT = re.compile(f"[{HAN}\\s\\[\\]〔〕（）()·]{{2,30}}[撰著注编編輯辑纂校]")
_BYLINE = re.compile(
    rf"(?:[\[〔【（(［]{_DYNASTY}[\]〕】）)］]\s*|{_DYNASTY}\s*[·•・‧.]\s*|{_DYNASTY}(?<=[代朝])[:：\s]\s*"
    rf"|(?:作者|朝代|出[处處])[:：]\s*)[{HAN}\s]{{1,8}}|(?:作者[:：]\s*)?[{HAN}]{{2,4}}\s*[\[〔【（(［]{_DYNASTY}[\]〕】）)］]"
    rf"|(?:[—-]+|[节節]?[选選出]自|出[处處][:：])\s*[{HAN}·]{{0,6}}《[^《》]+》"
)
_LIKELY_BYLINE = re.compile(rf"{_DYNASTY}[:：\s]*[{HAN}]{{2,4}}|[{HAN}]{{0,4}}《[^《》]+》")
# These are titles even with nothing around them.
_PLAIN_TITLE = re.compile(
    rf"第\s?{_NUMBER}\s?[回课課折出齣](?:[\s:：][^{STOPS}]*)?|第{_NUMBER}[{_DIVISION}]"
    rf"|《[^《》]+》\s*(?:{_NUMBER}[首则則章篇]|[节節][选選])?|(?:{SECTION_NAMES})[:：]?"
)
_LIKELY_TITLE = re.compile(
    rf"[{HAN}]{{0,8}}卷[之第]?{_NUMBER}[上中下]?|[{HAN}]{{1,6}}(?:列[传傳]|本[纪紀]|世家)"
    rf"|[{HAN}]{{2,8}}(?<![有无無作撰难難犹猶能谁誰同均出曾长長空还還时時若愁])[记記赋賦铭銘序]"
)
_TUNE_AND_TITLE = re.compile(f"[{HAN}]{{2,6}}[·•・‧][{HAN}·•・‧，,、]{{2,30}}")
_COUPLET = re.compile("|".join(f"[{HAN}]{{{n}}}[，,][{HAN}]{{{n}}}[{PAUSES}]" for n in (5, 7)))
_FIGURE = re.compile(rf"第?{_SHORT_NUMBER}")
_DATE = re.compile(
    rf"(?:[{HAN}]{{0,4}}(?:元|{_SHORT_NUMBER})[年载載])?[春夏秋冬]?(?:[闰閏]?(?:正|{_SHORT_NUMBER})月)?"
    rf"(?:[{STEMS}][{BRANCHES}]|初?{_SHORT_NUMBER}日?)?"
)
_DOSE = re.compile(DOSE)
_INGREDIENT_GAP = re.compile(r"[\0\s、，,；;。各]+")
_PAUSE = re.compile(f"[{PAUSES},;:?!「」“”]")
_STOP = re.compile(f"[{STOPS}?!]")
_CLOSED = re.compile(f"[{STOPS}?!.”」』]$")
_LONGEST, _LONGEST_NAME, _LONGEST_TITLE, _LONGEST_LINE = 24, 4, 10, 200
_METRES = (5, 7)
_MOST_HEADINGS, _STANZA = 4, 4  # lines


def could_be_heading(line: str) -> bool:
    words = _words(line)
    is_short = len(words) <= _LONGEST and bool(HAN_CHARACTER.search(words)) and not _PAUSE.search(words)
    return is_short or _is_plain_title(line)


def is_numbered(line: str) -> bool:
    """Such as 卷三, 第五回 and 学而第一. These are headings wherever they stand."""
    return could_be_heading(line) and bool(_NUMBERED.search(_words(line)))


def names_a_work(line: str) -> bool:
    words = _words(line)
    return could_be_heading(line) and len(words) <= _LONGEST_TITLE and bool(_NAMES_A_WORK.search(words))


def is_byline(line: str) -> bool:
    """Of a line that stands as a heading does."""
    return bool(_CREDIT.fullmatch(line.strip()) or _BYLINE.fullmatch(line.strip()))


def is_title(line: str) -> bool:
    """Whether a short line is a name by its form, though nothing says that it is a heading."""
    return _is_made_of(_is_name, line)


def stays_as_typed(heading: str) -> bool:
    """Whether a heading is a name, which modern editions keep, and not a sentence to translate."""
    return _is_made_of(_could_be_name, heading)


def roles(lines: Iterable[str]) -> Iterator[Role]:
    """What each line is, by its own form and by the lines around it."""
    rest = iter(lines)
    ahead = list(islice(rest, 2 * (_MOST_HEADINGS + _STANZA)))
    previous, may_start, is_under_title = "", True, False
    while ahead:
        line = ahead.pop(0)
        ahead += islice(rest, 1)
        if not line.strip():
            may_start = True
            yield "prose"
            continue
        role = _role(line, previous, ahead, may_start, is_under_title)
        is_under_title = role in ("title", "heading")
        previous = line if role == "prose" else ""
        may_start = role != "prose" or bool(_CLOSED.search(words := _words(line[-_LONGEST_LINE:]))) or not words
        yield role


def is_label(cell: str, row: Sequence[str]) -> bool:
    """Whether a cell is only a number or, among others in its row, a date or a name."""
    words = _words(cell)
    if _FIGURE.fullmatch(words):
        return True
    name = words.rstrip(":：")
    if len(row) < 2 or not could_be_heading(name) or name.endswith(("曰", "云")):
        return False
    is_name = len(name) <= _LONGEST_NAME and not _SENTENCE_WORD.search(name)
    return is_name or name != words or bool(_DATE.fullmatch(name)) or is_numbered(name) or names_a_work(name)


def lists_ingredients(line: str) -> bool:
    """Such as 人参（三钱） 白术（二钱）, or 桂枝三两 芍药三两."""
    if not _DOSE.search(line):
        return False
    found = asides(line)
    bracketed = sum(bool(_DOSE.search(line, one.start, one.end)) for one in found if one.kind == "label")
    text, bare = _DOSE.subn("\0", masked(line).strip())
    names = [name for name in _INGREDIENT_GAP.split(text) if name]
    if any(len(name) > _LONGEST_NAME + 1 or re.search("[者也加服]", name) for name in names):
        return False
    if _PAUSE.search(text.replace("、", "")):
        return bracketed > 1 and 2 * bracketed >= len(names)
    is_spaced = bare > 1 and len(line.split()) > 1
    return bool(bracketed or is_spaced or (bare and any(one.kind != "mark" for one in found)))


def _words(line: str) -> str:
    return (masked(line, "") if len(line) <= _LONGEST_LINE else line).strip()


def _is_plain_title(line: str) -> bool:
    words = line.strip()
    return len(words) <= 2 * _LONGEST and bool(_PLAIN_TITLE.fullmatch(_words(line)) or _BYLINE.fullmatch(words))


def _is_made_of(is_name: Callable[[str], bool], line: str) -> bool:
    words = _words(line)
    parts = re.findall(f"[{HAN}]+", BOOK_TITLE.sub(" ", words))
    return _is_plain_title(line) or (not _PAUSE.search(words.replace("、", "")) and all(map(is_name, parts)))


def _is_name(part: str) -> bool:
    return len(part) <= _LONGEST_NAME or bool(_NUMBERED.search(part) or _NAMES_A_WORK.search(part))


def _could_be_name(part: str) -> bool:
    is_apt = len(part) <= max(_METRES) or bool(_NAMES_A_POEM.search(part))
    return _is_name(part) or (is_apt and not _SENTENCE_WORD.search(part))


def _role(line: str, previous: str, ahead: Sequence[str], may_start: bool, is_under_title: bool) -> Role:
    words = _words(line)
    if len(words) > 2 * _LONGEST or "\t" in words or _STOP.search(words) or not HAN_CHARACTER.search(words):
        return "prose"
    if _is_plain_title(line):
        return "byline" if is_byline(line) else "title"
    following = [other for other in ahead if other.strip()]
    around = [_words(other) for other in (previous, *following)]
    is_name = not _SENTENCE_WORD.search(words)
    if words[-1] in PAUSES or (_is_verse(words, around) and not _TUNE_AND_TITLE.fullmatch(words)):
        return "prose"
    if is_under_title and following and is_name and _LIKELY_BYLINE.fullmatch(words):
        return "byline"
    text = _text_below(following) if may_start else None
    if text is not None and _is_signed(following[:text]):
        return "title"
    if _TUNE_AND_TITLE.fullmatch(words) and (text is not None or is_name):
        return "title"
    if not could_be_heading(line):
        return "prose"
    if text is not None and is_name and _COUPLET.match(around[1 + text]) and len(words) not in _METRES:
        return "byline" if is_byline(line) else "title"
    is_named = is_name and bool(_NAMES_A_WORK.search(words) or _NAMES_A_POEM.search(words))
    stands_as_heading = (
        (text is not None and (_PAUSE.search(following[text]) or is_named or is_under_title))
        or (is_name and _LIKELY_TITLE.fullmatch(words) and len(words) not in _METRES)
        or line.lstrip().startswith(("#", "○", "◎"))
        or (is_numbered(line) and (previous or following))
        or (may_start and names_a_work(line) and any(len(other) > _LONGEST_TITLE for other in around[1:]))
    )
    if not stands_as_heading:
        return "prose"
    return "byline" if is_byline(line) else "title" if stays_as_typed(line) else "heading"


def _is_signed(lines: Sequence[str]) -> bool:
    """Whether the lines between a heading and its text name an author or a source."""
    words = _words(lines[0]) if lines else ""
    is_name = len(lines) == 1 and 1 < len(words) < _LONGEST_NAME and not _SENTENCE_WORD.search(words)
    return is_name or bool(lines and (is_byline(lines[0]) or _LIKELY_BYLINE.fullmatch(words)))


def _is_verse(words: str, around: Sequence[str]) -> bool:
    """Whether it is as long as the line before or after it: for a line that is not of a usual metre, as two lines."""
    before, after, later = (len(other.rstrip(PAUSES)) == len(words) for other in [*around, "", ""][:3])
    if words.startswith(("卷", "第")) and _LIKELY_TITLE.fullmatch(words):
        return False
    return (before or after) if len(words) > _LONGEST_NAME else before or (after and later)


def _text_below(following: Sequence[str]) -> int | None:
    """The line at which prose or a stanza begins, if only a few that could be headings come first."""
    for number, line in enumerate(following[:_MOST_HEADINGS]):
        lengths = [len(_words(other)) for other in following[number : number + _STANZA]]
        if lengths == [lengths[0]] * _STANZA and lengths[0] in _METRES:
            return number
        if lengths[0] and not could_be_heading(line):
            return number if _PAUSE.search(line) or lengths[0] > _LONGEST else None
    return None
