"""A download translates nothing, and stops for a client that has gone. A request is counted as it comes."""

import asyncio
import json
from dataclasses import asdict
from threading import Event

import pytest

from guji_hf.app import limits, rows
from guji_hf.app.lanes import Lanes
from guji_hf.app.routes import reader_routes
from guji_hf.core.decode.decoding import Decoding
from guji_hf.core.results import Sentence

LINES = 50
SENTENCE = asdict(Sentence("帝大怒。\n", "页面上的译文。\n", 0, 5, 1.0, (), "historical", 1.0))
DOWNLOAD = {"text": "帝大怒。\n" * LINES, "format": "text", "sentences": [[n, SENTENCE] for n in range(LINES)]}


@pytest.fixture(scope="module")
def routes():
    return reader_routes(Lanes(None))


def download(app, chunks, leaving=asyncio.Future):
    """Send the chunks with no stated length. The client goes when `leaving()` is done."""
    sent = []

    async def receive():
        if chunks:
            return {"type": "http.request", "body": chunks.pop(0), "more_body": bool(chunks)}
        await leaving()
        return {"type": "http.disconnect"}

    async def send(message):
        sent.append(message)

    headers = [(b"content-type", b"application/json"), (b"transfer-encoding", b"chunked")]
    request = {"type": "http", "method": "POST", "path": "/download", "query_string": b"", "headers": headers}
    asyncio.run(app(request, receive, send))
    return sent[0]["status"], sent[1]["body"].decode()


def test_a_download_is_what_the_page_has(routes, monkeypatch):
    monkeypatch.delattr(Decoding, "render")
    assert download(routes, [json.dumps(DOWNLOAD).encode()]) == (200, "页面上的译文。\n" * LINES)


@pytest.mark.parametrize("sentences", [DOWNLOAD["sentences"][:-1], [[0, SENTENCE], *DOWNLOAD["sentences"]]])
def test_a_download_of_other_sentences_than_the_text_has_is_refused(routes, sentences):
    status, body = download(routes, [json.dumps(DOWNLOAD | {"sentences": sentences}).encode()])
    assert (status, json.loads(body)["chinese"]) == (400, "页面上的译文不完整。请重新翻译。")


def test_a_handout_is_made_only_while_its_client_waits(routes, monkeypatch):
    started, gone, annotated = Event(), Event(), []

    def annotate(_, sentence, options):
        started.set()
        assert gone.wait(60)
        annotated.append(sentence)
        return sentence

    async def leaving():
        await asyncio.to_thread(started.wait, 60)
        asyncio.get_running_loop().call_soon(gone.set)

    monkeypatch.setattr(rows, "annotate", annotate)
    assert download(routes, [json.dumps(DOWNLOAD | {"handout": True}).encode()], leaving)[0] == 400
    assert len(annotated) == 1


def test_a_chunked_request_is_read_up_to_the_limit(routes):
    body, megabyte = json.dumps(DOWNLOAD).encode(), b" " * 10**6
    assert download(limits.Guard(routes), [body[:100], body[100:]])[0] == 200
    chunks = [megabyte] * (limits.MOST_REQUEST_BYTES // len(megabyte) + 5)
    assert download(limits.Guard(routes), chunks)[0] == 413
    assert len(chunks) == 4
