"""Translate one book into one file."""

import logging
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import tee
from pathlib import Path
from typing import IO

from ..core.errors import GujiError
from ..core.journal import Journal
from ..core.overwriting import digest_of
from ..core.text.units import Title
from ..documents.book import Book
from ..documents.formats import BINARY
from ..documents.layout.choices import Layout
from ..documents.passage import Passage, to_translate
from ..documents.writing import SPREADSHEETS, check_layout, write_book
from ..translator import Translator, scope_of
from .output import check_output, is_ordinary, writing
from .receipts import TRANSLATE, keep_receipts, receipts_of

log = logging.getLogger(__name__)
_MOST_WARNINGS = 10
_BYTE_ORDER_MARK = "\ufeff".encode()  # without it a spreadsheet misreads UTF-8


@dataclass
class Summary:
    characters: int = 0
    sentences: int = 0
    flagged: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)  # where the first flagged sentences are

    def __add__(self, other: "Summary") -> "Summary":
        counts = self.characters + other.characters, self.sentences + other.sentences, self.flagged + other.flagged
        return Summary(*counts, dict(Counter(self.skipped) + Counter(other.skipped)))

    def __str__(self) -> str:
        skipped = ", ".join(f"{count} {thing}{'s' * (count > 1)}" for thing, count in sorted(self.skipped.items()))
        counts = f"{self.characters:,} characters, {self.sentences:,} sentences, {self.flagged:,} flagged"
        return counts + (f"; skipped: {skipped}" if skipped else "")


@dataclass(frozen=True)
class Job:
    translator: Translator
    context: bool = True
    by_line: bool = False
    bilingual: bool = False
    handout: bool = False  # the job asks the translator for the notes and pinyin that it needs
    blank: bool = False  # a handout with lines to write on in place of the translation

    def run(
        self, book: Book, kind: str, output: Path | None, report: Callable[[float], None], remember: bool = False
    ) -> Summary:
        """Write `book` in the format `kind`. `report` hears how many characters are done.

        The progress file goes at the end, unless `remember`: then it stays to say that the output is finished.
        """
        check_layout(kind, Layout(book.title, self.translator.language, self.by_line, **self._choices))
        check_output(output, TRANSLATE)
        if kind in BINARY and not output and sys.stdout.isatty():
            raise GujiError(f"A terminal cannot show {kind}. Name a file with --output.")
        if not output or not is_ordinary(output):
            return self._write(book, kind, output, Journal(), report)
        from .progress import SavedJournal, journal_path

        if output.exists():  # an earlier progress file may be all that shows it to be ours
            keep_receipts(output, *receipts_of(output))
        with closing(SavedJournal(journal_path(output), self._identity(book, kind))) as journal:
            summary, digest = journal.recall("finished", tuple[Summary, str]) or (None, None)
            if summary is None or not output.exists() or digest != digest_of(output):
                summary = self._write(book, kind, output, journal, report)
                journal.keep("finished", (summary, digest_of(output)), instead_of="%")
        if not remember:
            journal_path(output).unlink()
        return summary

    def passages(self, book: Book, journal: Journal | None = None) -> Iterator[Passage]:
        paragraphs, sources = tee(book.paragraphs())
        is_handout = self.handout or self.blank
        translator = self.translator.with_options(notes=True, pinyin=True) if is_handout else self.translator
        results = translator.pipeline.translate(map(to_translate, sources), scope_of(self.context), journal)
        return (Passage(paragraph, result.sentences) for result, paragraph in zip(results, paragraphs, strict=True))

    def write(self, book: Book, kind: str, stream: IO[bytes], journal: Journal | None = None) -> Summary:
        summary = Summary(book.characters, skipped=dict(book.skipped))
        title = self.translator.translate(Title(book.title or "译文")).text
        passages = _counted(self.passages(book, journal), summary)
        write_book(stream, passages, kind, title, self.translator.language, self.by_line, **self._choices)
        return summary

    @property
    def _choices(self) -> dict[str, bool]:
        options = self.translator.options
        asked = {"bilingual": self.bilingual, "notes": options.notes, "pinyin": options.pinyin}
        return asked | {"handout": self.handout or self.blank, "blank": self.blank}

    def _write(
        self, book: Book, kind: str, output: Path | None, journal: Journal, report: Callable[[float], None]
    ) -> Summary:
        journal.reach = report
        with writing(output, TRANSLATE) as stream:
            stream.write(_BYTE_ORDER_MARK if kind in SPREADSHEETS and output and book.characters else b"")
            summary = self.write(book, kind, stream, journal)
        for warning in summary.warnings:
            log.warning("guji: check %s", warning)
        if summary.flagged > len(summary.warnings):
            log.warning("guji: %d sentences need checking. --format html or jsonl marks them all.", summary.flagged)
        return summary

    def _identity(self, book: Book, kind: str) -> str:
        """Everything that bears on the output, the package's own code included."""
        settings = [self.translator.fingerprint(), self.context, self.by_line, self._choices, kind, book.title]
        digest = sha256(repr(settings).encode())
        for module in sorted(Path(__file__).parents[1].glob("core/**/*.py")):
            digest.update(module.read_bytes())
        for paragraph in book.paragraphs():
            digest.update(repr(paragraph).encode())
        return digest.hexdigest()


def _counted(passages: Iterator[Passage], summary: Summary) -> Iterator[Passage]:
    """Count the sentences as they pass, and note the first few that are flagged."""
    for number, passage in enumerate(passages, 1):
        summary.sentences += sum(bool(sentence.source.strip()) for sentence in passage.sentences)
        for sentence in (sentence for sentence in passage.sentences if sentence.flags):
            summary.flagged += 1
            if summary.flagged <= _MOST_WARNINGS:
                place = f"line {passage.paragraph.line}" if passage.paragraph.line else f"paragraph {number}"
                summary.warnings.append(f"{place} ({', '.join(sentence.flags)}): {sentence.source.strip()[:30]!r}")
        yield passage
