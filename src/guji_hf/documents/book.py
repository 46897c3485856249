"""What every reader makes of a file: paragraphs, in reading order."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from ..core.errors import GujiError

LONGEST_PARAGRAPH = 1_000_000  # characters
MARKUP_PER_CHARACTER = 20  # tags, or characters of source, that count as one towards a limit on a book's characters
_LONGEST_REF = 64  # characters
# A byline names an author or an edition. Verbatim text, such as code, is not for the translator at all.
Kind = Literal["prose", "heading", "byline", "note", "row", "verbatim"]


@dataclass(frozen=True)
class Paragraph:
    text: str  # with its line end; a row has tabs between its cells
    kind: Kind = "prose"
    level: int = 0  # the depth of a heading, or the number of a note
    marker: str = ""  # the number or bullet of a list item, or the mark of a note
    line: int = 0  # in the file, if it has lines
    gaps: tuple[tuple[int, str], ...] = ()  # the line ends that were taken out, by offset into `text`
    anchors: tuple[tuple[int, int], ...] = ()  # the offset and number of each note that was lifted out
    record: tuple[str, str] | None = None  # what stands before and after its translation in a table
    # Where it stands in its edition: each page or line by offset into `text`, from the one in force at offset 0.
    refs: tuple[tuple[int, str], ...] = ()
    # What only Markdown output restores: inline HTML by offset into `text`, and the label of each footnote by number.
    tags: tuple[tuple[int, str], ...] = ()
    labels: tuple[tuple[int, str], ...] = ()


class Skipped(str):
    """A thing that a reader passed over, such as "image"."""


class BookTitle(str):
    """The title in a file's metadata."""


BookItem = Paragraph | Skipped | BookTitle


@dataclass
class Book:
    """It is read once to be measured and checked, and again as it is translated, so it is never held whole."""

    name: str
    format: str  # the output format that suits it best
    read: Callable[[], Iterable[BookItem]]
    title: str = ""
    check: Callable[[int], None] | None = None  # may refuse the book by its characters so far
    delimiter: str = ""  # of a CSV or TSV table
    characters: int = 0
    skipped: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        for found in self.read():
            if isinstance(found, Skipped):
                self.skipped[found] += 1
            elif isinstance(found, BookTitle):
                self.title = found.strip() or self.title
            elif len(found.text) > LONGEST_PARAGRAPH:
                raise GujiError(f"{self.name} has a paragraph of over {LONGEST_PARAGRAPH:,} characters. Divide it.")
            else:
                self.characters += len(found.text)
                if self.check:
                    self.check(self.characters)

    def paragraphs(self) -> Iterator[Paragraph]:
        return (found for found in self.read() if isinstance(found, Paragraph))


@dataclass
class _Text:
    """A paragraph or a note, as far as it has been collected."""

    place: int = 0  # of a note, in its paragraph
    pieces: list[str] = field(default_factory=list)
    length: int = 0
    refs: list[tuple[int, str]] = field(default_factory=list)

    def add(self, text: str, ref: str) -> None:
        if ref and text.strip() and (not self.refs or self.refs[-1][1] != ref):
            is_first = not self.refs and not "".join(self.pieces).strip()
            self.refs.append((0 if is_first else self.length, ref))
        self.pieces.append(text)
        self.length += len(text)


class Annotated:
    """Collects a paragraph in which commentary, and the marks of pages and lines, interrupt the text."""

    def __init__(self) -> None:
        self._main, self._notes = _Text(), list[_Text]()
        self._ref, self._notes_so_far = "", 0

    def add(self, text: str, is_note: bool = False) -> None:
        """Notes with no text between them are one note, unless `start_note` parts them."""
        if is_note and not (self._notes and self._notes[-1].place == self._main.length):
            self.start_note()
        own = self._notes[-1] if is_note else self._main
        own.add(text.lstrip() if is_note and not own.length else text, self._ref)

    def start_note(self) -> None:
        self._notes.append(_Text(self._main.length))

    def cite(self, ref: str) -> None:
        """What is added from now on stands at this page or line."""
        self._ref = " ".join(ref[:_LONGEST_REF].split())

    @property
    def text(self) -> str:
        return "".join(self._main.pieces)

    def finish(self, kind: Kind = "prose", level: int = 0, marker: str = "", line: int = 0) -> Iterator[Paragraph]:
        """Yield the paragraph and then its notes, and start the next one."""
        typed, refs = self.text, tuple(self._main.refs)
        text = typed.rstrip(" \n") if kind == "row" and typed.strip() else typed.rstrip()
        notes = [(note, words) for note in self._notes if (words := "".join(note.pieces).rstrip())]
        anchors = tuple((min(note.place, len(text)), n) for n, (note, _) in enumerate(notes, self._notes_so_far + 1))
        self._main, self._notes = _Text(), []
        if text:
            self._notes_so_far += len(notes)
            yield Paragraph(text + "\n", kind, level, marker, line, anchors=anchors, refs=refs)
        for (_, number), (note, words) in zip(anchors, notes, strict=True):
            mark = note_mark(number) * bool(text)
            yield Paragraph(words + "\n", "note", number * bool(text), mark, line, refs=tuple(note.refs))


def note_mark(number: int) -> str:
    return f"〔注{number}〕"
