"""The one way from text to translation, which every interface takes.

text -> blocks -> read (normalise, protect) -> punctuate -> sentences -> genre, surnames -> decode, check -> restore
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from statistics import fmean

from .characters import HAN_CHARACTER
from .context import Context, Scope
from .decoding import Decoding, Rendering
from .name_memory import NameWeights
from .punctuation import PauseModel, punctuate, write_marks
from .reading import Reader
from .results import Classification, Sentence, Translation
from .rounds import Journal, Round, chunks, rounds
from .routing import GenreModel, chance, evidence, likelier
from .units import Block, Unit, blocks_of, units_of

_CHUNKS_AT_ONCE = 3  # the engine works on some while another is being checked
_Done = tuple[list[tuple[int, Sentence]], Context]


@dataclass(frozen=True)
class TranslationPath:
    reader: Reader
    pause_model: PauseModel
    name_weights: NameWeights
    genre_model: GenreModel
    decodings: Mapping[str, Decoding]  # by genre
    longest_source: int
    genre: str  # a key of `decodings`, or "auto"
    traditional: bool

    def translate(self, texts: Iterable[str], scope: Scope, journal: Journal | None = None) -> Iterator[Translation]:
        """Yield a translation of each text."""
        for _, group in groupby(self.sentences(texts, scope, journal), key=lambda found: found[0]):
            yield Translation(tuple(sentence for _, sentence in group if sentence.source))

    def sentences(
        self, texts: Iterable[str], scope: Scope, journal: Journal | None = None, eager: bool = False
    ) -> Iterator[tuple[int, Sentence]]:
        """Yield each sentence with the number of its text. An empty text has one empty sentence."""
        journal, context, done = journal or Journal(), Context(), 0
        for number, this in enumerate(rounds(blocks_of(texts), eager)):
            work = partial(self._round, this, scope, context, journal, str(number), done)
            sentences, context = journal.step(str(number), _Done, work)
            done += sum(len(block.typed) for block in this.blocks)
            journal.reach(done)
            yield from sentences

    def classify(self, texts: Iterable[str], scope: Scope) -> Iterator[Classification | None]:
        """Yield the genre of each text, or None if it has no Chinese."""

        def scored() -> Iterator[tuple[Unit, float]]:
            context = Context()
            for this in rounds(blocks_of(texts)):
                units = self.units(this.blocks)
                yield from zip(units, self._log_odds(units, this.ahead, scope, context), strict=True)

        for _, group in groupby(scored(), key=lambda found: found[0].text_number):
            found = [(len(unit.read), odds) for unit, odds in group if HAN_CHARACTER.search(unit.read)]
            if not found:
                yield None
            elif scope == "sentence":  # there was no vote, so the evidence has yet to be added up
                yield Classification(*likelier(chance(sum(odds for _, odds in found))))
            else:
                lengths, log_odds = zip(*found, strict=True)
                yield Classification(*likelier(fmean(map(chance, log_odds), lengths)))

    def punctuate(self, text: str) -> str:
        written: list[str] = []
        for batch, _ in rounds(blocks_of([text])):
            readings = [self.reader.read(block.typed) for block in batch]
            marked = punctuate(readings, self.pause_model, close_headings=True)
            written += map(write_marks, [block.typed for block in batch], readings, marked)
        return "".join(written)

    def units(self, blocks: Sequence[Block]) -> list[Unit]:
        readings = [self.reader.read(block.typed) for block in blocks]
        prose = [reading for block, reading in zip(blocks, readings, strict=True) if not block.is_title]
        marked = iter(punctuate(prose, self.pause_model))
        return [
            unit
            for block, reading in zip(blocks, readings, strict=True)
            for unit in units_of(block, reading if block.is_title else next(marked), self.longest_source)
        ]

    def _log_odds(self, units: list[Unit], ahead: list[Block], scope: Scope, context: Context) -> list[float]:
        voters = units if scope == "sentence" else units + self.units(ahead)
        return context.voted(voters, evidence(self.genre_model, [unit.read for unit in voters]), len(units), scope)

    def _round(self, this: Round, scope: Scope, context: Context, journal: Journal, key: str, done: int) -> _Done:
        units = journal.step(f"{key} read", list[Unit], partial(self.units, this.blocks))
        detected = [likelier(chance(odds)) for odds in self._log_odds(units, this.ahead, scope, context)]
        routes = [genre if self.genre == "auto" else self.genre for genre, _ in detected]
        prompts = context.with_surnames(units, scope, self.name_weights)
        wanted = [
            (route, prompt) for unit, route, prompt in zip(units, routes, prompts, strict=True) if not unit.is_title
        ]
        size = sum(len(block.typed) for block in this.blocks)
        renderings = self._render(wanted, journal, key, lambda share: journal.reach(done + share * size))

        sentences = []
        for unit, route, prompt, (genre, probability) in zip(units, routes, prompts, detected, strict=True):
            found = Rendering(unit.read, 1.0) if unit.is_title else renderings[route, prompt]
            text, end = unit.restore(found.text, self.traditional), unit.start + len(unit.typed)
            marks = round(found.confidence, 3), tuple(sorted(found.flags))
            sentences.append(
                (unit.text_number, Sentence(unit.typed, text, unit.start, end, *marks, genre, probability))
            )
        return sentences, context

    def _render(
        self, wanted: Sequence[tuple[str, str]], journal: Journal, key: str, report: Callable[[float], None]
    ) -> dict[tuple[str, str], Rendering]:
        jobs = [
            (route, chunk)
            for route in self.decodings
            for chunk in chunks([prompt for own, prompt in wanted if own == route])
        ]

        def render(number: int) -> dict[str, Rendering]:
            route, chunk = jobs[number]
            return journal.step(f"{key} {number}", dict[str, Rendering], partial(self.decodings[route].render, chunk))

        renderings: dict[tuple[str, str], Rendering] = {}
        pool = ThreadPoolExecutor(_CHUNKS_AT_ONCE)
        try:
            for number, found in enumerate((pool.map if len(jobs) > 1 else map)(render, range(len(jobs)))):
                renderings |= {(jobs[number][0], prompt): rendering for prompt, rendering in found.items()}
                report((number + 1) / len(jobs))
        finally:
            pool.shutdown(cancel_futures=True)
        return renderings
