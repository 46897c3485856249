"""Each output format, read back by something else."""

import csv
import io
import json
from zipfile import ZipFile

import docx
import pytest
from books import CLEAN, HEADING, PARAGRAPHS, wrapped
from lxml import etree, html
from markdown_it import MarkdownIt
from test_readers import KANRIPO

from guji_hf import GujiError
from guji_hf.documents.formats import open_book, output_format, text_book
from guji_hf.documents.table import read_memory
from guji_hf.jobs.book import Job

MARKUP = "<script>alert(1)</script> *a* [b](c) &amp; \x01"


@pytest.fixture
def written(translator):
    def write(book, kind):
        Job(translator).write(text_book(book) if isinstance(book, str) else book, kind, stream := io.BytesIO())
        return stream.getvalue()

    return write


@pytest.fixture
def lines(written):
    return written(CLEAN, "text").decode().splitlines()


def test_a_wrapped_file_gives_the_translation_of_the_clean_one(written, lines):
    text = f"{HEADING}\n" + "".join(wrapped(paragraph, 17) for paragraph in PARAGRAPHS)
    assert written(text, "text").decode().splitlines() == lines
    assert lines[0] == HEADING
    records = [json.loads(line) for line in written(text, "jsonl").splitlines()]
    assert "".join(record["source"] for record in records) == text
    assert all(text[record["start"] : record["end"]] == record["source"] for record in records)


def test_bilingual_text_has_each_paragraph_before_its_translation(written, lines):
    pairs = [f"{source}\n{text}\n\n" for source, text in zip(PARAGRAPHS, lines[1:], strict=True)]
    assert written(CLEAN, "bilingual").decode() == f"{HEADING}\n\n" + "".join(pairs)


def test_a_note_is_marked_in_the_sentence_it_came_from(written):
    *_, main, note, _ = written(KANRIPO, "text").decode().splitlines()
    assert main.count("〔注1〕") == 1
    assert note.startswith("〔注1〕")
    page = html.fromstring(written(KANRIPO, "html"))
    assert "帝聞其名〔注1〕" in page.text_content()
    assert page.get_element_by_id(page.xpath("//main//a/@href")[0][1:]).get("class") == "note"


def test_html_has_both_sides_contents_and_no_markup_of_the_users(written, lines):
    page = html.fromstring(written(CLEAN + MARKUP + "\n曷盍歟獪黠佞。", "html"))
    sides = ["".join(one.text_content() for one in page.find_class(side)) for side in ("original", "words")]
    assert sides[0].startswith(CLEAN.replace("\n", "") + MARKUP[:-1])
    assert sides[1].startswith("".join(lines) + MARKUP[:-1])
    (entry,) = page.xpath("//nav/a")
    assert entry.text == HEADING == page.get_element_by_id(entry.get("href")[1:]).xpath("string(.//h2)")
    assert not page.xpath("//script | //link | //*[@src]")


def test_a_doubtful_sentence_is_marked_with_its_reason(written, monkeypatch):
    monkeypatch.setattr("guji_hf.documents.passage.DOUBTFUL_BELOW", 1)
    (pair,) = html.fromstring(written("卷一\n王怒。", "html")).find_class("doubtful")
    assert "把握不大" in pair.text_content()


def test_markdown_renders_as_the_translation(written, lines):
    page = html.fromstring(MarkdownIt("commonmark").render(written(CLEAN + MARKUP, "md").decode()))
    assert [(one.tag, one.text_content()) for one in page] == [
        ("h1", HEADING),
        *(("p", one) for one in [*lines[1:], MARKUP]),
    ]


def test_docx_opens_in_another_reader(written, lines):
    paragraphs = docx.Document(io.BytesIO(written(CLEAN + MARKUP, "docx"))).paragraphs
    assert [one.text.strip() for one in paragraphs] == [*lines, MARKUP[:-2]]
    assert paragraphs[0].style.name == "Heading 1"


def test_epub_is_well_formed_and_reads_back(written, lines):
    content = written(CLEAN + "卷二\n" + MARKUP, "epub")
    first, *others = ZipFile(io.BytesIO(content)).infolist()
    assert (first.filename, first.compress_type) == ("mimetype", 0)
    trees = {one.filename: etree.fromstring(ZipFile(io.BytesIO(content)).read(one)) for one in others}
    assert [link.get("href") for link in trees["book/nav.xhtml"].iter("{*}a")] == ["1.xhtml#p0", "2.xhtml#p0"]
    assert [one.text.strip() for one in open_book(content).paragraphs()] == [*lines, "卷二", MARKUP[:-2]]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_table_gains_a_column_and_loses_nothing(written, translator, delimiter):
    rows = [["书目"], ["id", " 原文", "note"], ["007", "王怒。\n乃止。", 'a,"b";'], [], ["8", "=1+1"], ["9", "", "-5"]]
    csv.writer(typed := io.StringIO(), delimiter=delimiter).writerows(rows)
    output = written(open_book(typed.getvalue().encode("gb18030"), name="a.csv", column="原文"), "csv").decode()
    added = [[], ["translation"], [translator.translate(rows[2][1]).text], [], ["", "'=1+1"], [""]]
    assert list(csv.reader(io.StringIO(output), delimiter=delimiter)) == [
        one + two for one, two in zip(rows, added, strict=True)
    ]


def test_jsonl_gains_a_key_and_keeps_its_figures(written, translator):
    typed = '{"n": 1.10, "文": "王怒。", "translation": 1}\n\n{"文": null}\n'
    output = written(open_book(typed.encode(), name="a.jsonl", column="文"), "records").decode()
    assert output == typed.replace("1}", f'1, "translation_2": "{translator.translate("王怒。").text}"}}')


@pytest.mark.parametrize(
    ("typed", "cause"), [("a,b\n1,2,3", "line 2: too many"), ('a,b\n"1,2\n3,4', "line 2"), ("a,A\n1,2", "several")]
)
def test_an_ambiguous_table_is_refused(typed, cause):
    with pytest.raises(GujiError, match=cause):
        open_book(typed.encode(), name="a.csv", column="a")


@pytest.mark.parametrize("name", ["pairs.csv", "pairs.tsv", "pairs.tmx"])
def test_corrected_pairs_come_back_as_a_memory(translator, tmp_path, name):
    book, output = text_book("卷一\n王怒。帝遣使至秦。\n"), tmp_path / name
    Job(translator).run(book, output_format(book, None, output), output, lambda _: None)
    first, second = (sentence.text for sentence in translator.translate("王怒。帝遣使至秦。").sentences)
    assert read_memory(output) == [("王怒。", first), ("帝遣使至秦。", second)]
    output.write_bytes(output.read_bytes().replace(second.encode(), "天子派人去了秦地。".encode()))
    assert translator.with_options(memory=output).translate("帝遣使至秦。").text == "天子派人去了秦地。"


def test_a_handout_asks_for_its_own_notes_and_pinyin(translator):
    Job(translator, handout=True).write(text_book("滕子京谪守巴陵郡。"), "text", stream := io.BytesIO())
    source, _, label, *notes = stream.getvalue().decode().splitlines()
    assert ("京谪(zhé)[" in source, label) == (True, "注释")
    assert any("谪" in note and "贬" in note for note in notes)
