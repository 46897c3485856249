"""The reader over HTTP."""

import base64
import json
import os
import re
import tomllib
import urllib.error
import urllib.request
import venv
from concurrent.futures import ThreadPoolExecutor

from books import long_book
from commands import ROOT, free_port, python
from serving import serving

from guji_hf.app import limits
from guji_hf.hub.space import write_space

SENTENCE = "帝闻之，大怒，遣使杀之。"


def post(url, body):
    request = urllib.request.Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
    try:
        return urllib.request.urlopen(request)
    except urllib.error.HTTPError as refusal:
        return refusal


def call_api(url, text):
    event = json.load(post(f"{url}gradio_api/call/translate", {"data": [text]}))["event_id"]
    return json.loads(urllib.request.urlopen(f"{url}gradio_api/call/translate/{event}").read().split(b"data: ")[-1])


def test_the_server_enforces_its_limits_and_keeps_no_files(url):
    long = "之。" * (limits.MOST_CHARACTERS // 2 + 1)
    assert call_api(url, long)["error"].endswith(limits.TOO_LONG)
    for body in ({"text": long}, {"file": base64.b64encode(long.encode()).decode()}):
        assert json.load(post(f"{url}reader/read", body))["error"] == limits.TOO_LONG
    large = {"file": base64.b64encode(bytes(limits.MOST_UPLOAD_BYTES + 1)).decode()}
    assert json.load(post(f"{url}reader/read", large))["error"] == limits.TOO_LARGE
    assert post(f"{url}gradio_api/upload", {}).status == 404


def test_a_chunked_request_is_answered(url, translator):
    chunks = iter([b'{"text": ', json.dumps(SENTENCE).encode(), b"}"])
    request = urllib.request.Request(f"{url}reader/read", chunks, {"Content-Type": "application/json"})
    with urllib.request.urlopen(request) as response:
        assert request.get_header("Transfer-encoding") == "chunked"
        assert json.loads(response.readline())["sentence"]["text"] == translator.translate(SENTENCE).text


def test_the_space_pins_all_that_the_reader_needs():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needed = {re.match(r"[\w-]+", one)[0] for one in project["dependencies"] + project["optional-dependencies"]["app"]}
    assert needed <= set(re.findall(r"(.+)==", (ROOT / "spaces/requirements.txt").read_text(encoding="utf-8")))


def test_eight_clients_get_their_own_answers_while_a_book_streams(url, translator):
    texts = long_book(8).split()
    with post(f"{url}reader/read", {"text": long_book(4000)}) as book, ThreadPoolExecutor(8) as pool:
        assert json.loads(book.readline())["done"] < 0.01
        answers = list(pool.map(lambda text: call_api(url, text), texts))
    assert answers == [[translator.translate(text).text] for text in texts]


def test_the_space_runs_from_its_folder_alone(tmp_path, translator):
    write_space(tmp_path / "space", None)
    venv.create(tmp_path / "clean")
    interpreter, port = tmp_path / "clean" / ("Scripts/python.exe" if os.name == "nt" else "bin/python"), free_port()
    done = python("-m", "uv", "pip", "install", "--python", interpreter, "-r", tmp_path / "space/requirements.txt")
    assert done.returncode == 0, done.stderr
    with serving([interpreter, tmp_path / "space/app.py"], port, GRADIO_SERVER_PORT=str(port), PYTHONPATH="") as url:
        assert call_api(url, SENTENCE) == [translator.translate(SENTENCE).text]
        assert "主语" in post(f"{url}reader/tree", {"source": SENTENCE}).read().decode()
