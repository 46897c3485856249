"""The reader, in Chromium and over HTTP."""

import base64
import json
import os
import re
import shutil
import subprocess
import sys
import time
import urllib.error
import urllib.request
import venv
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from books import CLEAN, long_book
from commands import free_port, guji, python
from playwright.sync_api import expect, sync_playwright

from guji_hf.app import limits
from guji_hf.hub.space import write_space

SENTENCE = "帝闻之，大怒，遣使杀之。"


@contextmanager
def serving(command, port, **environment):
    with subprocess.Popen(command, env=os.environ | environment) as server:
        try:
            while server.poll() is None:
                try:
                    urllib.request.urlopen(url := f"http://127.0.0.1:{port}/").close()
                    break
                except OSError:
                    time.sleep(0.2)
            assert server.poll() is None
            yield url
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    port, files = free_port(), tmp_path_factory.mktemp("gradio")
    with serving(
        [sys.executable, "-m", "guji_hf", "app", "--port", str(port)], port, GRADIO_TEMP_DIR=str(files)
    ) as url:
        yield url
    assert not [path for path in files.rglob("*") if path.is_file()]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, url):
    page, asked, faults = browser.new_page(), [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("pageerror", faults.append)
    page.goto(url)
    yield page
    page.close()
    assert not faults
    assert [one for one in asked if not one.startswith((url, "blob:", "data:"))] == []


def read(page, text):
    page.fill("#text", text)
    page.click("#translate")
    expect(page.locator(".pair").last).to_be_visible()
    expect(page.locator("#progress")).to_be_hidden()


def post(url, body):
    request = urllib.request.Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
    try:
        return urllib.request.urlopen(request)
    except urllib.error.HTTPError as refusal:
        return refusal


def call_api(url, text):
    event = json.load(post(f"{url}gradio_api/call/translate", {"data": [text]}))["event_id"]
    return json.loads(urllib.request.urlopen(f"{url}gradio_api/call/translate/{event}").read().split(b"data: ")[-1])


def test_it_translates_and_glosses_a_word(page, translator):
    read(page, SENTENCE)
    expect(page.locator(".words")).to_have_text(translator.translate(SENTENCE).text)
    expect(page.locator("#detected")).to_contain_text("%")
    page.hover(".original")
    page.locator(".original .character", has_text="闻").hover()
    expect(page.locator(".words .lit").first).to_have_text("听")
    expect(page.locator(".original .lit")).to_have_text("闻")


def test_pinyin_shows_every_reading_and_the_translation_can_be_hidden(page):
    read(page, "不亦說乎？")
    page.check("#pinyin")
    expect(page.locator(".readings").first).to_have_attribute("data-readings", "bù")
    expect(page.locator(".several").first).to_have_attribute("data-readings", "shuō\nshuì\nyuè")
    page.check("#hide")
    expect(page.locator(".words > span").first).to_be_hidden()
    page.click(".words")
    expect(page.locator(".words > span").first).to_be_visible()


def test_a_sentence_offers_other_translations_and_its_tree(page):
    read(page, SENTENCE)
    page.click(".more")
    expect(page.locator("aside svg")).to_contain_text("主语", timeout=30_000)
    others = page.locator("aside li").all_text_contents()
    assert others
    assert page.locator(".words").text_content() not in others


def test_options_apply_at_once(page):
    read(page, "单于闻之，引兵而去。")
    page.click("summary")
    page.fill("#glossary", "单于，匈奴君主")
    page.select_option("#script", "traditional")
    expect(page.locator(".words")).to_have_text(re.compile("匈奴君主聽"))
    page.click("#language")
    expect(page.locator("#translate")).to_have_text("Translate", use_inner_text=True)


def test_markup_stays_text(page):
    typed = "王曰<script>window.broken=1</script><img src=x onerror=window.broken=1>${1+1}，乃止。"
    read(page, typed)
    page.hover(".original")
    page.click(".more")
    expect(page.locator("aside svg")).to_be_visible(timeout=30_000)
    expect(page.locator(".original")).to_have_text(typed)
    assert page.evaluate("window.broken") is None
    assert page.locator("#pages script, #pages img").count() == 0


def test_an_upload_downloads_as_the_command_writes_it(page, tmp_path):
    (tmp_path / "雜錄.txt").write_bytes(CLEAN.encode("big5"))
    page.set_input_files("#file", tmp_path / "雜錄.txt")
    expect(page.locator(".original").last).to_have_text("卒於官，年六十二。")
    with page.expect_download() as started:
        page.select_option("#download", "epub.epub")
    guji("translate", "-i", tmp_path / "雜錄.txt", "-o", tmp_path / "command.epub")
    assert started.value.path().read_bytes() == (tmp_path / "command.epub").read_bytes()

    page.set_input_files("#file", {"name": "a.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.7"})
    expect(page.locator("#error")).to_contain_text("PDF")


def test_the_server_enforces_its_limits_and_keeps_no_files(url):
    long = "之。" * (limits.MOST_CHARACTERS // 2 + 1)
    assert call_api(url, long)["error"] == limits.TOO_LONG
    for body in ({"text": long}, {"file": base64.b64encode(long.encode()).decode()}):
        assert json.load(post(f"{url}reader/read", body))["error"] == limits.TOO_LONG
    large = {"file": base64.b64encode(bytes(limits.MOST_UPLOAD_BYTES + 1)).decode()}
    assert json.load(post(f"{url}reader/download", large))["error"] == limits.TOO_LARGE
    assert post(f"{url}gradio_api/upload", {}).status == 404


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
        assert "<svg" in json.load(post(f"{url}reader/tree", {"source": SENTENCE}))
