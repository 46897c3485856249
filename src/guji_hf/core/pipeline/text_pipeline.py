"""The one way from text to translation, which every interface takes.

text -> blocks -> portions -> sentences -> genre -> each stage in turn, the network last -> results -> notes
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, groupby, repeat

from ..decode.network_stage import NetworkStage
from ..journal import Journal
from ..results import Sentence, Translation
from ..stages.context import Context, Scope
from ..stages.routing import chance, likelier
from ..stages.stage import Piece, Request, Stage
from ..text.units import Unit, blocks_of
from .commentary import Commentary
from .genres import GenreDetector
from .pieces import runs, sentences_of, with_answers
from .portions import Portion, portions
from .splitter import Splitter

_Done = tuple[list[tuple[int, Sentence]], Context]
_FIRST_RUNS = (1, 30, 60, 120, 240, 480)  # characters that the network takes at once for someone who is waiting


def _without_notes(pipeline: "TextPipeline", sentence: Sentence) -> Sentence:
    return replace(sentence, notes=()) if sentence.notes else sentence


@dataclass(frozen=True)
class TextPipeline:
    splitter: Splitter
    genres: GenreDetector
    stages: Sequence[Stage]  # asked in order, before the network
    network: NetworkStage
    commentary: Commentary
    # Notes and pinyin need the dictionary, which only the package has.
    annotate: Callable[["TextPipeline", Sentence], Sentence] = _without_notes

    def translate(self, texts: Iterable[str], scope: Scope, journal: Journal | None = None) -> Iterator[Translation]:
        """Yield a translation of each text."""
        for _, group in groupby(self.sentences(texts, scope, journal), key=lambda found: found[0]):
            yield Translation(tuple(sentence for _, sentence in group if sentence.source))

    def sentences(
        self, texts: Iterable[str], scope: Scope, journal: Journal | None = None, eager: bool = False
    ) -> Iterator[tuple[int, Sentence]]:
        """Yield each sentence with the number of its text. An empty text has one empty sentence."""
        journal, context, done = journal or Journal(), Context(), 0
        sizes = chain(_FIRST_RUNS, repeat(math.inf))
        for number, portion in enumerate(portions(blocks_of(texts), eager)):
            prepare = partial(self._after_stages, portion, scope, context, journal, str(number), done)
            sentences: Iterable[tuple[int, Sentence]]
            if eager:
                sentences = self._in_runs(prepare(), sizes)
            else:
                sentences, context = journal.step(str(number), _Done, partial(self._at_once, prepare))
            done += portion.characters
            journal.reach(done)
            yield from ((text_number, self.annotate(self, sentence)) for text_number, sentence in sentences)

    def _at_once(self, prepare: Callable[[], Request]) -> _Done:
        request = prepare()
        return self._finished(request), request.context

    def _in_runs(self, request: Request, sizes: Iterator[float]) -> Iterator[tuple[int, Sentence]]:
        for number, run in enumerate(runs(request.pieces, sizes)):
            yield from self._finished(replace(request, pieces=run, key=f"{request.key} run {number}"))

    def _finished(self, request: Request) -> list[tuple[int, Sentence]]:
        pieces = with_answers(request.pieces, self.network.answer(request), self.splitter.split)
        alone = partial(replace(self, annotate=_without_notes).translate, scope="sentence")
        return self.commentary.translated(list(sentences_of(pieces)), alone)

    def _after_stages(
        self, portion: Portion, scope: Scope, context: Context, journal: Journal, key: str, done: int
    ) -> Request:
        def report(share: float) -> None:
            journal.reach(done + share * portion.characters)

        units = journal.step(f"{key} read", list[Unit], partial(self.splitter.split, portion.blocks))
        log_odds = self.genres.log_odds(units, portion.ahead, scope, context)
        pieces = [Piece(unit, *likelier(chance(odds))) for unit, odds in zip(units, log_odds, strict=True)]
        request = Request(pieces, portion.behind, portion.ahead, scope, context, journal, key, report)
        for stage in self.stages:
            pieces = list(with_answers(pieces, stage.answer(request), self.splitter.split))
            request = replace(request, pieces=pieces)
        return request
