"""The reader stops working for a client that has gone."""

import asyncio
import json
from threading import Event

import pytest
from books import long_book

from guji_hf.app.routes import Lanes, reader_routes
from guji_hf.core.decode import network_stage
from guji_hf.core.decode.decoding import Decoding, Rendering

SENTENCES = 200


@pytest.mark.parametrize("leaves", [True, False])
def test_a_download_is_translated_only_while_its_client_waits(monkeypatch, leaves):
    started, gone, decoded, sent = Event(), Event(), [], []
    body = [{"type": "http.request", "body": json.dumps({"text": long_book(SENTENCES), "format": "text"}).encode()}]

    def render(_, texts):
        if len(texts[0]) > 2:  # not the title
            started.set()
            assert not leaves or gone.wait(60)
            decoded.extend(texts)
        return {text: Rendering(text, 1.0) for text in texts}

    async def receive():
        if body:
            return body.pop()
        await asyncio.to_thread(started.wait, 60) if leaves else await asyncio.Future()
        asyncio.get_running_loop().call_soon(gone.set)
        return {"type": "http.disconnect"}

    async def send(message):
        sent.append(message)

    monkeypatch.setattr(network_stage, "_CHUNK_CHARACTERS", 1)
    monkeypatch.setattr(Decoding, "render", render)
    request = {"type": "http", "method": "POST", "path": "/download", "query_string": b""}
    asyncio.run(
        reader_routes(Lanes(None))(request | {"headers": [(b"content-type", b"application/json")]}, receive, send)
    )
    assert sent[0]["status"] == (400 if leaves else 200)
    assert 0 < len(decoded) <= 3 if leaves else len(decoded) == SENTENCES
