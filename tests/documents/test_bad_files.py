"""A damaged, swollen or foreign file is read, or refused in one line."""

import io
from pathlib import Path
from random import Random
from zipfile import ZipFile

import pytest
from books import CLEAN, epub, word
from test_editions import CBETA, PAGE, TEI, WIKI
from test_nothing_lost import written
from test_readers import KANRIPO, outline

from guji_hf import GujiError
from guji_hf.documents.formats import check_text_output, open_book, output_format, text_book
from guji_hf.documents.table import parse_glossary

PARAGRAPH = "<w:p><w:r><w:t>帝崩。</w:t></w:r></w:p>"
SAMPLES = {
    "a.txt": CLEAN.encode("gb18030"),
    "kanripo.txt": KANRIPO.encode(),
    "a.md": "---\na: 甲\n---\n# 卷一\n> 1. 帝[崩](a)。\n\n|甲|乙|\n|-|-|\n|王|帝|\n```\n王\n```\n".encode(),
    "cbeta.txt": CBETA.encode(),
    "a.html": PAGE.encode(),
    "a.xml": TEI.encode(),
    "a.wiki": WIKI.encode(),
    "notes.md": "帝[^1]<small>注<b>也</b></small>崩。<br>\n\n<!-- a -->\n\n[^1]: 王。\n\n    怒。\n".encode(),
    "a.csv": '书目\nid,原文,译文\n1,"王怒。\n乃止。",王\n2,帝崩。,帝\n'.encode(),
    "a.jsonl": '{"id": 1, "原文": "王怒。", "译文": "王"}\n{"原文": "帝崩。\\ud800", "译文": "帝"}\n'.encode(),
    "a.epub": epub('<h1>卷一</h1><ol start="2"><li>帝<small>注</small>崩。</li></ol><tr><td>甲</td><td>乙</td></tr>'),
    "a.docx": word(f'<w:p><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:p><w:tr><w:tc>{PARAGRAPH}</w:tc><w:tc/></w:tr>'),
}
SPLINTERS = [
    piece.encode() for piece in [*"<>/&\"'[](){}|,;#¶-*`=\\\0\r\n\t 9帝", "<![", "<!--", "<?", "&#", "9" * 5000]
]


def damaged(content, random):
    for _ in range(random.randint(1, 4)):
        start = random.randint(0, len(content))
        end = start + random.choice([0, 0, 1, 3, 30])
        middle = random.choice([b"", content[start:end] * 3, random.randbytes(1), *random.sample(SPLINTERS, 5)])
        content = content[:start] + middle + content[end:]
    return content


def damaged_inside(content, random):
    source, stream = ZipFile(io.BytesIO(content)), io.BytesIO()
    chosen = random.choice([*source.namelist(), *source.namelist()[-1:] * 4])
    with ZipFile(stream, "w") as archive:
        for member in source.namelist():
            archive.writestr(member, damaged(source.read(member), random) if member == chosen else source.read(member))
    return stream.getvalue()


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_read_or_refused_in_one_line(name):
    random, read = Random(name), 0
    for number in range(150):
        damage = damaged_inside if name.endswith(("epub", "docx")) and number % 4 else damaged
        content = damage(SAMPLES[name], random)
        try:
            book = open_book(content, name=name, column="原文", column_if_table=True)
        except GujiError as error:
            assert "\n" not in str(error)
        else:  # what was accepted is not refused halfway through the work
            written(book, random.choice([book.format, "bilingual", "jsonl", "html", "md", "docx", "epub"]))
            read += 1
    assert read


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_a_damaged_glossary_is_read_or_refused_in_one_line(name):
    random, sample = Random(name), SAMPLES[name].replace("。\n乃".encode(), b"")
    for _ in range(300):
        try:
            assert all(parse_glossary(damaged(sample, random).decode(errors="ignore"), name).values())
        except GujiError as error:
            assert "\n" not in str(error)


# Each of these would take minutes or years if its reading were not linear.
@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.md", lambda: ("---\n" + "-注: 甲\n" * 200 + "\n帝崩。").encode()),
        ("a.md", lambda: ("```\n" + "`" * 2 + "a" + "`" * 100_000 + "a\n帝崩。").encode()),
        ("a.txt", lambda: ("<pb:a>\n" + "<pb:" * 100_000 + "\n帝崩。").encode()),
        ("a.md", lambda: ("[^" * 5_000 + "\n\n帝崩。").encode()),
        *(
            ("a.wiki", lambda piece=piece: ("帝崩。\n" + piece * 5_000).encode())
            for piece in ("{{a|", "[[a|", "<ref>", "<b ", "\n{|\n|", "=a", "-{", "[http://a ", "{{a|[[b|}}]]")
        ),
        ("a.wiki", lambda: ("帝崩。" + "\n{|\n|" * 60 + "\n|}" * 60 + "{{a|\n==" * 60 + "}}" * 60).encode()),
        ("a.epub", lambda: epub("<p>甲" + " " * 400_000 + "帝崩。</p>")),
        ("a.epub", lambda: epub("<small>" * 15_000 + "</b>" * 15_000 + "帝崩。")),
        ("a.epub", lambda: epub("帝崩。", ".a" + "a" * 200_000 + ".a{" * 20_000 + "/* " * 20_000)),
    ],
)
def test_repeated_markup_is_read(name, make):
    assert "帝崩。" in written(open_book(make(), name=name), "md")


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.epub", lambda: epub("<p>帝崩。</p>" + "<p/>" * 500_000), "too much markup"),
        ("a.epub", lambda: epub("<p>帝崩。</p>" + "&#32;" * 500_000), "too much markup"),
        ("a.docx", lambda: word(PARAGRAPH + "<w:p/>" * 500_000), "too much markup"),
        ("a.html", lambda: b"<p>" * 3_000_001, "too much markup"),
        ("a.wiki", lambda: b"{{" * 1_500_001, "too much markup"),
        ("a.xml", lambda: b"<TEI>" + b"<p>" * 5000, "Cannot read a.xml"),
        ("a.xml", lambda: "<rss>帝崩。</rss>".encode(), "is XML, but not TEI"),
        ("a.md", lambda: ("> # 甲\n乙\n" * 2000).encode(), "too tangled"),
        ("a.csv", lambda: ("原文" + "," * 2000 + "\n帝崩。" * 2000).encode(), "unused columns"),
    ],
)
def test_swollen_markup_is_refused(name, make, cause):
    with pytest.raises(GujiError, match=cause):
        open_book(make(), name=name, column="原文", column_if_table=True)


@pytest.mark.parametrize(
    ("name", "content"), [("a.docx", word("<w:p/>" * 3000)), ("a.md", b"[](a)" * 1000)], ids=["w", "m"]
)
def test_markup_counts_towards_a_limit_on_characters(name, content):
    open_book(content, name=name, check=(counts := []).append)
    assert max(counts) > 100


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("a.json", '{"title": "靜夜思"}', "JSON"),
        ("a.txt", '[\n  {\n    "title": "靜夜思"', "JSON"),
        ("", '["床前明月光", "疑是地上霜"]', "JSON"),
        ("a.MHT", "<p>帝崩。</p>", "a web archive"),
        ("a.tmx", "<tmx/>", "a translation memory"),
        ("", "1\n00:00:01,000 --> 00:00:02,000\n帝崩。", "a subtitle file"),
    ],
)
def test_a_structured_file_is_not_taken_for_prose(name, text, kind):
    with pytest.raises(GujiError, match=f"is {kind}, which cannot be read"):
        open_book(text.encode(), name=name)


@pytest.mark.parametrize("text", ["[1] 帝崩。", "{帝}崩。", '["帝"]崩。', "<論語>曰：善。"])
def test_brackets_do_not_make_a_text_structured(text):
    assert outline(open_book(text.encode(), name="a.1")) == [("prose", text)]


BOOKS = {
    "prose": text_book("帝崩。"),
    "csv": text_book("id,原文\n1,帝崩。", "原文"),
    "tsv": text_book("id\t原文\n1\t帝崩。", "原文"),
    "jsonl": text_book('{"原文": "帝崩。"}', "原文"),
    "lines": open_book("帝崩。".encode(), name="a.csv", by_line=True),
}


@pytest.mark.parametrize(
    ("book", "asked", "name", "expected"),
    [
        *(("prose", None, f"a.{extension}", None) for extension in "json xml srt pdf XLSX zip".split()),
        ("prose", None, "a.tmx", "tmx"),
        ("prose", None, "a.csv", "pairs"),
        ("prose", None, "a.TSV", "pairs-tsv"),
        ("prose", "pairs", "a.tmx", None),
        ("prose", "text", "a.csv", None),
        ("csv", "pairs", "a.csv", "pairs"),
        ("csv", None, "a.tmx", "tmx"),
        ("prose", "text", "a.tmx", None),
        ("prose", "bilingual", "a.docx", None),
        ("prose", "docx", "a.txt", None),
        ("prose", "bilingual", "a.md", "bilingual"),
        ("prose", "jsonl", "a.json", "jsonl"),
        ("prose", "epub", "a", "epub"),
        ("prose", None, "a.zh", "text"),
        ("csv", None, "a.csv", "csv"),
        ("csv", None, "a.tsv", None),
        ("csv", "html", "a.csv", None),
        ("tsv", None, "a.tsv", "csv"),
        ("tsv", None, "a.csv", None),
        ("jsonl", None, "a.jsonl", "records"),
        ("jsonl", None, "a.json", None),
        ("jsonl", None, "a.csv", None),
        ("lines", None, "a.csv", "text"),
    ],
)
def test_an_output_is_what_its_extension_promises(book, asked, name, expected):
    if expected:
        assert output_format(BOOKS[book], asked, Path(name)) == expected
    else:
        with pytest.raises(GujiError, match=r"\.(txt|tsv|csv|jsonl|docx|tmx)"):
            output_format(BOOKS[book], asked, Path(name))


def test_plain_text_is_not_written_under_another_name():
    check_text_output(Path("a.txt"))
    with pytest.raises(GujiError, match=r"not \.docx"):
        check_text_output(Path("a.docx"))
