"""Long jobs: stopping, resuming, folders and several processes."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from books import CLEAN, long_book, write_epub
from commands import ROOT, assert_refused, guji, launch_two, python

from guji_hf import GujiError
from guji_hf.core.decode import network_stage
from guji_hf.core.decode.decoding import Decoding
from guji_hf.core.pipeline import portions
from guji_hf.documents.formats import text_book
from guji_hf.jobs.book import Job
from guji_hf.jobs.progress import SavedJournal


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_killed_job_resumes_and_ends_with_the_same_bytes(tmp_path):
    (tmp_path / "book.txt").write_text(long_book(1200), encoding="utf-8")
    whole, output = tmp_path / "whole.epub", tmp_path / "out/book.epub"
    output.parent.mkdir()
    done = guji("translate", "-i", tmp_path / "book.txt", "-o", whole)
    assert "1,200 sentences" in done.stderr.splitlines()[-1]
    command, saved = ["translate", "-i", tmp_path / "book.txt", "-o", output], output.with_name(".book.epub.progress")
    with subprocess.Popen([sys.executable, "-m", "guji_hf", *command]) as process:
        while process.poll() is None and not (saved.exists() and b"confidence" in saved.read_bytes()):
            time.sleep(0.01)
        process.kill()
    assert not output.exists()
    assert guji(*command).returncode == 0
    assert contents(output.parent) == {"book.epub": whole.read_bytes()}


@pytest.fixture
def stoppable(translator, tmp_path, monkeypatch):
    """Run a job in small steps, and stop it once a share is done. Return how many sentences it decoded."""
    monkeypatch.setattr(portions, "_PORTION_CHARACTERS", 300)
    monkeypatch.setattr(network_stage, "_CHUNK_CHARACTERS", 100)
    render, decoded = Decoding.render, []
    monkeypatch.setattr(Decoding, "render", lambda self, texts: decoded.extend(own := list(texts)) or render(self, own))

    def run(text, stop_at=2.0, **options):
        def report(done):
            if done > stop_at * len(text):
                raise KeyboardInterrupt

        decoded.clear()
        try:
            Job(translator.with_options(**options)).run(text_book(text), "jsonl", tmp_path / "out", report)
        except KeyboardInterrupt:
            assert not (tmp_path / "out").exists()
        return len(decoded)

    return run


def test_finished_work_is_not_done_again_and_names_survive_the_stop(stoppable, tmp_path):
    lines = long_book(60).splitlines(keepends=True)
    text = "杜玢，京兆人也。\n" + "".join("".join(lines[at : at + 20]) + "帝召玢问之。\n" for at in (0, 20, 40))
    everything, expected = stoppable(text), (tmp_path / "out").read_bytes()
    assert "杜玢" in expected.decode().splitlines()[-1]
    (tmp_path / "out").unlink()
    stoppable(text, 0.3), stoppable(text, 0.6)
    assert 0 < stoppable(text) < everything / 2
    assert contents(tmp_path) == {"out": expected}


@pytest.mark.parametrize("change", [{"text": long_book(41)}, {"script": "traditional"}, {"glossary": {"帝": "上"}}, {}])
def test_a_change_or_a_damaged_progress_file_starts_afresh(stoppable, tmp_path, change):
    stoppable(long_book(40), 0.7)
    if not change:
        (tmp_path / ".out.progress").write_bytes(b"damaged" * 999)
    assert stoppable(**{"text": long_book(40)} | change) >= 40


def test_two_runs_cannot_write_one_output(tmp_path):
    first = SavedJournal(tmp_path / "progress", "a")
    with pytest.raises(GujiError, match="Another run"):
        SavedJournal(tmp_path / "progress", "a")
    first.close()


@pytest.fixture
def library(tmp_path):
    (tmp_path / "books/集").mkdir(parents=True)
    for name, text in (("a.txt", CLEAN), ("a.md", "# 王曰\n\n善。"), ("集/b.txt", long_book(9)), ("cover.png", "")):
        (tmp_path / "books" / name).write_text(text, encoding="utf-8")
    write_epub(tmp_path / "books/c.epub", {"a": "<p>王怒。</p><img/>"})
    return tmp_path / "books"


def test_a_folder_goes_on_past_a_bad_file(library):
    (library / "bad.docx").write_bytes(b"broken")
    done = guji("translate", "-i", library, "-o", library / "out", "--format", "html")
    assert done.returncode == 1
    assert all(words in done.stderr for words in ("cover.png", "bad.docx", "1 image", "1 of 5 files"))
    (library / "bad.docx").unlink()
    before = (library / "out/c.html").stat().st_mtime_ns
    assert guji("translate", "-i", library, "-o", library / "out", "--format", "html").returncode == 0
    assert sorted(contents(library / "out")) == ["a.md.html", "a.txt.html", "c.html", "集/b.html"]
    assert (library / "out/c.html").stat().st_mtime_ns == before
    assert_refused(guji("translate", "-i", library, "-o", library), "overwritten")


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")
def test_two_processes_write_what_one_does(library, tmp_path):
    assert guji("translate", "-i", library, "-o", tmp_path / "one").returncode == 0
    done = launch_two(ROOT / "scripts/translate.py", "-i", library, "-o", tmp_path / "two")
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("a.txt") == 1
    assert contents(tmp_path / "two") == contents(tmp_path / "one")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's full device and file size limit")
def test_a_full_disk_gets_one_line_and_leaves_no_output(tmp_path):
    assert_refused(guji("translate", CLEAN, "-o", "/dev/full"), "No space")
    limited = "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (20000, 20000)); from guji_hf.cli import main; main()"
    assert_refused(python("-c", limited, "translate", long_book(200), "-o", tmp_path / "out.txt"), "same command again")
    assert not (tmp_path / "out.txt").exists()


def test_a_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([sys.executable, "-m", "guji_hf", "translate", CLEAN], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert done.stderr == b""


def test_an_empty_file_is_said_to_be_empty(tmp_path):
    (tmp_path / "a.txt").touch()
    done = guji("translate", "-i", tmp_path / "a.txt")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (0, "", 1)
    assert "no text" in done.stderr
