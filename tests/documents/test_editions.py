"""Editions as libraries hand them out: their notes, references and titles."""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from books import PARAGRAPHS, WORD, epub, word, wrapped
from test_readers import KANRIPO, outline

from guji_hf.documents.formats import is_book, open_book, text_book
from guji_hf.documents.passage import Title, to_translate
from guji_hf.jobs.folder import _output_names

CBETA = """#【經文資訊】某藏 第 1 冊 No. 9 雜錄經
#--------------------
T01n0009_p0001a01║雜錄經卷第一
T01n0009_p0001a02║
T01n0009_p0001a03║　　唐沙門杜玢譯
T01n0009_p0001a04║如是我聞：一時，佛在舍衛國祇樹給孤獨
T01n0009_p0001a05(01)║園(梵語)，與大比丘眾俱。
T01n0009_p0001a06║爾時，世尊而說偈言：
T01n0009_p0001a07║　諸行無常，　　是生滅法，
T01n0009_p0001a08║　生滅滅已，　　寂滅為樂。
"""
TEI = """<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0" xmlns:cb="http://www.cbeta.org/ns/1.0" xml:id="X01n0009">
<teiHeader><titleStmt><title>Canon, No. 9 雜錄經</title></titleStmt>
<charDecl><char xml:id="CB1"><charProp><localName>composition</localName><value>[金*本]</value></charProp></char>
</charDecl></teiHeader><text><body><pb ed="X" n="0001a"/>
<lb ed="X" n="0001a01"/><lb ed="R1" n="0705a01"/><cb:div><cb:mulu>序</cb:mulu><head>雜錄<title>經</title>
<lb ed="X" n="0001a02"/>序</head><byline>唐杜玢譯</byline><p>持<g ref="#CB1">\U000f0001</g>入<app><lem>城</lem>
<rdg>村</rdg></app><note type="orig">城＝村</note>，得一百七
<lb ed="X" n="0001a03"/>十<note place="inline">或云八十</note>部。</p>
<lg><l>諸行無常，<caesura/>是生滅法。</l></lg><p cb:type="dharani">揭帝揭帝。</p></cb:div></body>
<back><cb:div type="apparatus"><p>校</p></cb:div></back></text></TEI>"""
PAGE = """<!-- saved from a site --><!DOCTYPE html><title>雜錄</title><script>var t = "帝"</script>
<nav><a href="/">首頁</a></nav><h2>卷一<span class="mw-editsection">[編輯]</span></h2>
<table><tr><td>目</td><td><span role="doc-pagebreak" title="12"></span>
杜玢，<a href="a">京兆</a><sup><a href="#cite_note-1">[1]</a></sup>人也。<br><br>少好&#23416;。<br><br><br><br><br>
</td></tr></table>
<ol><li id="cite_note-1"><a href="#cite_ref-1">↑</a> 京兆，郡名。</li></ol>"""
WIKI = """{{Textquality|50%}}{{header2
| title = 雜錄 | section = 杜玢傳 | author = [[作者:某|王某]] | next = [[../卷二|卷二]]
}}__NOTOC__
==卷一==
{{專|杜|玢}}，[[w:京兆郡|京兆]]人也。{{*|《[[舊史]]》-{云}-：{{另|玢|彬}}。}}'''少'''好學<ref>一作|孝。</ref>。
{{YL|元和三年|808年}}，-{zh-hans:举;zh-hant:舉}-進士。<!-- 待校 -->
# 帝崩。
# 王怒。
{| class="wikitable"
! 年 !! 事
|-
| style="a" | 元年 || 帝崩。
|}
[[File:a.png|thumb|像]][[Category:唐]][[en:Du]]{{唐朝作品}}
"""


def refs(book):
    return [one.refs for one in book.paragraphs()]


def test_cbeta_text_is_joined_and_cited():
    book = text_book(CBETA)
    assert outline(book) == [
        ("heading", "雜錄經卷第一"),
        ("byline", "唐沙門杜玢譯"),
        ("prose", "如是我聞：一時，佛在舍衛國祇樹給孤獨園，與大比丘眾俱。"),
        ("note", "〔注1〕梵語"),
        ("prose", "爾時，世尊而說偈言："),
        ("prose", "諸行無常，　　是生滅法，"),
        ("prose", "生滅滅已，　　寂滅為樂。"),
    ]
    assert refs(book)[2:4] == [((0, "T01n0009_p0001a04"), (18, "T01n0009_p0001a05")), ((0, "T01n0009_p0001a05"),)]
    assert (book.title, book.skipped) == ("雜錄經", {"header line": 1})


def test_kanripo_pages_are_cited_and_carry_over():
    assert refs(text_book(KANRIPO))[2:] == [
        ((0, "X_001-1a"), (28, "X_001-1b")),
        ((0, "X_001-1a"), (22, "X_001-1b")),
        ((0, "X_001-1b"),),
    ]


@pytest.mark.parametrize("width", range(13, 24))
def test_a_punctuated_edition_is_cut_only_between_paragraphs(width):
    """A paragraph may begin anywhere in a column, and a page may end anywhere in a sentence."""
    typed, count = "<pb:X_1a>¶\n", 0
    for paragraph in PARAGRAPHS * 3:
        for character in paragraph:
            if character.isalpha() and (count := count + 1) % width == 0:
                typed += "¶\n" if count % 3 else "\n<pb:X_2a>¶\n"
            typed += character
        typed += "\n\n"
    assert outline(text_book(typed)) == [("prose", paragraph) for paragraph in PARAGRAPHS * 3]


@pytest.mark.parametrize("name", ["a.xml", ""])
def test_tei_gives_the_text_that_its_editors_chose(name):
    book = open_book(TEI.encode(), name=name)
    assert outline(book) == [
        ("heading", "雜錄經序"),
        ("byline", "唐杜玢譯"),
        ("prose", "持[金*本]入城，得一百七十部。"),
        ("note", "〔注1〕或云八十"),
        ("prose", "諸行無常，　是生滅法。"),
        ("prose", "揭帝揭帝。"),
    ]
    assert refs(book)[2] == ((0, "X01n0009_p0001a02"), (13, "X01n0009_p0001a03"))
    assert isinstance(to_translate(list(book.paragraphs())[-1]), Title)
    assert book.title == "雜錄經"
    assert set(book.skipped) == {"header", "contents label", "variant reading", "collation note", "collation table"}


def test_tei_resolves_no_entity(tmp_path):
    (tmp_path / "secret").write_text("秘密", encoding="utf-8")
    doctype = f'<!DOCTYPE TEI [<!ENTITY a SYSTEM "{(tmp_path / "secret").as_uri()}"><!ENTITY b "秘密">]>'
    book = text_book(f'{doctype}<TEI><text><pb n="3"/><lb n="2"/><p>王曰&a;&b;。</p></text></TEI>')
    assert (outline(book), refs(book)) == ([("prose", "王曰&a;&b;。")], [((0, "3.2"),)])


@pytest.mark.parametrize(("name", "encoding"), [("a.HTM", "gb18030"), ("a.txt", "utf-8"), ("a.xml", "utf-16")])
def test_a_web_page_is_read_without_its_navigation(name, encoding):
    book = open_book(PAGE.encode(encoding), name=name)
    texts = ["卷一", "目", "杜玢，京兆人也。", "〔注1〕京兆，郡名。", "少好學。"]
    assert [text for _, text in outline(book)] == texts
    assert (book.title, book.skipped, refs(book)[2]) == ("雜錄", {"navigation element": 2}, ((0, "12"),))


@pytest.mark.parametrize("name", ["a.wiki", "a.txt"])
def test_wikitext_is_read_as_wikisource_shows_it(name):
    book = open_book(WIKI.encode(), name=name)
    assert outline(book) == [
        *(("heading", "雜錄"), ("heading", "杜玢傳"), ("byline", "王某"), ("heading", "卷一")),
        *(("prose", "杜玢，京兆人也。少好學。"), ("note", "〔注1〕《舊史》云：玢。"), ("note", "〔注2〕一作|孝。")),
        *(("prose", "元和三年，舉進士。"), ("prose", "1. 帝崩。"), ("prose", "2. 王怒。")),
        *(("row", "年\t事"), ("row", "元年\t帝崩。")),
    ]
    assert (book.title, book.skipped["template field"], book.skipped["image"]) == ("雜錄", 2, 1)


def test_an_epub_footnote_goes_to_its_link():
    body = '<p>甲<a epub:type="noteref" href="#a">1</a><a href="#b"><sup>2</sup></a>乙'
    body += '<a epub:type="noteref" href="notes.xhtml#c">3</a>。</p>'
    body += '<aside epub:type="footnote" id="a" hidden=""><p>丙。</p><p>丁。<a href="#r">↩</a></p></aside>'
    body += '<ol><li class="footnote"><a id="b"/>戊。</li></ol><ol><li epub:type="endnote" id="d">己。</li></ol>'
    book = open_book(epub(body))
    notes = [("note", text) for text in ("〔注1〕丙。\n丁。", "〔注2〕戊。", "1. 己。")]
    assert outline(book) == [("prose", "甲乙[3]。"), *notes]
    assert (next(book.paragraphs()).anchors, book.skipped) == (((1, 1), (1, 2)), {})


def test_word_footnotes_and_endnotes_are_notes():
    run = '<w:r><w:t>{}</w:t><w:{}noteReference w:id="2"/></w:r>'
    stream = BytesIO(word(f"<w:p>{run.format('陳勝', 'foot')}{run.format('怒。', 'end')}</w:p>"))
    with ZipFile(stream, "a") as archive:
        for kind, text in (("footnote", " 字涉。"), ("endnote", "恚也。")):
            note = f'<w:{kind} w:id="2"><w:p><w:r><w:{kind}Ref/><w:t>{text}</w:t></w:r></w:p></w:{kind}>'
            archive.writestr(f"word/{kind}s.xml", f"<w:{kind}s {WORD}>{note}</w:{kind}s>")
    book = open_book(stream.getvalue())
    assert outline(book) == [("prose", "陳勝怒。"), ("note", "〔注1〕字涉。"), ("note", "〔注2〕恚也。")]
    assert (next(book.paragraphs()).anchors, book.skipped) == (((2, 1), (4, 2)), {})


def test_bold_and_centred_titles_are_kept_but_verse_is_not():
    bold = "<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>{}</w:t></w:r></w:p>".format
    centred = '<w:p><w:pPr><w:jc w:val="center"/></w:pPr><w:r><w:t>{}</w:t></w:r></w:p>'.format
    verse = ["白日依山尽", "黄河入海流", "欲穷千里目", "更上一层楼"]
    body = (
        bold("生于忧患，死于安乐")
        + centred("孟子")
        + bold("舜发于畎亩之中。")
        + "".join(map(centred, ["登楼", *verse]))
    )
    found = [(one.kind, isinstance(to_translate(one), Title)) for one in open_book(word(body)).paragraphs()]
    assert found == [("heading", True), ("byline", True), ("prose", False), ("heading", True), *[("prose", False)] * 4]


def test_markdown_footnotes_and_small_print_are_notes():
    text = (
        "陽城[^甲]人<small>縣名。</small>也。<br><u>王</u>怒[^乙]。\n\n<!-- 待校 -->\n\n[^甲]: 地名。\n\n    在楚。\n"
    )
    book = open_book(text.encode(), name="a.md")
    assert outline(book) == [
        ("prose", "陽城人也。\n王怒[^乙]。"),
        ("note", "〔注2〕縣名。"),
        ("note", "〔注1〕地名。\n在楚。"),
    ]
    first = next(book.paragraphs())
    assert (first.anchors, first.tags) == (((2, 1), (3, 2)), ((6, "<br>"), (6, "<u>"), (7, "</u>")))


def test_rows_keep_their_cells():
    rows = [
        "年\t秦\t魏\t楚",
        "元年\t衛鞅入秦。\t十\t九",
        "二\t天子致胙。\t十一\t十",
        "\t\t\t十",
        "三\t與魏戰元里。\t十二\t",
    ]
    assert [(one.kind, one.text) for one in text_book("\n".join(rows)).paragraphs()] == [
        ("row", row + "\n" * (row != rows[-1])) for row in rows
    ]


def test_a_chapter_title_does_not_swallow_its_first_sentence():
    title = "第一回 宴桃园豪杰三结义，斩黄巾英雄首立功"
    assert outline(text_book(f"{title}\n{wrapped(PARAGRAPHS[0], 20)}")) == [
        ("heading", title),
        ("prose", PARAGRAPHS[0]),
    ]


def test_a_folder_takes_tei_but_not_other_xml(tmp_path):
    for name, text in (("a.xml", TEI), ("b.xml", "<rss/>"), ("c.wiki", ""), ("d.svg", "")):
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert [file.name for file in sorted(tmp_path.iterdir()) if is_book(file)] == ["a.xml", "c.wiki"]
    names = _output_names([*map(Path, ["a.xml", "a.txt", "b.wiki", "c.html"])], None)
    assert list(map(str, names)) == ["a.xml.txt", "a.txt", "b.txt", "c.html"]


def test_the_brackets_of_a_composed_character_are_no_note():
    book = text_book("T01n0001_p0001a01║持[(台/十)*力]入(一作[薩/女])城。")
    assert outline(book) == [("prose", "持[(台/十)*力]入城。"), ("note", "〔注1〕一作[薩/女]")]


@pytest.mark.parametrize(
    ("name", "page", "end"), [("a.html", "{}", "<br>\n"), ("a.html", "<pre>{}</pre>", "\n"), ("a.wiki", "{}", "\n")]
)
def test_wrapped_lines_of_a_page_are_joined(name, page, end):
    typed = page.format("".join(wrapped(paragraph, 20, end) for paragraph in PARAGRAPHS))
    assert "".join(one.text for one in open_book(typed.encode(), name=name).paragraphs()).split() == PARAGRAPHS


def test_a_bold_title_in_markdown_is_kept_but_is_no_heading():
    title = next(open_book(f"**小石潭记**\n\n{PARAGRAPHS[0]}".encode(), name="a.md").paragraphs())
    assert (title.kind, type(to_translate(title))) == ("prose", Title)
