"""A memory as people and their tools save it, and the loop of translating, correcting and translating again."""

import json

import pytest
from typer.testing import CliRunner

from guji_hf import GujiError
from guji_hf.cli import app
from guji_hf.documents.table import parse_memory, read_memory

PAIRS = [("王怒。", "大王火了。"), ("帝崩。", "皇帝去世。")]


def tmx(*units, header='srclang="lzh"', version="1.4"):
    body = "\n".join(
        "<tu>" + "".join(f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in unit) + "</tu>"
        for unit in units
    )
    return f'<!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx version="{version}"><header {header}/><body>\n{body}</body></tmx>'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "王怒。,大王火了。\r\n\r\n帝崩。,皇帝去世。\r\n",
        "译文\t原文\n大王火了。\t王怒。\n皇帝去世。\t帝崩。\n",
        "id,text,translation\n1,王怒。,大王火了。\n2,帝崩。,皇帝去世。\n",
        '{"source": "王怒。\\n", "text": "大王火了。\\n"}\n{"source": "\\n", "text": "\\n"}\n'
        '{"source": "帝崩。", "target": "皇帝去世。"}',
        tmx(*([("en", "x"), ("zh-Hans", target), ("lzh", source)] for source, target in PAIRS)),
        tmx(*([("zh-CN", target), ("ZH-TW", source)] for source, target in PAIRS), header='srclang="zh-TW"'),
        tmx(*([("lzh", f"<bpt>&lt;b&gt;</bpt><hi>{source}</hi>"), ("zh", target)] for source, target in PAIRS)),
    ],
)
def test_each_format_gives_the_same_pairs(text, encoding):
    assert parse_memory(text.encode(encoding), "m") == PAIRS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("source,target\n王怒。,大王火了。\n帝崩。,\n", "line 3"),
        ("source,target\n王怒。,大王,火了。\n", "line 2"),
        ('source,target\n王怒。,"大王火了。\n帝崩。,皇帝去世。\n', "line 2"),
        ('{"source": "王怒。", "target": "大王火了。"}\n{"source": 1, "target": 2}\n', "line 2"),
        ('{"source": "王怒。", "target": "大王火了。"}\n{"source": \n', "line 2"),
        (tmx([("lzh", "王怒。"), ("zh", "大王火了。")], [("lzh", "帝崩。")]), "line 3"),
        (tmx([("lzh", "王怒。"), ("zh", "")]), "line 2"),
        (tmx([("lzh", "王怒。"), ("zh", "&other;")]), "line 2"),
        (tmx([("lzh", "王怒。"), ("zh", "<")]), "line 2"),
        (tmx(version="2.0"), "too new"),
        ("<html/>", "not TMX"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(text, message):
    with pytest.raises(GujiError, match=message):
        parse_memory(text.encode(), "m")


def test_a_row_may_ask_for_no_change_unless_guji_left_it_as_typed():
    lines = [
        {"source": text, "text": text, "origin": origin} for text, origin in (("卷一", "as-typed"), ("操", "model"))
    ]
    assert parse_memory("\n".join(map(json.dumps, lines)).encode(), "m") == [("操", "操")]


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(GujiError, match="no file"):
        read_memory(tmp_path / "none.csv")


def test_a_guarded_formula_is_read_as_it_was_written():
    assert parse_memory("source,target\n'=王怒。,'=大王火了。\n".encode(), "m") == [("=王怒。", "=大王火了。")]


def test_rows_that_disagree_are_named(caplog):
    parse_memory("source,target\n王怒。,大王火了。\n王怒。,大王生气。\n".encode(), "m")
    assert "lines 2 and 3" in caplog.text


def records(*arguments):
    done = CliRunner().invoke(app, ["translate", *map(str, arguments)], catch_exceptions=False)
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "tmx"])
def test_a_correction_comes_back(tmp_path, suffix):
    text, output, later = "学而时习之，不亦说乎？\n\n帝还京师。", tmp_path / f"out.{suffix}", tmp_path / "later.csv"
    records(text, "-o", output)
    output.write_bytes(output.read_bytes().replace("愉快".encode(), "开心".encode()))
    later.write_bytes("帝还京师。,圣上回京。\n".encode())
    again = [text, "--format", "jsonl", "--memory", output, "--memory", later]
    first, *_, last = records(*again)
    assert "开心" in first["text"] and last["text"].strip() == "圣上回京。"
    assert first["origin"] == last["origin"] == "memory"
    assert {record["origin"] for record in records(*again, "--no-memory")} <= {"model", "as-typed"}


def test_a_memory_is_not_overwritten(tmp_path):
    (memory := tmp_path / "m.csv").write_bytes("王怒。,大王火了。\n".encode())
    with pytest.raises(GujiError, match="overwrite the input"):
        records("王怒。", "--memory", memory, "-o", memory, "--force")
