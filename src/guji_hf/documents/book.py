"""What every reader makes of a file: paragraphs, in reading order."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from ..core.errors import GujiError

LONGEST_PARAGRAPH = 1_000_000  # characters
MARKUP_PER_CHARACTER = 20  # tags, or characters of source, that count as one towards a limit on a book's characters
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


class Annotated:
    """Collects a paragraph in which commentary interrupts the text."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._notes: dict[int, list[str]] = {}
        self._length = self._notes_so_far = 0

    def add(self, text: str, is_note: bool = False) -> None:
        """Notes with no text between them are one note."""
        if is_note:
            self._notes.setdefault(self._length, []).append(text)
        else:
            self._pieces.append(text)
            self._length += len(text)

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    def finish(self, kind: Kind = "prose", level: int = 0, marker: str = "", line: int = 0) -> Iterator[Paragraph]:
        """Yield the paragraph and then its notes, and start the next one."""
        text = self.text.rstrip()
        notes = [(min(place, len(text)), note) for place, own in self._notes.items() if (note := "".join(own).strip())]
        anchors = tuple((place, self._notes_so_far + number) for number, (place, _) in enumerate(notes, 1))
        self._pieces, self._notes, self._length = [], {}, 0
        if text:
            self._notes_so_far += len(notes)
            yield Paragraph(text + "\n", kind, level, marker, line, anchors=anchors)
        for (_, number), (_, note) in zip(anchors, notes, strict=True):
            yield Paragraph(note + "\n", "note", number * bool(text), note_mark(number) * bool(text), line)


def note_mark(number: int) -> str:
    return f"〔注{number}〕"
