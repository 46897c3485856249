"""What the page asks the server. Each request carries all that it needs, so the server keeps no text."""

import json
from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from io import BytesIO
from pathlib import PureWindowsPath
from typing import Any

from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response, StreamingResponse
from pydantic import Base64Bytes, BaseModel, Field

from ..core.errors import GujiError
from ..core.options import GenreChoice, Options, Script
from ..core.results import Sentence
from ..core.stages.routing import GENRES, likelier
from ..documents.book import Book
from ..documents.formats import Format, open_book, text_book
from ..documents.html import as_fragment
from ..documents.passage import Passage, to_translate
from ..documents.table import parse_glossary
from ..jobs.book import Job
from ..translator import Translator
from . import limits
from .connection import while_connected
from .tree import draw_tree

_LONGEST_PASSAGE = 2_000  # characters; a longer text is a book
_PART_SENTENCES = 8


class PageOptions(BaseModel):
    """Those of `Options` that a visitor may set. The glossary comes as typed."""

    genre: GenreChoice = Options.genre
    script: Script = Options.script
    glossary: str = Field(default="", max_length=limits.MOST_GLOSSARY_CHARACTERS)


class Source(PageOptions):
    text: str = ""
    file: Base64Bytes | None = None
    name: str = Field(default="", max_length=255)
    column: str = Field(default="", max_length=255)
    format: Format = "html"

    def book(self) -> Book:
        if self.file is None:
            limits.check_length(len(self.text))
            return text_book(self.text)
        if len(self.file) > limits.MOST_UPLOAD_BYTES:
            raise GujiError(limits.TOO_LARGE)
        name = PureWindowsPath(self.name).name
        return open_book(
            self.file, name=name, column=self.column or None, column_if_table=True, check=limits.check_length
        )


class Question(PageOptions):
    source: str = Field(min_length=1, max_length=limits.LONGEST_SENTENCE)
    text: str = Field(default="", max_length=2 * limits.LONGEST_SENTENCE)
    before: str = Field(default="", max_length=_LONGEST_PASSAGE)
    english: bool = False


class Lanes:
    """Books have an engine and threads of their own, so that a sentence never waits behind one."""

    def __init__(self, model: str | None) -> None:
        self._lanes = [(Translator(model), CapacityLimiter(threads)) for threads in (8, 2)]

    def choose(self, characters: int, options: PageOptions) -> tuple[Translator, CapacityLimiter]:
        translator, threads = self._lanes[characters > _LONGEST_PASSAGE]
        terms = parse_glossary(options.glossary, "术语表 Glossary") if options.glossary.strip() else {}
        return translator.with_options(genre=options.genre, glossary=terms, script=options.script), threads


def reader_routes(lanes: Lanes) -> FastAPI:
    routes = FastAPI(openapi_url=None)

    @routes.exception_handler(GujiError)
    def refuse(_: Request, error: GujiError) -> Response:
        return JSONResponse({"error": str(error)}, 400)

    @routes.exception_handler(RequestValidationError)
    def refuse_field(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return JSONResponse({"error": f"{first['loc'][-1]}: {first['msg']}"}, 400)

    @routes.post("/read")
    def read(source: Source) -> Response:
        """A line of JSON for each few sentences, as they are done. The work stops when the client goes."""
        book = source.book()
        translator, threads = lanes.choose(book.characters, source)
        parts = _parts(translator, book)

        async def lines() -> AsyncIterator[str]:
            while part := await to_thread.run_sync(next, parts, None, limiter=threads):
                yield json.dumps(part) + "\n"

        return StreamingResponse(lines(), media_type="text/event-stream")  # which no proxy buffers

    @routes.post("/download")
    async def download(source: Source, request: Request) -> Response:
        """The work stops when the client goes."""
        book, stream = await to_thread.run_sync(source.book), BytesIO()
        translator, threads = await to_thread.run_sync(lanes.choose, book.characters, source)
        async with while_connected(request) as journal:
            await to_thread.run_sync(Job(translator).write, book, source.format, stream, journal, limiter=threads)
        return Response(stream.getvalue(), media_type="application/octet-stream")

    @routes.post("/alignment")
    def alignment(question: Question) -> dict[str, Any]:
        translator, _ = lanes.choose(0, question)
        words = translator.align(question.source, question.text)
        return {"words": words, "pinyin": translator.readings(question.source)}

    @routes.post("/alternatives")
    def alternatives(question: Question) -> list[str]:
        translator, _ = lanes.choose(0, question)
        return translator.alternatives(question.source, question.text, question.before)

    @routes.post("/tree")
    def tree(question: Question) -> str:
        translator, _ = lanes.choose(0, question)
        return draw_tree(translator.parse(question.source), question.english)

    return routes


def _parts(translator: Translator, book: Book) -> Iterator[dict[str, Any]]:
    """The page's rows, with the progress and the genre so far."""
    paragraphs = list(book.paragraphs())
    texts = list(map(to_translate, paragraphs))
    part: list[Sentence] = []
    done, weight, historical = 0, 0, 0.0
    for number, sentence in translator.stream(texts):
        part.append(sentence)
        size = len(sentence.source.strip())
        done, weight = done + len(sentence.source), weight + size
        historical += size * (
            sentence.genre_probability if sentence.genre == GENRES[0] else 1 - sentence.genre_probability
        )
        if sentence.end == len(texts[number]) or len(part) == _PART_SENTENCES:
            paragraph, start = paragraphs[number], part[0].start
            if start:
                later = tuple(anchor for anchor in paragraph.anchors if anchor[0] > start)
                paragraph = replace(paragraph, marker="", anchors=later)
            html = as_fragment(Passage(paragraph, [one for one in part if one.source]), number, translator.language)
            genre = likelier(historical / weight) if weight else None
            yield {"html": html, "continues": start > 0, "done": done / max(1, book.characters), "genre": genre}
            part = []
    yield {"finished": True, "skipped": book.skipped}
