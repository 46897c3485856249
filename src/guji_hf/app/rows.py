"""A book as the page's rows, and the rows as a book again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

from ..core.errors import GujiError
from ..core.journal import Journal
from ..core.results import Sentence
from ..core.stages.routing import GENRES, likelier
from ..documents.book import Book
from ..documents.html import Rows, as_fragment
from ..documents.passage import Passage, to_translate
from ..jobs.book import Job
from ..study.annotation import annotate
from ..translator import Translator
from .messages import skipped_things


def rows_of(translator: Translator, book: Book) -> Iterator[dict[str, Any]]:
    """Each sentence as it is done, with its markup, and with the progress and the genre so far.

    A sentence keeps the anthology's notes, so that it can be explained when the page sends it back.
    """
    paragraphs, rows = list(book.paragraphs()), Rows()
    pipeline = replace(translator.pipeline, annotate=lambda _, sentence: sentence)
    done, weight, historical, begun = 0, 0, 0.0, -1
    for number, sentence in pipeline.sentences(map(to_translate, paragraphs), "document", eager=True):
        size, share = len(sentence.source.strip()), sentence.genre_probability
        done, weight = done + len(sentence.source), weight + size
        historical += size * (share if sentence.genre == GENRES[0] else 1 - share)
        paragraph = paragraphs[number]
        later = tuple(anchor for anchor in paragraph.anchors if anchor[0] > sentence.start or not sentence.start)
        paragraph = replace(paragraph, marker=paragraph.marker * (begun != number), anchors=later)
        passage = Passage(paragraph, [sentence] if sentence.source else [])
        begun = number if size else begun
        yield {
            "paragraph": number,
            "sentence": asdict(sentence),
            "html": as_fragment(passage, number, translator.language, rows),
            "marks": passage.pairs[0].marks if passage.pairs else {},
            "done": done / max(1, book.characters),
            "genre": likelier(historical / weight) if weight else None,
        }
    yield {"finished": True, "skipped": skipped_things(book.skipped)}


@dataclass(frozen=True)
class FinishedJob(Job):
    """It writes the sentences that are on the page, and translates none."""

    sentences: Sequence[tuple[int, Sentence]] = ()  # with the numbers of their paragraphs

    def passages(self, book: Book, journal: Journal | None = None) -> Iterator[Passage]:
        by_paragraph = defaultdict[int, list[Sentence]](list)
        for number, sentence in self.sentences:
            by_paragraph[number] += [sentence] if sentence.source else []
        options, journal = self.translator.options, journal or Journal()
        options = replace(options, notes=True, pinyin=True) if self.handout or self.blank else options
        for number, paragraph in enumerate(book.paragraphs()):
            own, text = by_paragraph[number], to_translate(paragraph)
            if "".join(one.source for one in own) != text or any(
                one.source != text[one.start : one.end] for one in own
            ):
                raise GujiError("The translation on the page is not that of the whole text. Translate it again.")
            works = (partial(annotate, self.translator.pipeline, sentence, options) for sentence in own)
            yield Passage(paragraph, [journal.step(str(number), Sentence, work) for work in works])
