"""The text of a Markdown paragraph, with its footnote marks and inline HTML lifted out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from markdown_it.token import Token

from ..book import BookItem, Kind, Paragraph, Skipped, note_mark

_BLOCKS = "blockquote center dd details div dl dt h1 h2 h3 h4 h5 h6 li ol p summary table tbody td th thead tr ul"
_INLINE = "a abbr b big br cite del em font i img ins mark q rb rp rt ruby s small span strong sub sup u"
_ATTRIBUTE = (
    r"""(?:align|alt|class|color|colspan|face|height|id|lang|name|rowspan|size|style|title|width)"""
    r"""=(?:"[^"<>\n]*+"|'[^'<>\n]*+'|[\w#%-]++)|(?:href|src)="(?:https?://[^"<>\s]*+|[^"<>\s:&]*+)\""""
)
# Only markup that can run nothing is kept as markup. Any other stays text.
_TAG = re.compile(rf"<(/?)({'|'.join(f'{_BLOCKS} {_INLINE}'.split())})(?:\s++(?:{_ATTRIBUTE}))*+\s*+/?>", re.IGNORECASE)
_COMMENT = re.compile(r"<!--[^<>]*+(?<=--)>")
_OWN_LINE = frozenset(_BLOCKS.split())
_RUBY = re.compile(r"[^<>\n]*")


@dataclass
class Notes:
    """Numbers a book's notes as they come."""

    by_label: dict[str, int] = field(default_factory=dict)
    count: int = 0

    def number(self, label: str = "") -> int:
        """Of a footnote, or else of a new note that has no label."""
        if label not in self.by_label:
            self.count += 1
            if not label:
                return self.count
            self.by_label[label] = self.count
        return self.by_label[label]


class Line:
    """Collects a paragraph, a table's row or a note."""

    def __init__(self, notes: Notes, is_note: bool = False) -> None:
        self._notes, self._is_note = notes, is_note
        self._pieces: list[str] = []
        self._length = 0
        self._tags: list[tuple[int, str]] = []
        self._anchors: list[tuple[int, int]] = []
        self._labels: dict[int, str] = {}
        self._small: list[tuple[int, Line]] = []  # each stretch of small print, with its number as a note
        self._skipped: list[Skipped] = []

    def add(self, text: str) -> None:
        if text:
            self._pieces.append(text)
            self._length += len(text)

    def break_line(self, line_end: str = "\n") -> None:
        self.add(line_end * bool(self._pieces and not self._pieces[-1].endswith(line_end)))

    def read(self, children: Sequence[Token], continued: Iterable[bool] = (), line_end: str = "\n") -> None:
        """A line end stays unless the text is hard-wrapped: Chinese is often typed with a paragraph on each line."""
        address, own, flags, in_ruby = "", self, iter(continued), False
        for child in children:
            tag = _TAG.fullmatch(child.content) if child.type == "html_inline" else None
            is_end, name = (bool(tag[1]), tag[2].lower()) if tag else (False, "")
            if child.type in ("softbreak", "hardbreak"):
                if not (next(flags, False) and child.type == "softbreak"):
                    own.break_line()
            elif child.type == "link_open":
                target = " ".join(map(str, child.attrs.values()))  # the address, and any title
                address = "" if child.markup == "autolink" else f" ({target}) "
            elif child.type == "link_close":
                own.add(address)
            elif child.type == "image":
                self._skipped.append(Skipped("image"))
            elif child.type == "footnote_ref":
                own._anchors.append((own._length, number := self._notes.number(child.content)))
                own._labels[number] = child.content
            elif tag or (child.type == "html_inline" and _COMMENT.fullmatch(child.content)):
                if name == "small" and not is_end and own is self and self._length and not self._is_note:
                    self._small.append((self._length, own := Line(self._notes, is_note=True)))
                if name == "br" or (name in _OWN_LINE and not is_end):
                    own.break_line(line_end)
                own._tags.append((own._length, " ".join(child.content.split())))
                own, in_ruby = self if name == "small" and is_end else own, name in ("rt", "rp") and not is_end
                self._skipped += [Skipped("image")] * (name == "img")
            elif in_ruby and child.type == "text" and _RUBY.fullmatch(child.content):
                own._tags.append((own._length, child.content))
                self._skipped += [Skipped("ruby annotation")] * any(map(str.isalpha, child.content))
            else:
                own.add(child.content.replace("**", ""))  # CommonMark does not see emphasis that ends in a Chinese mark

    def finish(
        self, kind: Kind, level: int = 0, marker: str = "", line: int = 0, label: str = ""
    ) -> Iterator[BookItem]:
        """Yield the paragraph and then its small print. A paragraph of nothing but tags has no text."""
        notes: list[BookItem] = []
        for place, small in self._small:
            if "".join(small._pieces).strip() or small._anchors:
                self._anchors.append((place, number := self._notes.number()))
                notes += small.finish("note", number, note_mark(number), line)
        text = "".join(self._pieces).rstrip("\n")
        if self._anchors and not text.strip():
            text = "※"  # something for the marks to follow
        if text or self._tags or kind == "heading":
            yield Paragraph(
                text + "\n" * bool(text or not self._tags),
                kind,
                level,
                marker * bool(text),
                line,
                anchors=tuple(sorted((min(place, len(text)), number) for place, number in self._anchors)),
                tags=tuple((min(place, len(text)), tag) for place, tag in self._tags),
                labels=tuple((self._labels | ({level: label} if label else {})).items()),
            )
        yield from notes + self._skipped
