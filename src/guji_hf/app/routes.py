"""What the page asks the server."""

import json
from collections.abc import AsyncIterator
from io import BytesIO
from typing import Any

from anyio import to_thread
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response, StreamingResponse

from ..core.errors import GujiError
from ..documents.sheets.write import as_pairs
from ..documents.table import parse_memory
from ..study.alignment import Word
from ..study.explanation import Explanation
from . import limits
from .connection import while_connected
from .lanes import Lanes
from .messages import invalid_field, worded
from .questions import Download, Edits, MemoryFile, Question, Source, Study, checked_memory
from .rows import FinishedJob, rows_of
from .tree import Phrase, phrases


def reader_routes(lanes: Lanes) -> FastAPI:
    routes = FastAPI(openapi_url=None)

    @routes.exception_handler(GujiError)
    def refuse(_: Request, error: GujiError) -> Response:
        chinese, english = worded(str(error))
        return JSONResponse({"error": english, "chinese": chinese}, 400)

    @routes.exception_handler(RequestValidationError)
    def refuse_field(request: Request, error: RequestValidationError) -> Response:
        return refuse(request, invalid_field(error.errors()[0]))

    @routes.post("/read")
    def read(source: Source) -> Response:
        """A line of JSON for each sentence, as it is done. The work stops when the client goes."""
        book = source.book()
        translator, threads = lanes.choose(book.characters, source)
        rows = rows_of(translator, book)

        async def lines() -> AsyncIterator[str]:
            while row := await to_thread.run_sync(next, rows, None, limiter=threads):
                yield json.dumps(row) + "\n"

        return StreamingResponse(lines(), media_type="text/event-stream")  # which no proxy buffers

    @routes.post("/download")
    async def download(asked: Download, request: Request) -> Response:
        """The work on notes and pinyin stops when the client goes."""
        book, stream = await to_thread.run_sync(asked.book), BytesIO()
        translator, threads = await to_thread.run_sync(lanes.choose, book.characters, asked)
        layout = asked.model_dump(include={"bilingual", "handout", "blank"})
        job = FinishedJob(translator, sentences=asked.sentences, **layout)
        async with while_connected(request) as journal:
            await to_thread.run_sync(job.write, book, asked.format, stream, journal, limiter=threads)
        return Response(stream.getvalue(), media_type="application/octet-stream")

    @routes.post("/words")
    def words(asked: Study) -> dict[str, Any]:
        limits.check_length(max(len(asked.sentence.source), len(asked.sentence.text)))
        translator, _ = lanes.choose(0, asked)
        found = Explanation(translator.pipeline, asked.sentence, translator.options.traditional)
        return {"words": found.words(), "pinyin": found.pinyin, "notes": found.notes()}

    @routes.post("/alignment")
    def alignment(question: Question) -> list[Word]:
        translator, _ = lanes.choose(0, question)
        return translator.align(question.source, question.text)

    @routes.post("/alternatives")
    def alternatives(question: Question) -> list[str]:
        translator, _ = lanes.choose(0, question)
        return translator.alternatives(question.source, question.text, question.before)

    @routes.post("/tree")
    def tree(question: Question) -> list[Phrase]:
        translator, _ = lanes.choose(0, question)
        return phrases(translator.parse(question.source))

    @routes.post("/save-memory")
    def save_memory(asked: Edits) -> Response:
        """With a byte order mark, without which a spreadsheet misreads UTF-8."""
        return Response("".join(as_pairs(asked.edits, ",")).encode("utf-8-sig"), media_type="text/csv")

    @routes.post("/open-memory")
    def open_memory(asked: MemoryFile) -> list[tuple[str, str]]:
        return checked_memory(parse_memory(asked.file, asked.name or "The input"))

    return routes
