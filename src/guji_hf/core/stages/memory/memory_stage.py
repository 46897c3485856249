"""The stage that serves stored translations: it is asked once for the user's memory, and once for the anthology."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise

from ...options import Options
from ...results import Note
from ...text.characters import han_only
from ...text.script import to_traditional
from ...text.units import spaced_like
from ..stage import Answer, Request
from .candidates import Match, candidates
from .entries import Collection
from .letters import Letters, Stretch
from .parallel import Parallel
from .selection import selected
from .served_marks import marks_of, with_marks, without_apparatus
from .served_notes import notes_in
from .served_terms import Terms


class MemoryStage:
    """`normalise` writes a text in standard simplified characters, and keeps its length."""

    def __init__(self, collection: Collection, options: Options, normalise: Callable[[str], str]) -> None:
        self.collection, self._options, self._normalise = collection, options, normalise
        self._is_own = collection.origin == "memory"

    def answer(self, request: Request) -> Iterator[Answer]:
        for stretches in self._passages(request):
            letters = Letters(stretches, self.collection.folding, foreign=self._is_own)
            taken = bytearray(len(letters.text))
            for match in selected(candidates(letters, self.collection), letters, self.collection):
                if not any(taken[match.start : match.end]) and (answers := list(self._serve(match, letters))):
                    taken[match.start : match.end] = b"\1" * match.length
                    yield from answers

    def _passages(self, request: Request) -> list[list[Stretch]]:
        """The runs of text within which sentences may vouch for each other."""
        own = [
            Stretch(unit.text_number, unit.start, unit.typed, unit.forms, piece.answer is None)
            for piece in request.pieces
            if not (unit := piece.unit).is_title or self._is_own
        ]
        if request.scope == "sentence":
            return [[stretch] for stretch in own]
        behind, ahead = (
            [Stretch(block.text_number, block.start, block.typed) for block in blocks]
            for blocks in (request.behind, request.ahead)
        )
        passages = groupby([*behind, *own, *ahead], key=lambda one: one.text_number * (request.scope == "text"))
        return [list(passage) for _, passage in passages]

    def _serve(self, match: Match, letters: Letters) -> Iterator[Answer]:
        """An answer for each line that the match lies on; or none, if it cannot be served as the options ask."""
        typed = "".join(
            letters.bare[letters.stretch_of(at)][letters.offsets[at]] for at in range(match.start, match.end)
        )
        text = self._in_script(match.entry.text, typed)
        parallel = Parallel(match, letters, text)
        if not parallel.is_clear:
            return
        low, high = parallel.sure[match.start], parallel.sure[match.end]
        cells = list(text[low:high])
        # A user's own wording stands, even where it has no place for a term.
        if not self._terms.apply(letters.text[match.start : match.end], cells) and not self._is_own:
            return
        ends_text = match.end == len(letters.text) and not self._is_own
        if cells[-1] in ("，；：" if match.last < len(match.form) else "，；" if ends_text else ()):
            cells[-1] = "。"
        cells = [""] * low + cells
        lines = [match.start, *_line_starts(match, letters), match.end]
        for number, (start, end) in enumerate(pairwise(lines), 2):
            cut = high if end == match.end else parallel.position(end, low, high - len(lines) + number + 1)
            if letters.stretches[letters.stretch_of(start)].is_open:
                yield self._answer(match, letters, range(start, end), parallel, cells, range(low, cut))
            low = cut

    def _answer(
        self, match: Match, letters: Letters, span: range, parallel: Parallel, cells: Sequence[str], own: range
    ) -> Answer:
        """For the letters in `span`, whose translation is in the `own` cells."""
        numbers = range(letters.stretch_of(span.start), letters.stretch_of(span.stop - 1) + 1)
        first, last = letters.stretches[numbers[0]], letters.stretches[numbers[-1]]
        start = first.start + letters.offset(span.start, numbers[0])
        end = last.start + letters.offset(span.stop, numbers[-1])
        typed = "".join(letters.stretches[number].typed for number in numbers)[start - first.start : end - first.start]

        def position(place: int) -> int:
            return parallel.position(place, own.start, own.stop) - own.start

        def offset(letter: int) -> int:
            return letters.stretches[letters.stretch_of(letter)].start + letters.offsets[letter] - start

        part = list(cells[own.start : own.stop])
        if letters.folding(typed.strip()) == letters.folding(match.entry.source):
            text = "".join(part)
        else:
            marks = [
                mark for number in numbers for mark in marks_of(letters, number, span.start, span.stop, self._kept)
            ]
            text = with_marks(without_apparatus(part, match.entry.source), marks, span, position)
        notes = tuple(
            Note(*(at := (offset(word[0]), offset(word[-1]) + 1)), typed[slice(*at)], pinyin, self._in_script(gloss))
            for word, pinyin, gloss in notes_in(match, letters)
            if word[0] in span and word[-1] in span
        )
        origin, work = self.collection.origin, self._in_script(match.entry.work)
        return Answer(first.text_number, start, end, spaced_like(typed, text), origin, work=work, notes=notes)

    def _in_script(self, text: str, source: str = "") -> str:
        """A stored text that is already in the right script is not touched."""
        is_traditional = self._is_own and _encodable(text, "big5") > _encodable(text, "gb2312")
        if is_traditional == self._options.traditional:
            return text
        return self._normalise(text) if is_traditional else to_traditional(text, self._normalise(source), source)

    def _kept(self, typed: str) -> str:
        standard = self._normalise(typed)
        return to_traditional(standard, standard, typed) if self._options.traditional else standard

    @cached_property
    def _terms(self) -> Terms:
        return Terms(self._options.glossary, self.collection.folding)


def _line_starts(match: Match, letters: Letters) -> Iterator[int]:
    """The places within a match that one answer cannot run across."""
    numbers = range(letters.stretch_of(match.start), letters.stretch_of(match.end - 1) + 1)
    for number, following in pairwise(one for one in numbers if letters.firsts[one] < letters.firsts[one + 1]):
        one, other = letters.stretches[number], letters.stretches[following]
        goes_on = (one.text_number, one.start + len(one.typed)) == (other.text_number, other.start)
        if not goes_on or one.is_open != other.is_open or one.typed[-1].isspace() or other.typed[0].isspace():
            yield letters.firsts[following]


def _encodable(text: str, encoding: str) -> int:
    return len(han_only(text).encode(encoding, "ignore"))
