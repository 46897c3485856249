"""The bodies of the page's requests. Each carries all that it needs, so the server keeps no text."""

from pathlib import PureWindowsPath
from typing import Annotated

from pydantic import AfterValidator, Base64Bytes, BaseModel, Field

from ..core.errors import GujiError
from ..core.options import GenreChoice, Options, Script
from ..core.results import Sentence
from ..documents.book import Book
from ..documents.formats import Format, open_book, text_book
from . import limits

_LONGEST_NAME = 255
_MOST_GROWTH = 10  # of a translation over the longest source


def checked_memory(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    if sum(len(source) + len(target) for source, target in pairs) > limits.MOST_MEMORY_CHARACTERS:
        raise GujiError(limits.MEMORY_TOO_LARGE)
    return pairs


def _checked_file(content: bytes) -> bytes:
    if len(content) > limits.MOST_UPLOAD_BYTES:
        raise GujiError(limits.TOO_LARGE)
    return content


def _checked_sentence(sentence: Sentence) -> Sentence:
    if not all(0 <= note.start < note.end <= len(sentence.source) for note in sentence.notes):
        raise ValueError("a note is outside its sentence")
    if len(sentence.notes) > len(sentence.source) or sentence.pinyin:
        raise ValueError("a sentence is not as the page was given it")
    return sentence


def _checked_sentences(rows: list[tuple[int, Sentence]]) -> list[tuple[int, Sentence]]:
    if sum(len(sentence.text) for _, sentence in rows) > _MOST_GROWTH * limits.MOST_CHARACTERS:
        raise GujiError(limits.TOO_LONG)
    return rows


_Sentence = Annotated[Sentence, AfterValidator(_checked_sentence)]
_File = Annotated[Base64Bytes, AfterValidator(_checked_file)]
_Name = Annotated[str, Field(max_length=_LONGEST_NAME), AfterValidator(lambda name: PureWindowsPath(name).name)]


class Edits(BaseModel):
    edits: Annotated[list[tuple[str, str]], AfterValidator(checked_memory)] = []


class MemoryFile(BaseModel):
    file: _File
    name: _Name = ""


class PageOptions(Edits):
    """Those of `Options` that a visitor may set. The glossary comes as typed."""

    genre: GenreChoice = Options.genre
    script: Script = Options.script
    glossary: str = Field(default="", max_length=limits.MOST_GLOSSARY_CHARACTERS)
    notes: bool = False
    pinyin: bool = False
    memory: bool = True

    def chosen_memory(self) -> bool | list[tuple[str, str]]:
        return self.memory and (self.edits or True)


class Source(PageOptions):
    text: str = ""
    file: _File | None = None
    name: _Name = ""
    column: str = Field(default="", max_length=_LONGEST_NAME)

    def book(self) -> Book:
        if self.file is None:
            limits.check_length(len(self.text))
            return text_book(self.text)
        column = self.column or None
        return open_book(self.file, name=self.name, column=column, column_if_table=True, check=limits.check_length)


class Download(Source):
    """The source, and the page's sentences with the numbers of their paragraphs."""

    sentences: Annotated[list[tuple[int, _Sentence]], AfterValidator(_checked_sentences)]
    format: Format = "html"
    bilingual: bool = False
    handout: bool = False
    blank: bool = False


class Study(PageOptions):
    sentence: _Sentence


class Question(PageOptions):
    source: str = Field(min_length=1, max_length=limits.LONGEST_SENTENCE)
    text: str = Field(default="", max_length=limits.LONGEST_PASSAGE)
    before: str = Field(default="", max_length=limits.LONGEST_PASSAGE)
