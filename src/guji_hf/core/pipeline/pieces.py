"""Lay the stages' answers over the sentences, and turn the answered pieces into results."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from ..results import Sentence
from ..stages.stage import Answer, Piece
from ..text.units import Block, Unit


def with_answers(
    pieces: Iterable[Piece], answers: Iterable[Answer], split: Callable[[Sequence[Block]], list[Unit]]
) -> Iterator[Piece]:
    """Give each piece the answer that covers it. One that an answer cuts is first read again in parts, by `split`."""
    ordered = sorted(answers, key=lambda answer: (answer.text_number, answer.start))
    starts = [(answer.text_number, answer.start) for answer in ordered]
    edges = sorted({*starts, *((answer.text_number, answer.end) for answer in ordered)})
    for piece in pieces:
        if piece.answer:
            yield piece
            continue
        number, start, end = piece.unit.text_number, piece.unit.start, piece.unit.end
        cuts = [place for _, place in edges[bisect_right(edges, (number, start)) : bisect_left(edges, (number, end))]]
        for unit in split(_parts(piece.unit, cuts)) if cuts else [piece.unit]:
            begun = bisect_right(starts, (number, unit.start))
            last = ordered[begun - 1] if begun else None
            covered = last and last.text_number == number and unit.end <= last.end
            yield replace(piece, unit=unit, answer=last if covered else None)


def sentences_of(pieces: Iterable[Piece]) -> Iterator[tuple[int, Sentence]]:
    """Yield a sentence for each answer, with the number of its text. Its genre is that of its longest piece."""
    for answer, group in groupby(pieces, key=lambda piece: piece.answer):
        own = list(group)
        source = "".join(piece.unit.typed for piece in own)
        if answer is None or len(source) != answer.end - answer.start:
            raise ValueError(f"The stages' answers leave out or overlap {source!r}")
        longest = max(own, key=lambda piece: len(piece.unit.typed))
        marks = round(answer.confidence, 3), tuple(sorted(answer.flags))
        genre = longest.genre, longest.genre_probability
        origin = answer.origin, answer.work, answer.notes
        yield answer.text_number, Sentence(source, answer.text, answer.start, answer.end, *marks, *genre, *origin)


def runs(pieces: Iterable[Piece], sizes: Iterator[float]) -> Iterator[list[Piece]]:
    """Each run ends once it has the next of `sizes` in unanswered characters, so none ends inside an answer."""
    run: list[Piece] = []
    room = 0.0
    for piece in pieces:
        run.append(piece)
        if piece.answer is None:
            room = (room or next(sizes)) - len(piece.unit.typed)
            if room <= 0:
                yield run
                run, room = [], 0.0
    if run:
        yield run


def _parts(unit: Unit, cuts: Sequence[int]) -> list[Block]:
    return [
        Block(unit.text_number, start, unit.typed[start - unit.start : end - unit.start], unit.is_title)
        for start, end in pairwise([unit.start, *cuts, unit.end])
    ]
