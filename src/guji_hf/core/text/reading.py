"""Turn typed text into what the models read: known characters, standard marks, and stand-ins for the rest."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from .characters import CLOSE_QUOTE, HAN, HAN_CHARACTER, MARKS, NUMERALS, OPEN_QUOTE, PAUSES, PRIVATE_USE
from .vocabulary import Vocabulary

# Stand-ins for a protected span: one that is part of the sentence, such as a name, and one that only marks it.
WORD, NOTE = "\U000f0010", "\U000f0011"

_STANDARD_FORMS = str.maketrans(
    "「『‘﹁﹃｢〝」』’﹂﹄｣〞﹐﹑､﹔﹕︰﹖﹗｡︒︐︑", "“" * 7 + "”" * 7 + "，、、；：：？！。。，、"
)
# Text copied from a PDF often has the radical ⼦ for the character 子.
_STANDARD_FORMS |= {code: ord(unicodedata.normalize("NFKC", chr(code))) for code in range(0x2F00, 0x2FD6)}
_FULL_WIDTH = str.maketrans(",;:?!.．", "，；：？！。。")
_AFTER_CHINESE = f"(?<=[{HAN}{PRIVATE_USE}□》）”])"
_TYPED_PAUSE = re.compile(rf"{_AFTER_CHINESE}[ \"']*(?:[,;:?!]+|[.．](?![.．A-Za-z]))|[,;:?!](?= *[\"'“]?[{HAN}])")
_STRAIGHT_QUOTE = re.compile("[\"'＂＇]")
_URL = re.compile(rf"(?:https?://|www\.)(?:[!#-&(-~]|(?<=[/=#_])[{HAN}]+)+(?<![,;:?!.])")
_NOTE_MARK = re.compile(
    rf"[\[〔【（(［][注註]?(?:[{NUMERALS}○]{{1,4}}|\d{{1,4}}|[注註])[\]〕】）)］]"
    r"|^\s*\d+(?:[.．]\d+)*(?:[.．、)）](?!\d)|(?=\s)(?!\s*[年月日岁人]))"
)
_WORDLIKE = re.compile(rf"[^\W_①-⓿❶-➓㉑-㊿²³¹⁰-₉]|[{HAN}{PRIVATE_USE}□■○●〓\ufffd]")
_LATIN_SPACE = re.compile(r"(?<=[A-Za-z0-9])\s+(?=[A-Za-z0-9])")
# On the kinds of the characters: c Chinese, q quotation mark, x foreign, - ignored, # already protected.
_FOREIGN_RUN = re.compile("x(?:[-q]*x)*")


@dataclass(frozen=True)
class Reading:
    text: str
    offsets: Sequence[int]  # where each character of `text` starts in the typed text
    kept: Mapping[int, str]  # by offset: what to write for each stand-in and quotation mark


class Reader:
    def __init__(self, vocabulary: Vocabulary, glossary: Mapping[str, str]) -> None:
        self._vocabulary = vocabulary
        self._plain = {token for token in vocabulary.tokens if len(token) == 1 and HAN_CHARACTER.match(token)}
        self._plain |= set(MARKS) - {OPEN_QUOTE, CLOSE_QUOTE}
        terms = ((_squeezed(self._standardise(term))[0], rendering) for term, rendering in glossary.items())
        self._glossary = {term: rendering for term, rendering in terms if term}
        self._term_lengths: dict[str, list[int]] = {}  # by first character, the longest first
        for first, length in sorted({(term[0], len(term)) for term in self._glossary}, reverse=True):
            self._term_lengths.setdefault(first, []).append(length)

    def read(self, typed: str) -> Reading:
        standard = self._standardise(typed)
        if self._plain.issuperset(standard) and self._term_lengths.keys().isdisjoint(standard):
            return Reading(standard, range(len(standard)), {})

        marked = _direct_quotes(_TYPED_PAUSE.sub(lambda pause: pause[0].translate(_FULL_WIDTH), standard))
        kinds = [self._kind(character) for character in marked]
        kept = {offset: typed[offset] for offset, kind in enumerate(kinds) if kind == "q"}
        shown = [character * (kind in "cq") for character, kind in zip(marked, kinds, strict=True)]
        for start, end, stand_in, rendering in self._spans(typed, standard, kinds):
            if "#" not in kinds[start:end]:
                kinds[start:end] = "#" * (end - start)
                shown[start:end] = [stand_in] + [""] * (end - start - 1)
                kept[start] = rendering
        return Reading("".join(shown), [offset for offset, character in enumerate(shown) if character], kept)

    def _standardise(self, typed: str) -> str:
        return self._vocabulary.normalise(typed.translate(_STANDARD_FORMS))

    def _kind(self, character: str) -> str:
        if character in self._plain:
            return "c"
        if character in (OPEN_QUOTE, CLOSE_QUOTE):
            return "q"
        return "-" if _is_ignored(character) else "x"

    def _spans(self, typed: str, standard: str, kinds: Sequence[str]) -> Iterator[tuple[int, int, str, str]]:
        """Yield (start, end, stand-in, what to write), the strongest claims first. The caller updates `kinds`."""

        def as_typed(start: int, end: int, stand_in: str) -> tuple[int, int, str, str]:
            # Spaces beside foreign text belong to it, and so does a variation selector after it.
            while end < len(typed) and kinds[end] == "-":
                end += 1
            while start and kinds[start - 1] == "-" and typed[start - 1].isspace():
                start -= 1
            return start, end, stand_in, typed[start:end]

        yield from (as_typed(*url.span(), WORD) for url in _URL.finditer(standard))
        if not self._term_lengths.keys().isdisjoint(standard):
            yield from self._terms(standard, kinds)
        yield from (as_typed(*note.span(), NOTE) for note in _NOTE_MARK.finditer(standard))
        for run in _FOREIGN_RUN.finditer("".join(kinds)):
            yield as_typed(*run.span(), WORD if _WORDLIKE.search(typed, *run.span()) else NOTE)

    def _terms(self, standard: str, kinds: Sequence[str]) -> Iterator[tuple[int, int, str, str]]:
        """A term is found across whatever the model would not see, such as the space in 单 于."""
        text, offsets = _squeezed(standard)
        for place, start in enumerate(offsets):
            for length in self._term_lengths.get(text[place], ()):
                if kinds[start] != "#" and (term := text[place : place + length]) in self._glossary:
                    yield start, offsets[place + len(term) - 1] + 1, WORD, self._glossary[term]


def _is_ignored(character: str) -> bool:
    """Spaces, zero-width characters and variation selectors: they change how text looks, not what it says."""
    return (
        character.isspace()
        or unicodedata.category(character) == "Cf"
        or "VARIATION SELECTOR" in unicodedata.name(character, "")
    )


def _squeezed(text: str) -> tuple[str, list[int]]:
    """The text without what is ignored, and where each character stood. A space between Latin words stays."""
    spaces = {space.start() for space in _LATIN_SPACE.finditer(text)}
    offsets = [offset for offset, character in enumerate(text) if offset in spaces or not _is_ignored(character)]
    return "".join(" " if offset in spaces else text[offset] for offset in offsets), offsets


def _direct_quotes(text: str) -> str:
    """Decide for each straight quotation mark whether it opens or closes."""
    inside: dict[str, bool] = {}

    def direct(mark: re.Match[str]) -> str:
        before, after = text[max(0, mark.start() - 2) : mark.start()].strip(), text[mark.end() : mark.end() + 1]
        inside[mark[0]] = before.endswith("：") or not (inside.get(mark[0]) or after.strip() in PAUSES)
        return OPEN_QUOTE if inside[mark[0]] else CLOSE_QUOTE

    return _STRAIGHT_QUOTE.sub(direct, text)
