import json
import shutil

import pytest
from commands import assert_refused, guji, python

from guji_hf import __version__
from guji_hf.engines.folder import BUNDLED

TEXT = "太史公曰：「余讀其書，想見其為人。」\n\n三月，帝還京師。大赦天下。\n"


def test_argument_pipe_and_file_agree(translator, tmp_path):
    expected = translator.translate(TEXT).text
    (tmp_path / "書 一.txt").write_bytes(TEXT.encode())
    assert guji("translate", TEXT).stdout == expected
    assert guji("translate", "--lines", stdin=TEXT.encode()).stdout == expected
    assert guji("translate", "-i", tmp_path / "書 一.txt", "-o", tmp_path / "譯.txt").stdout == ""
    assert (tmp_path / "譯.txt").read_bytes() == expected.encode()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030", "big5"])
def test_any_usual_encoding_is_read(translator, encoding):
    assert guji("translate", stdin=TEXT.encode(encoding)).stdout == translator.translate(TEXT).text


def test_a_locale_without_chinese_changes_nothing(translator, tmp_path):
    locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": "cp1252"}
    assert guji("translate", TEXT, GUJI_CACHE=str(tmp_path), **locale).stdout == translator.translate(TEXT).text


def test_jsonl_has_offsets_into_the_input():
    by_sentence, by_line = (
        [json.loads(line) for line in guji("translate", TEXT, "--format", "jsonl", *more).stdout.splitlines()]
        for more in ((), ("--lines",))
    )
    assert (len(by_sentence), len(by_line)) == (4, 3)
    for records in (by_sentence, by_line):
        assert "".join(TEXT[record["start"] : record["end"]] for record in records) == TEXT
        assert all(
            record.keys() >= {"source", "text", "start", "end", "confidence", "flags", "origin"} for record in records
        )


def test_empty_input_gives_empty_output():
    done = guji("translate")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_punctuate_keeps_lines(translator):
    assert guji("punctuate", "--lines", stdin="帝怒殺之\n\n王曰善\n".encode()).stdout == translator.punctuate(
        "帝怒殺之\n\n王曰善\n"
    )


def test_translating_imports_nothing_heavy(translator):
    imports = python("-X", "importtime", "-m", "guji_hf", "translate", "善哉。").stderr.split()
    assert "ctranslate2" in imports
    assert not {"torch", "spacy", "transformers", "datasets", "rich"} & set(imports)


@pytest.mark.parametrize("damaged", ["guji.json", "config.json", "tokenizer.json", "weights.int8.safetensors"])
def test_a_broken_model_gets_one_line_and_no_output(tmp_path, damaged):
    model = shutil.copytree(BUNDLED / "translator", tmp_path / "model")
    (model / damaged).write_bytes((model / damaged).read_bytes()[:60])
    assert_refused(guji("translate", TEXT, "--model", model, "-o", tmp_path / "out.txt"), "model")
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_a_model_from_a_later_release_is_refused(tmp_path):
    (tmp_path / "guji.json").write_bytes(b'{"format": "translator", "version": 99}')
    assert_refused(guji("translate", TEXT, "--model", tmp_path), "Upgrade")


def test_mistakes_get_one_line(tmp_path):
    book = tmp_path / "book.txt"
    book.write_bytes(TEXT.encode())
    assert_refused(guji("translate", "-i", tmp_path / "absent.txt"), "absent.txt")
    assert_refused(guji("translate", "-i", book, "-o", book), "overwrite")
    assert_refused(guji("translate", "-i", book, "--encoding", "klingon"), "klingon")
    assert_refused(guji("translate", "-i", book, "--genre", "poetry"), "poetry", "historical")
    assert_refused(guji("translate", stdin=b"\x89PNG\r\n\x1a\n" + bytes(range(256))), "not plain text")
    assert_refused(guji("data", "prepare", "--corpus", tmp_path / "absent", "-o", tmp_path / "out"), "absent")
    assert book.read_bytes() == TEXT.encode()


def test_a_damaged_or_unwritable_cache_is_harmless(translator, tmp_path):
    expected = translator.translate(TEXT).text
    guji("translate", TEXT, GUJI_CACHE=str(tmp_path))
    (cached,) = tmp_path.glob("*.zip")
    cached.write_bytes(cached.read_bytes()[:-100_000])
    assert guji("translate", TEXT, GUJI_CACHE=str(tmp_path)).stdout == expected
    assert guji("translate", TEXT, GUJI_CACHE=str(cached / "under a file")).stdout == expected
    assert guji("translate", TEXT, GUJI_CACHE=str(cached / "under a file")).stdout == expected


@pytest.mark.parametrize("fact", [{"fullness": 99}, {"sharpness": "x"}])
def test_a_model_with_an_impossible_setting_gets_one_line_and_no_output(tmp_path, fact):
    manifest = shutil.copytree(BUNDLED / "translator", tmp_path / "model") / "guji.json"
    manifest.write_bytes(json.dumps(json.loads(manifest.read_bytes()) | fact).encode())
    assert_refused(guji("translate", TEXT, "--model", manifest.parent, "-o", tmp_path / "out.txt"), "model")
    assert not (tmp_path / "out.txt").exists()


def test_the_version_is_printed():
    done = guji("--version")
    assert (done.returncode, done.stdout) == (0, f"guji-hf {__version__}\n")


@pytest.mark.parametrize("command", ["punctuate", "classify"])
def test_plain_text_is_not_written_under_the_name_of_another_format(tmp_path, command):
    assert_refused(guji(command, "王怒", "-o", tmp_path / "out.docx"), ".docx", ".txt")
    assert not list(tmp_path.iterdir())
