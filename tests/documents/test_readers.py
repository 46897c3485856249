"""What the readers make of a file."""

from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pytest
from books import CLEAN, HEADING, PARAGRAPHS, WORD, wrapped, write_docx, write_epub
from docx.oxml import parse_xml
from hypothesis import given
from hypothesis import strategies as st

from guji_hf import GujiError
from guji_hf.documents import archive
from guji_hf.documents.formats import open_book, text_book

KANRIPO = """# -*- mode: mandoku-view -*-
#+TITLE: 雜錄
<pb:X_001-1a>¶
　雜錄卷一¶
唐杜　玢撰¶
杜玢京兆人也少好學博通經史元和三年舉進士¶
授校書郎帝聞其名(按舊史帝謂憲宗也時在位/三年矣方求直言之士於天)¶
<pb:X_001-1b>¶
(下)召玢問之¶
明年遷監察御史¶
"""


def outline(book):
    return [(one.kind, one.marker + one.text.strip()) for one in book.paragraphs() if one.text.strip()]


EXPECTED = [("heading", HEADING), *(("prose", paragraph) for paragraph in PARAGRAPHS)]


@pytest.mark.parametrize("width", [12, 17, 20, 26, 33])
@pytest.mark.parametrize(
    ("end", "indent", "between"), [("\n", "", ""), ("\r\n", "", "\r\n"), ("\r", "\u3000\u3000", "")]
)
def test_hard_wrapped_lines_are_joined(width, end, indent, between):
    text = HEADING + end + between.join(wrapped(indent + paragraph, width, end) for paragraph in PARAGRAPHS)
    assert outline(text_book(text)) == EXPECTED
    assert len(outline(text_book(text, by_line=True))) == len(text.split())


def test_bare_text_is_joined_too():
    bare = ["".join(filter(str.isalpha, paragraph)) for paragraph in PARAGRAPHS]
    assert [text for _, text in outline(text_book("".join(wrapped(one, 20) for one in bare)))] == bare


@pytest.mark.parametrize(
    "lines",
    [
        ["空山新雨后，", "天气晚来秋。", "明月松间照，", "清泉石上流。"],
        ["风急天高猿啸哀，渚清沙白鸟飞回", "无边落木萧萧下，不尽长江滚滚来", "万里悲秋常作客，百年多病独登台"],
        ["空山新雨后天气晚来秋", "明月松间照清泉石上流", "竹喧归浣女莲动下渔舟"],
        ["白日依山尽", "黄河入海流", "欲穷千里目，", "更上一层楼。"],
        [
            "大江东去，浪淘尽，千古风流人物。",
            "故垒西边，人道是，三国周郎赤壁。",
            "乱石穿空，惊涛拍岸，",
            "卷起千堆雪。",
        ],
        ["君不见黄河之水天上来，", "奔流到海不复回。", "君不见高堂明镜悲白发，", "朝如青丝暮成雪。"],
        ["帝高阳之苗裔兮，朕皇考曰伯庸", "摄提贞于孟陬兮，惟庚寅吾以降", "皇览揆余初度兮，肇锡余以嘉名"],
        [
            "陳涉少時，嘗與人傭耕，輟耕之壟上。〔一〕",
            "〔一〕傭，役也。",
            "二世元年七月，發閭左適戍漁陽。」〔二〕",
            "〔二〕在沛。",
        ],
        ["1. 子曰：「巧言令色，鮮矣仁！」", "2. 子曰：「君子不器，周而不比。", "3. 子曰：「溫故而知新。」"],
    ],
)
def test_verse_and_sayings_keep_their_lines(lines):
    assert outline(text_book("\n".join(lines))) == [("prose", line) for line in lines]


@given(
    st.lists(st.sampled_from([*PARAGRAPHS[0].partition("。"), PARAGRAPHS[1][:20], "\n", "\r\n", " ", "\u3000", "x"]))
)
def test_joining_loses_nothing(pieces):
    typed = ""
    for paragraph in text_book("".join(pieces)).paragraphs():
        characters = list(paragraph.text)
        for place, gap in paragraph.gaps:
            characters[place - 1] += gap
        typed += "".join(characters)
    assert typed == "".join(pieces)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "big5", "utf-16", "utf-16-be"])
def test_every_encoding_reads_alike(encoding):
    assert outline(open_book(CLEAN.encode(encoding))) == EXPECTED


def test_markdown_keeps_its_blocks():
    text = f"# {HEADING}\n\n{wrapped(PARAGRAPHS[0], 20)}\n> 子**曰**：善。\n\n3. 見[此](a.html)![圖](a.png)\n4. 乙\n"
    text += "\n```\n王曰\n```\n\n|甲|乙|\n|-|-|\n|王|帝|"
    book = open_book(text.encode(), name="a.md")
    assert outline(book) == [
        *EXPECTED[:2],
        ("prose", "> 子曰：善。"),
        ("prose", "3. 見此 (a.html)"),
        ("prose", "4. 乙"),
        ("verbatim", "```\n王曰\n```"),
        ("row", "甲\t乙"),
        ("row", "王\t帝"),
    ]
    assert book.skipped == {"image": 1}


def test_kanripo_commentary_is_lifted_out_of_its_sentence():
    book = text_book(KANRIPO)
    assert outline(book) == [
        ("heading", "雜錄卷一"),
        ("byline", "唐杜\u3000玢撰"),
        ("prose", "杜玢京兆人也少好學博通經史元和三年舉進士授校書郎帝聞其名召玢問之"),
        ("note", "〔注1〕按舊史帝謂憲宗也時在位三年矣方求直言之士於天下"),
        ("prose", "明年遷監察御史"),
    ]
    assert (book.title, list(book.paragraphs())[2].anchors) == ("雜錄", ((28, 1),))


def test_docx_runs_join_and_what_is_skipped_is_counted(tmp_path):
    document = docx.Document()
    document.add_heading(HEADING, 2)
    for text in PARAGRAPHS:
        paragraph = document.add_paragraph()
        for start in range(0, len(text), 4):
            paragraph.add_run(text[start : start + 4]).bold = bool(start % 8)
    for extra in (
        "<w:del {}><w:r><w:delText>刪</w:delText></w:r></w:del>",
        '<w:r {}><w:footnoteReference w:id="1"/><w:drawing/></w:r>',
    ):
        paragraph._p.append(parse_xml(extra.format(WORD)))
    for text in ("王曰善", "白日依山盡\n黃河入海流"):
        document.add_paragraph(text, "List Number")
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, "甲乙", strict=True):
        cell.text = text
    document.save(tmp_path / "a.docx")
    book = open_book(tmp_path / "a.docx")
    assert outline(book) == [
        *EXPECTED,
        ("prose", "1. 王曰善"),
        ("prose", "2. 白日依山盡\n黃河入海流"),
        ("row", "甲\t乙"),
    ]
    assert book.skipped == {"footnote": 1, "image": 1}  # the file lacks that footnote


def test_epub_follows_its_spine_and_names_its_chapters(tmp_path):
    pages = {
        "b": f'<p>{PARAGRAPHS[2][:9]}<span class="c7">治也。</span>{PARAGRAPHS[2][9:]}</p>'
        '<img src="x"/><aside epub:type="footnote">注</aside>',
        "a": f"<h2>{HEADING}</h2><div><p>\n  {wrapped(PARAGRAPHS[0], 9)}</p>明<b>年</b>{PARAGRAPHS[1][2:]}&nbsp;</div>",
    }
    book = open_book(
        write_epub(tmp_path / "a.epub", pages, "ab", {"a": "首", "b": "卷二"}, ".c7 { font-size: 0.75em }")
    )
    assert outline(book) == [*EXPECTED[:3], ("heading", "卷二"), EXPECTED[3], ("note", "〔注1〕治也。"), ("note", "注")]
    assert (book.title, book.skipped) == ("雜錄", {"image": 1})


def test_no_entity_is_resolved(tmp_path):
    (tmp_path / "secret").write_text("秘密", encoding="utf-8")
    doctype = f'<!DOCTYPE x [<!ENTITY a SYSTEM "{(tmp_path / "secret").as_uri()}"><!ENTITY b "秘密">]>'
    write_epub(tmp_path / "a.epub", {"a": doctype + "<html><body><p>王曰&a;&b;</p></body></html>"})
    write_docx(tmp_path / "a.docx", "<w:p><w:t>王曰&a;&b;</w:t></w:p>", doctype=doctype)
    for name in ("a.epub", "a.docx"):
        assert outline(open_book(tmp_path / name)) == [("prose", "王曰&a;&b;")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"%PDF-1.7\n1 0 obj", "PDF"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(99), "old"),
        ("a.docx", b"PK\x03\x04 cut short", "damaged"),
        ("a.epub", b"not an archive", "damaged"),
        ("a.txt", bytes(range(128)) * 3, "not plain text"),
        ("a.txt", "之".encode() * 1_000_001, "1,000,000 characters"),
        ("a.csv", "id,原文\n1,王怒".encode(), "--column with one of: 'id', '原文'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(name, content, cause):
    with pytest.raises(GujiError, match=cause):
        open_book(content, name=name)


def test_an_archive_that_unpacks_too_large_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MOST_UNPACKED_BYTES", 10**6)
    with pytest.raises(GujiError, match="over 1 MB"):
        open_book(write_epub(tmp_path / "a.epub", dict.fromkeys("abc", " " * 400_000)))
    with ZipFile(tmp_path / "a.zip", "w", ZIP_DEFLATED) as other:
        other.writestr("a.txt", "王曰")
    with pytest.raises(GujiError, match="Unpack"):
        open_book(tmp_path / "a.zip")
