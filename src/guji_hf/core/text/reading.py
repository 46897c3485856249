"""Turn typed text into what the models read: known characters, standard marks, and stand-ins for the rest."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from .apparatus import Aside, asides, composed_characters
from .characters import CLOSE_QUOTE, HAN, HAN_CHARACTER, MARKS, OPEN_QUOTE, PAUSES, PRIVATE_USE
from .forms import ordinary
from .vocabulary import Vocabulary

# Stand-ins for a protected span: one that is part of the sentence, such as a name, and one that only marks it.
WORD, NOTE = "\U000f0010", "\U000f0011"

_STANDARD_FORMS = str.maketrans("「『‘｢〝」』’｣〞﹐﹑､﹔﹕︰﹖﹗｡", "“" * 5 + "”" * 5 + "，、、；：：？！。")
_FULL_WIDTH = str.maketrans(",;:?!.．", "，；：？！。。")
_AFTER_CHINESE = f"(?<=[{HAN}{PRIVATE_USE}□》）”])"
_TYPED_PAUSE = re.compile(rf"{_AFTER_CHINESE}[ \"']*(?:[,;:?!]+|[.．](?![.．A-Za-z]))|[,;:?!](?= *[\"'“]?[{HAN}])")
_STRAIGHT_QUOTE = re.compile("[\"'＂＇]")
_URL = re.compile(rf"(?:https?://|www\.)(?:[!#-&(-~]|(?<=[/=#_])[{HAN}]+)+(?<![,;:?!.])")
_WORDLIKE = re.compile(rf"[^\W_①-⓿❶-➓㉑-㊿²³¹⁰-₉]|[{HAN}{PRIVATE_USE}□■○●〓\ufffd]")
_LATIN_SPACE = re.compile(r"(?<=[A-Za-z0-9])\s+(?=[A-Za-z0-9])")
# On the kinds of the characters: c Chinese, q quotation mark, x foreign, - ignored, # already protected.
_FOREIGN_RUN = re.compile("x(?:[-q]*x)*")


@dataclass(frozen=True)
class Reading:
    text: str
    offsets: Sequence[int]  # where each character of `text` starts in the typed text
    kept: Mapping[int, str]  # by offset: what to write for each stand-in and quotation mark
    lifted: Sequence[Aside] = ()  # the apparatus, which `text` lacks
    labels: Mapping[int, str] = field(default_factory=dict)  # by offset: each label in simplified script


class Reader:
    def __init__(self, vocabulary: Vocabulary, glossary: Mapping[str, str]) -> None:
        self._vocabulary = vocabulary
        self._plain = {token for token in vocabulary.tokens if len(token) == 1 and HAN_CHARACTER.match(token)}
        self._plain |= set(MARKS) - {OPEN_QUOTE, CLOSE_QUOTE}
        terms = ((_squeezed(self._standardise(ordinary(term)))[0], rendering) for term, rendering in glossary.items())
        self._glossary = {term: rendering for term, rendering in terms if term}
        self._term_lengths: dict[str, list[int]] = {}  # by first character, the longest first
        for first, length in sorted({(term[0], len(term)) for term in self._glossary}, reverse=True):
            self._term_lengths.setdefault(first, []).append(length)
        self._terms_with_apparatus = [term for term in self._glossary if asides(term)]

    def read(self, typed: str) -> Reading:
        """The sentence is read as if its apparatus were not there."""
        typed = ordinary(typed)
        if not (found := self._apparatus(typed)):
            return self._read(typed)[0]
        edges = [0, *(edge for aside in found for edge in (aside.start, aside.end)), len(typed)]
        origins = [offset for start, end in zip(edges[::2], edges[1::2], strict=True) for offset in range(start, end)]
        bare, as_typed = self._read("".join(typed[offset] for offset in origins))
        kept = {origins[offset]: text for offset, text in bare.kept.items()}
        # Brackets within a foreign phrase or an address are part of it.
        whole = sorted((origins[start], origins[end - 1] + 1) for start, end in as_typed)
        kept |= {start: typed[start:end] for start, end in whole}
        lifted = [
            aside
            for aside in found
            if not (begun := bisect_right(whole, (aside.start,))) or whole[begun - 1][1] <= aside.start
        ]
        normalise = self._vocabulary.normalise
        labels = {one.start: normalise(typed[one.start : one.end]) for one in lifted if one.kind == "label"}
        return Reading(bare.text, [origins[offset] for offset in bare.offsets], kept, lifted, labels)

    def _apparatus(self, typed: str) -> list[Aside]:
        """Less any that a term of the glossary takes in."""
        text = self._standardise(typed) if self._terms_with_apparatus else ""
        terms = (found for term in self._terms_with_apparatus for found in re.finditer(re.escape(term), text))
        taken = {offset for term in terms for offset in range(*term.span())}
        return [aside for aside in asides(typed) if taken.isdisjoint(range(aside.start, aside.end))]

    def _read(self, typed: str) -> tuple[Reading, list[tuple[int, int]]]:
        """With the stretches that are kept as typed."""
        standard = self._standardise(typed)
        if self._plain.issuperset(standard) and self._term_lengths.keys().isdisjoint(standard):
            return Reading(standard, range(len(standard)), {}), []

        marked = _direct_quotes(_TYPED_PAUSE.sub(lambda pause: pause[0].translate(_FULL_WIDTH), standard))
        kinds = [self._kind(character) for character in marked]
        kept = {offset: typed[offset] for offset, kind in enumerate(kinds) if kind == "q"}
        shown = [character * (kind in "cq") for character, kind in zip(marked, kinds, strict=True)]
        as_typed = []
        for start, end, stand_in, rendering in self._spans(typed, standard, kinds):
            if "#" not in kinds[start:end]:
                kinds[start:end] = "#" * (end - start)
                shown[start:end] = [stand_in] + [""] * (end - start - 1)
                kept[start] = rendering
                if rendering == typed[start:end]:
                    as_typed.append((start, end))
        offsets = [offset for offset, character in enumerate(shown) if character]
        return Reading("".join(shown), offsets, kept), as_typed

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
        yield from (as_typed(*span, WORD) for span in composed_characters(typed))
        if not self._term_lengths.keys().isdisjoint(standard):
            yield from self._terms(standard, kinds)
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
