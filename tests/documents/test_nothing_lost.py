"""Every Han character that a file shows is translated, kept as typed, or counted as skipped."""

import csv
import io
import json
import re
from collections import Counter
from itertools import count
from zipfile import ZipFile

import pytest
from books import epub, word
from hypothesis import example, given
from hypothesis import strategies as st
from lxml import html
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from test_readers import outline

from guji_hf.core.results import Note, Sentence
from guji_hf.core.text.characters import han_only
from guji_hf.documents.formats import open_book
from guji_hf.documents.passage import Passage, to_translate
from guji_hf.documents.writing import write_book

SHOWN, UNSEEN = "文", "密"  # in a generated file, each 文 becomes a character of its own


def numbered(template):
    codes = count(0x20000)
    return "".join(chr(next(codes)) if character == SHOWN else character for character in template)


def written(book, kind):
    """What a reader of the output sees, if the translator copies."""

    def copied(paragraph):
        text = str(to_translate(paragraph))
        pinyin = tuple("wén" * bool(han_only(character)) for character in text)
        notes = tuple(Note(n, n + 1, text[n], "wén", "字") for n, reading in enumerate(pinyin[:5]) if reading)
        sentence = Sentence(text, text, 0, len(text), 1.0, (), "historical", 1.0, notes=notes, pinyin=pinyin)
        return Passage(paragraph, [sentence] if text else [])

    kind, *choices = kind.split()
    passages = map(copied, book.paragraphs())
    write_book(stream := io.BytesIO(), passages, kind, "", "zh-Hans", **dict.fromkeys(choices, True))
    if kind in ("docx", "epub"):
        archive = ZipFile(stream)
        return "".join(archive.read(member).decode() for member in archive.namelist())
    text = stream.getvalue().decode()
    if kind == "md":
        text = (
            MarkdownIt("commonmark", {"maxNesting": 200})
            .enable("table")
            .use(footnote_plugin, move_to_end=False)
            .render(text)
        )
    return html.fromstring(f"<div>{text}</div>").text_content() if kind in ("md", "html") else text


def check(book, typed, kind):
    shown = Counter(character for character in han_only(typed) if character >= "\U00020000")
    read = Counter("".join(paragraph.text for paragraph in book.paragraphs()))
    assert {character: read[character] for character in shown} == shown
    output = written(book, kind)
    if kind in ("tmx", "pairs", "pairs-tsv"):  # a memory holds only what is translated
        shown = set(shown) & set("".join(map(to_translate, book.paragraphs())))
    assert set(shown) <= set(output)
    assert UNSEEN not in output


def soup(*pieces):
    """Pieces in any order, now and then repeated."""
    piece = st.sampled_from([*pieces, "文", "文文文。", "文文，文文", "\n"])
    repeated = st.tuples(piece, st.sampled_from([1] * 12 + [2, 12, 70])).map(lambda found: found[0] * found[1])
    return st.lists(repeated, max_size=25).map("".join)


_PAGES = [
    kind + choices
    for kind in ("text", "html", "md", "docx", "epub")
    for choices in ("", " bilingual", " notes pinyin", " handout", " blank")
]
KINDS = st.sampled_from([*_PAGES, "bilingual", "jsonl", "jsonl notes pinyin", "tmx", "pairs", "pairs-tsv"])


@given(
    soup("文" * 20 + "\n", "\r\n", "\r", "¶\n", "#", "(", ")", "/", "* ", "\t", " ", "\u3000", "卷一\n", "1. "), KINDS
)
def test_plain_text(template, kind):
    check(open_book((typed := numbered("文。\n" + template).replace("¶", "。¶")).encode()), typed, kind)


@given(soup("文" * 20 + "¶\n", "¶", "(", ")", "/", "\n* ", "\n#1", "<pb:X_1a>", "<md:", ">", "&KR1;", "\u3000"), KINDS)
def test_kanripo(template, kind):
    typed = numbered(f"# -*- mode: mandoku -*-\n#+PROPERTY: JUAN {UNSEEN}\n{template}")
    check(book := open_book(typed.encode()), typed, kind)
    assert book.skipped == {"header line": 1}


@given(
    soup(
        *(
            "\n\n",
            "- ",
            "> ",
            "1. ",
            "  ",
            "# ",
            "|",
            "\n|文|文|\n|-|-|\n",
            "|文|文|文|\n",
            "```",
            "\n~~~文\n",
            "\n---\n",
        ),
        *("\n===\n", "*", "**", "`", "[", "]", "(", ")", '[文](文 "文")', "<a:文>", "<b>", "\\", "[文]: 文", "&amp;"),
        *("[^1]", "\n[^1]: ", "    ", "<small>", "</small>", "<br>", "<div>", "</b>", "<!-- -->"),
    ),
    st.sampled_from(["", "---\n文: 文\n---\n"]),
    KINDS,
)
@example("".join(f"{'  ' * depth}- 文\n" for depth in range(70)) + "\n文", "", "text")
def test_markdown(template, front, kind):
    book = open_book((typed := numbered(front + template)).encode(), name="a.md")
    has_fence = "~~~" in typed or "```" in typed  # whose language is kept, but not rendered
    check(book, typed, "text" if kind.startswith("md") and has_fence else kind)


_TAGS = "p div h2 li ol table tr td pre font small b a ruby blockquote body html head".split()
_FOOTNOTES = ('<a href="#n">', '<aside id="n" epub:type="footnote">', "</aside>", '<a href="#n">[1]</a>', "<note>")


@given(
    soup(
        *(tag for name in _TAGS for tag in (f"<{name}>", f"</{name}>")),
        *("<br/>", "<p/>", "<script/>", "<![CDATA[文]]>", '<span class="zhu">', "</span>", "&nbsp;", "& ", "< ", " "),
        *(f"<!--{UNSEEN}-->", f"<script>{UNSEEN}</script>", f"<span hidden>{UNSEEN}</span>", f"<rt>{UNSEEN}</rt>"),
        *_FOOTNOTES,
    ),
    KINDS,
)
@example("<font>文<br/>" * 3000, "text")
def test_epub(template, kind):
    check(book := open_book(epub(typed := numbered(template))), typed, kind)
    assert book.skipped.total() == typed.count("<span hidden>") + typed.count("<rt>")


@given(soup(*(f"<{end}{name}>" for name in _TAGS for end in ("", "/")), *_FOOTNOTES, "<br>", "& ", "&#32;"), KINDS)
def test_html(template, kind):
    check(open_book((typed := numbered(template)).encode(), name="a.html"), typed, kind)


@given(soup("\nT01n0001_p0001a01║", "\nT01n0001_p0001a02(03)║", "(", ")", "/", "文" * 17, "\u3000", "[文*文]"), KINDS)
def test_cbeta(template, kind):
    check(book := open_book((typed := f"#【經文資訊】{UNSEEN}\n" + numbered("文" + template)).encode()), typed, kind)
    assert book.skipped == {"header line": 1}


@given(
    soup(
        *(
            "{{*|",
            "{{專|",
            "}}",
            "[[",
            "]]",
            "{",
            "}",
            "[",
            "]",
            "|",
            "=",
            "==",
            "\n==",
            "\n*",
            "\n#",
            "\n;",
            ":",
            "''",
        ),
        *("\n{|\n", "\n|-\n", "\n|", "||", "\n!", "\n|}\n", "-{", "}-", "<ref>", "</ref>", "<poem>", "<b>", "<", "&"),
        *("<nowiki>", "</nowiki>", "[[a|文]]", "[http://a 文]", "{{另|文}}", "<!-- -->"),
    ),
    KINDS,
)
def test_wikitext(template, kind):
    book = open_book((typed := numbered(template)).encode(), name="a.wiki")
    if not book.skipped and not re.search(r"(?s)\[\[[^a].*\|", typed):  # a link does not show its target
        check(book, typed, kind)


def _within(inner, *wrappers):
    return st.tuples(st.sampled_from(wrappers), st.lists(inner, max_size=3)).map(lambda w: w[0].format("".join(w[1])))


_TEI = st.recursive(
    st.sampled_from(
        [
            *(
                "文",
                "文文，文。",
                '<lb n="1"/>',
                '<pb n="2">文</pb>',
                "<g>文</g>",
                "<unclear>文</unclear>",
                "<!-- -->文",
            ),
            f"<app><lem>文</lem><rdg>{UNSEEN}</rdg></app>",
            f"<choice><sic>{UNSEEN}</sic>文<corr>文</corr></choice>",
            f'<note type="orig">{UNSEEN}</note>',
        ]
    ),
    lambda inner: _within(
        inner, *(f"<{tag}>{{}}</{tag}>" for tag in "div p head l note row cell item byline title script".split())
    ),
    max_leaves=12,
)


@given(_TEI, KINDS)
def test_tei(template, kind):
    typed = numbered(f"<TEI><text>{template}</text></TEI>")
    check(book := open_book(typed.encode()), typed, kind)
    assert book.skipped.total() == typed.count(UNSEEN)


_RUNS = st.recursive(
    st.sampled_from(
        [
            "<w:r><w:t>文文。</w:t><w:br/><w:tab/><w:t>文</w:t></w:r>",
            '<w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>文</w:t></w:r>',
            f"<w:r><w:rPr><w:vanish/></w:rPr><w:t>{UNSEEN}</w:t></w:r>",
            f"<w:del><w:r><w:delText>{UNSEEN}</w:delText></w:r></w:del>",
            f"<w:r><w:instrText>{UNSEEN}</w:instrText></w:r>",
            f"<w:r><w:ruby><w:rt><w:t>{UNSEEN}</w:t></w:rt><w:rubyBase><w:r><w:t>文</w:t></w:r></w:rubyBase></w:ruby></w:r>",
            "<w:r><AlternateContent><Choice><symEx/></Choice><Fallback><w:t>文</w:t></Fallback></AlternateContent></w:r>",
        ]
    ),
    lambda inner: _within(inner, *(f"<w:{tag}>{{}}</w:{tag}>" for tag in ("ins", "hyperlink", "smartTag", "moveTo"))),
    max_leaves=4,
)
_WORD_BLOCKS = st.recursive(
    _within(_RUNS, "<w:p>{}</w:p>", '<w:p><w:pPr><w:pStyle w:val="Title"/><w:rPr><w:vanish/></w:rPr></w:pPr>{}</w:p>'),
    lambda inner: (
        _within(inner, "<w:sdt><w:sdtContent>{}</w:sdtContent></w:sdt>")
        | _within(_within(_within(inner, "<w:tc>{}</w:tc>"), "<w:tr>{}</w:tr>"), "<w:tbl>{}</w:tbl>")
    ),
    max_leaves=6,
)


@given(st.lists(_WORD_BLOCKS, max_size=4).map("".join), KINDS)
def test_docx(template, kind):
    check(book := open_book(word(typed := numbered(template))), typed, kind)
    assert bool(book.skipped["hidden passage"]) == ("<w:vanish/></w:rPr><w:t>" in typed)


_CELL = st.lists(st.sampled_from(["文", "文。", ",", "，", ";", "\t", '"', "\n", " ", "1"]), max_size=4).map("".join)


@given(st.lists(st.tuples(_CELL, _CELL), max_size=5), st.sampled_from([",", ";", "\t", "json"]))
def test_tables(rows, delimiter):
    if delimiter == "json":
        typed = "".join(json.dumps({"note": note, "text": text}, ensure_ascii=False) + "\n" for note, text in rows)
    else:
        csv.writer(file := io.StringIO(), delimiter=delimiter).writerows([("note", "text"), *rows])
        typed = file.getvalue()
    book = open_book((typed := numbered(typed)).encode(), column="text")
    asked = han_only("".join(paragraph.text for paragraph in book.paragraphs()))
    assert len(asked) == sum(text.count(SHOWN) for _, text in rows)
    assert Counter(han_only(written(book, book.format))) == Counter(han_only(typed) + asked)


def test_a_row_keeps_the_cells_beyond_its_header():
    book = open_book("|甲|乙|\n|-|-|\n|帝崩。|善。|太后怒。|\n|丙|\n# 卷二".encode(), name="a.md")
    assert [one.text for one in book.paragraphs()] == ["甲\t乙\t\n", "帝崩。\t善。\t太后怒。\n", "丙\t\t\n", "卷二\n"]


def test_a_deep_list_keeps_its_items():
    text = "".join(f"{'  ' * depth}- 帝崩。\n" for depth in range(20))
    assert outline(open_book(f"{text}\n# 卷二".encode(), name="a.md")) == [
        *(("prose", line) for line in text.splitlines()),
        ("heading", "卷二"),
    ]


def test_pilcrows_alone_do_not_make_a_kanripo_text():
    lines = ["#1 帝崩。¶", "太后大怒(一作悲)。¶", "# 王怒。¶"]
    assert outline(open_book("\n".join(lines).encode())) == [("prose", line) for line in lines]
    assert outline(open_book("帝聞其名(舊史)召問之¶\n明年遷監察御史¶".encode()))[1] == ("note", "〔注1〕舊史")


@pytest.mark.parametrize(
    ("name", "is_note"),
    [(name, True) for name in ("zhu", "jiazhu", "a zhu-1", "inlineNote", "夹注", "small_text")]
    + [(name, False) for name in ("zhuanming", "zhuti", "zhuan", "denote", "small-caps", "glossary-term")],
)
def test_a_class_marks_commentary_only_as_a_whole_word(name, is_note):
    found = outline(open_book(epub(f'<p>陈胜者，<span class="{name}">阳城</span>人也。</p>')))
    assert found[0] == ("prose", "陈胜者，人也。" if is_note else "陈胜者，阳城人也。")


@pytest.mark.parametrize(
    ("body", "texts", "skipped"),
    [
        ("<h2>卷一<p>甲<p>乙<ul><li>丙<li>丁</ul>", ["卷一", "甲", "乙", "- 丙", "- 丁"], {}),
        ("<table><tr><td>甲<td>乙<tr><td>丙<td>丁</table>戊", ["甲\t乙", "丙\t丁", "戊"], {}),
        ("<p><ruby>单<rp>(<rt>chán<rp>)</ruby>于</p>", ["单于"], {"ruby annotation": 1}),
        ('<p>甲<aside epub:type="footnote"><p>注</p></aside>乙</p>', ["甲乙", "〔注1〕注"], {}),
        ("<!DOCTYPE html><html><head><title>题<body><p>甲", ["甲"], {}),
        ("<p>甲</p><!-- <p>乙</p>", ["甲"], {"damaged passage": 1}),
        ("<p>甲</p><style><p>乙</p>", ["甲"], {"damaged passage": 1}),
        ('<p>甲<b class="key">乙</b><b style="display: none">丙</b></p>', ["甲"], {"hidden passage": 2}),
        ('<p class="print">甲</p><p class="inner">乙</p><p class="key shown">丙</p>', ["甲", "乙", "丙"], {}),
    ],
)
def test_a_page_is_read_as_it_is_shown(body, texts, skipped):
    css = "i, .key {display:none} .shown {display:block} @media print { .print {display:none} } a .inner {display:none}"
    book = open_book(epub(body, css))
    assert ([text for _, text in outline(book)], book.skipped) == (texts, skipped)


def test_text_that_a_word_style_hides_is_counted_and_not_printed():
    styles = '<w:style w:styleId="a"><w:rPr><w:vanish/></w:rPr></w:style>'
    styles += '<w:style w:styleId="key"><w:basedOn w:val="a"/></w:style>'
    book = open_book(
        word(
            '<w:p><w:r><w:t>答案：</w:t></w:r><w:r><w:rPr><w:rStyle w:val="key"/></w:rPr><w:t>甲</w:t></w:r></w:p>'
            '<w:p><w:pPr><w:pStyle w:val="key"/></w:pPr><w:r><w:t>乙</w:t></w:r><w:r><w:t>丙</w:t></w:r>'
            '<w:r><w:rPr><w:vanish w:val="false"/></w:rPr><w:t>丁</w:t></w:r></w:p>',
            styles,
        )
    )
    assert (outline(book), book.skipped) == ([("prose", "答案："), ("prose", "丁")], {"hidden passage": 2})
