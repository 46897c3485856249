"""Bilingual books, notes, pinyin, handouts and memories, written from sentences that are given here."""

import csv
import io
import json
from dataclasses import replace
from zipfile import ZipFile

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree, html
from markdown_it import MarkdownIt

from guji_hf import GujiError
from guji_hf.core.results import Note, Sentence
from guji_hf.documents.book import Paragraph
from guji_hf.documents.formats import open_book
from guji_hf.documents.html import as_fragment
from guji_hf.documents.layout.hard import is_hard
from guji_hf.documents.passage import Passage
from guji_hf.documents.sheets.write import unguarded
from guji_hf.documents.writing import write_book

PAGES = ["text", "md", "html", "docx", "epub"]
MARKUP = "<script>a</script> *b* [c](d) &amp; ]]>"


def said(source, text, pinyin="", notes=(), **fields):
    """`pinyin` has a syllable for each of the first characters, and `notes` a word and a gloss for each note."""
    readings = (*pinyin.split(), *[""] * len(source))[: len(source)]
    places = [(source.index(word), source.index(word) + len(word), word, gloss) for word, gloss in notes]
    notes = tuple(
        Note(start, end, word, " ".join(readings[start:end]).strip(), gloss) for start, end, word, gloss in places
    )
    return Sentence(source, text, 0, len(source), 1.0, (), "historical", 1.0, notes=notes, pinyin=readings, **fields)


def passage(*sentences, **fields):
    placed, start = [], 0
    for sentence in sentences:
        placed.append(replace(sentence, start=start, end=(start := start + len(sentence.source))))
    return Passage(Paragraph("".join(sentence.source for sentence in sentences), **fields), placed)


TITLE = passage(said("学而\n", "学而\n", "xué ér", origin="as-typed"), kind="heading", level=1)
JOY = said("不亦说乎？", "不也很高兴吗？", "bù yì yuè hū", [("说", "同“悦”")], origin="anthology", work="论语")
CHIEF = said("单于愠。\n", "单于恼怒。\n", "chán yú yùn", [("单于", "匈奴君主")])
LESSON = [TITLE, passage(JOY, CHIEF)]


def written(passages, kind, language="zh-Hans", **choices):
    write_book(stream := io.BytesIO(), passages, kind, "题", language, **choices)
    return stream.getvalue()


def records(passages, **choices):
    return [json.loads(line) for line in written(passages, "jsonl", **choices).splitlines()]


def tree(passages, kind, **choices):
    content = written(passages, kind, **choices)
    if kind in ("docx", "epub"):
        member = "word/document.xml" if kind == "docx" else "book/1.xhtml"
        return etree.fromstring(ZipFile(io.BytesIO(content)).read(member)).find("{*}body")
    if kind == "md":
        return html.fromstring(f"<div>{MarkdownIt('commonmark').enable('table').render(content.decode())}</div>")
    return html.fromstring(content).find(".//main")


def seen(passages, kind, **choices):
    """What the page says, without its ruby and white space."""
    if kind == "text":
        return "".join(written(passages, kind, **choices).decode().split())
    etree.strip_elements(page := tree(passages, kind, **choices), "{*}rt", "{*}rp", with_tail=False)
    return "".join("".join(page.itertext()).split())


def rubies(page):
    return [
        (one.text or one.findtext("{*}rubyBase//{*}t"), "".join(one.find("{*}rt").itertext()).strip())
        for one in page.iter("{*}ruby")
    ]


@pytest.mark.parametrize("kind", ["text", "md", "docx", "epub"])
def test_bilingual_has_each_source_before_its_translation(kind):
    assert seen(LESSON, kind, bilingual=True) == "学而不亦说乎？单于愠。不也很高兴吗？单于恼怒。"
    assert seen(LESSON, kind) == "学而不也很高兴吗？单于恼怒。"


def test_bilingual_markdown_keeps_its_lists_and_tables():
    items = [passage(CHIEF, marker=f"{number}. ") for number in (1, 2)]
    rows = [passage(said("甲\t", "一\t", notes=[("甲", "第一")]), said("\n", "\n"), kind="row")] * 2
    page = tree([*items, *rows], "md", notes=True)
    assert [item.findtext("blockquote/p") for item in page.iter("li")] == ["单于恼怒。"] * 2
    (table,) = page.iter("table")
    assert [[cell.text for cell in row] for row in table.iter("tr")] == [["甲[1]", None], ["一", None]] * 2


def test_a_translated_heading_is_one_entry_of_the_contents():
    book = [passage(JOY, kind="heading", level=1), passage(CHIEF)]
    for choices in ({"bilingual": True}, {"notes": True, "pinyin": True}, {"blank": True}, {"handout": True}):
        contents = etree.fromstring(ZipFile(io.BytesIO(written(book, "epub", **choices))).read("book/nav.xhtml"))
        assert [link.text for link in contents.iter("{*}a")] == ["不亦说乎？"]


@pytest.mark.parametrize("kind", ["html", "docx", "epub"])
def test_pinyin_is_ruby_and_a_handout_has_it_on_the_hard_characters(kind):
    every = list(zip("学而不亦说乎单于愠", "xué ér bù yì yuè hū chán yú yùn".split(), strict=True))
    assert rubies(tree(LESSON, kind, pinyin=True)) == every == rubies(tree(LESSON, kind, handout=True, pinyin=True))
    assert rubies(tree(LESSON, kind, handout=True)) == [("说", "yuè"), ("单", "chán"), ("愠", "yùn")]
    assert not rubies(tree(LESSON, kind, notes=True))


@pytest.mark.parametrize(
    ("character", "reading", "expected"),
    [("子", "zǐ", False), ("學", "xué", False), ("說", "yuè", True), ("謫", "zhé", True), ("𠀀", "hē", True)],
)
def test_a_character_is_hard_if_it_is_rare_or_read_unusually(character, reading, expected):
    assert is_hard(character, reading) == expected


def test_text_has_notes_and_pinyin_in_a_plain_form():
    assert written([passage(CHIEF, anchors=((2, 7),))], "text", notes=True, pinyin=True).decode() == (
        "单(chán)于(yú)[1]〔注7〕愠(yùn)。\n单于恼怒。〔注7〕\n[1] 单于（chán yú）：匈奴君主\n\n"
    )


@pytest.mark.parametrize("kind", PAGES)
def test_a_handout_has_source_notes_and_translation_in_turn(kind):
    book = [TITLE, passage(replace(JOY, pinyin=())), passage(replace(JOY, pinyin=()), replace(CHIEF, pinyin=()))]
    top = "学而不亦说[1]乎？不亦说[1]乎？单于[2]愠。注释[1]说（yuè）：同“悦”[2]单于（chányú）：匈奴君主译文"
    assert seen(book, kind, handout=True).startswith(top + "不也很高兴吗？" * 2 + "单于恼怒。")
    assert top in (blank := seen(book, kind, blank=True))
    assert "高兴" not in blank
    assert "恼怒" not in blank


def test_a_blank_handout_has_more_lines_for_a_longer_translation():
    def lines(text):
        paragraphs = docx.Document(io.BytesIO(written([passage(said("甲。", text))], "docx", blank=True))).paragraphs
        return sum(paragraph.style.name == "Blank" for paragraph in paragraphs)

    assert (lines("乙"), lines("乙" * 100)) == (1, 5)


def test_each_piece_of_a_handout_has_its_own_notes():
    assert seen(LESSON * 2, "text", handout=True, language="zh-Hant").count("注釋[1]说") == 2


@pytest.mark.parametrize("kind", PAGES)
@pytest.mark.parametrize("choice", ["notes", "handout"])
def test_markup_stays_text(kind, choice):
    book = [passage(said(MARKUP + "甲", "乙" + MARKUP, notes=[("甲", MARKUP)], work=MARKUP), refs=((0, MARKUP),))]
    assert (
        seen(book, kind, **{choice: True}).count("".join(MARKUP.split()))
        == 3 + (kind == "html" and choice == "notes") * 2
    )


def test_jsonl_has_each_field_only_where_it_applies():
    book = [TITLE, passage(JOY, CHIEF, refs=((0, "1a"), (5, "1b"), (7, "2a")))]
    assert [(one["origin"], one.get("work"), one.get("ref")) for one in records(book)] == [
        ("as-typed", None, None),
        ("anthology", "论语", "1a"),
        ("model", None, "1b"),
    ]
    assert not {"notes", "pinyin"} & set(records(book)[1])
    assert [one["notes"] for one in records(book, notes=True)[:2]] == [
        [],
        [{"start": 2, "end": 3, "word": "说", "pinyin": "yuè", "gloss": "同“悦”"}],
    ]


@given(st.dictionaries(st.integers(1, 9), st.sampled_from(["\n", "\r\n", "\n  "])), st.booleans())
def test_jsonl_offsets_hold_wherever_lines_were_wrapped(gaps, by_line):
    book = [passage(JOY, CHIEF, gaps=tuple(sorted(gaps.items()))), Passage(Paragraph("a\n", "verbatim"), [])]
    found = records(book, by_line=by_line, notes=True, pinyin=True)
    readings = [pair for one in found for pair in zip(one["source"], one["pinyin"], strict=True) if pair[1]]
    assert readings == list(zip("不亦说乎单于愠", "bù yì yuè hū chán yú yùn".split(), strict=True))
    words = [(one["source"][note["start"] : note["end"]], note["word"]) for one in found for note in one["notes"]]
    assert words == [("说", "说"), (f"单{gaps.get(6, '')}于",) * 2]


def test_html_names_each_reference_and_origin_where_it_changes():
    book = [TITLE, passage(JOY, JOY, refs=((0, "1a"),)), passage(JOY, CHIEF, refs=((0, "1a"), (3, "1b")))]
    page = tree(book, "html")
    assert [ref.text for ref in page.find_class("ref")] == ["1a", "1b"]
    assert [one.text_content() for one in page.find_class("origin")] == [
        "选本译文（模型撰写）Anthology (model-written) · 论语",
        "机器翻译Machine translation",
    ]
    assert page.xpath("//@data-origin") == ["as-typed", *["anthology"] * 3, "model"]


def test_a_fragment_has_the_bare_source():
    assert [one.text for one in html.fromstring(as_fragment(LESSON[1], 1, "zh-Hans")).find_class("original")] == [
        "不亦说乎？",
        "单于愠。",
    ]


def test_tmx_has_each_translated_sentence_once():
    root = etree.fromstring(written([*LESSON, passage(JOY, said("甲" + MARKUP, "乙\x01"))], "tmx", "zh-Hant"))
    required = {"creationtool", "creationtoolversion", "segtype", "o-tmf", "adminlang", "srclang", "datatype"}
    assert (root.get("version"), set(root.find("header").keys())) == ("1.4", required)
    assert root.xpath("body/tu[1]/tuv/@xml:lang") == [root.find("header").get("srclang"), "zh-Hant"]
    assert [unit.xpath("tuv/seg/text()") for unit in root.iter("tu")] == [
        ["不亦说乎？", "不也很高兴吗？"],
        ["单于愠。", "单于恼怒。"],
        ["甲" + MARKUP, "乙 "],
    ]


_SIDE = st.text("甲'=+-@＝\",;\t ", min_size=1, max_size=5).map(str.strip).filter(bool)


@given(st.lists(st.tuples(_SIDE, _SIDE), max_size=4, unique=True), st.sampled_from([",", "\t"]))
def test_pairs_are_safe_in_a_spreadsheet_and_read_back(pairs, delimiter):
    text = written([passage(said(*pair)) for pair in pairs], "pairs" if delimiter == "," else "pairs-tsv").decode()
    header, *rows = csv.reader(io.StringIO(text), delimiter=delimiter)
    assert header == ["source", "target"]
    assert not any(cell.startswith(tuple("=+-@＝")) for row in rows for cell in row)
    assert [tuple(map(unguarded, row)) for row in rows] == pairs


def test_a_handout_reads_back_without_its_ruby():
    for kind in ("docx", "epub"):
        assert "不亦说" in "".join(one.text for one in open_book(written(LESSON, kind, handout=True)).paragraphs())


@pytest.mark.parametrize(
    ("kind", "choice"), [("jsonl", "handout"), ("csv", "blank"), ("tmx", "notes"), ("csv", "pinyin")]
)
def test_what_a_format_cannot_hold_is_refused(kind, choice):
    with pytest.raises(GujiError, match="--format"):
        written(LESSON, kind, **{choice: True})
