"""Glossaries and --column, which share one reader."""

import pytest
from test_nothing_lost import written

from guji_hf import GujiError
from guji_hf.core.text.reading import WORD, Reader
from guji_hf.documents.formats import open_book
from guji_hf.documents.table import parse_glossary

TERMS = {"单于": "君主", "太守": "长官"}


@pytest.mark.parametrize(
    ("text", "more"),
    [
        ("单于,君主\n原文,译文\n太守,长官\n", {"原文": "译文"}),
        ("原文,译文\n单于,君主\n原文,译文\n太守,长官\n", {}),
        ("词表\n日期：,2026\nAuthor,Li\n译文,原文\n君主,单于\n长官,太守\n", {}),
        ("单于，君主\n太守,长官\n", {}),
        ("原文,译文\n单于，君主\n太守\t长官\n", {}),
        ("单于，君主\n太守，长官\n丞相,宰相\n", {"丞相": "宰相"}),
        ("单于,君主\n太守，长官\n丞相,宰相，相国\n", {"丞相": "宰相，相国"}),
        ("单于,君主\n太守,长官\n呜呼，哀哉,唉\n", {"呜呼，哀哉": "唉"}),
    ],
)
def test_no_row_of_a_glossary_is_lost(text, more):
    assert parse_glossary(text, "a.csv") == TERMS | more


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("君主,单于\n译文,原文\n长官,太守\n", "line 2 looks like a header, but line 1"),
        ("原文,译文\n单于,君主\n译文,原文\n长官,太守\n", "line 3 looks like a header with other columns"),
        ("单于,君主\n丞相,宰相\n太守，长官，郡守\n", "line 3: the file mixes ',' and '，'"),
        ("单于，君主\n丞相，宰相\n太守,长官，郡守\n", "line 3: the file mixes '，' and ','"),
        ("原文,译文,注\n单于，君主，甲\n", "line 2: .* mixes '，'"),
        ('{"source": ' + "[" * 200_000, "line 1: expected an object"),
    ],
    ids=lambda value: value[:12],
)
def test_an_ambiguous_glossary_is_refused_for_its_real_cause(text, cause):
    with pytest.raises(GujiError, match=cause):
        parse_glossary(text, "a.csv")


@pytest.mark.parametrize("term", ["单于", "單 于"])
@pytest.mark.parametrize("gap", ["", " ", "\u3000 ", "\u200b", "\U000e0100"])
def test_a_term_is_found_across_what_translation_ignores(translator, term, gap):
    reader = Reader(translator.components.vocabulary, {term: "君主", "单": "姓", "AI": "人工智能", "Li Bai": "李白"})
    reading = reader.read(f"单{gap}于怒，A I，Li  Bai。")
    assert (reading.text, [text for _, text in sorted(reading.kept.items())]) == (
        f"{WORD}怒，{WORD}，{WORD}。",
        ["君主", "A I", "李白"],
    )


@pytest.mark.parametrize(
    ("name", "column", "typed", "expected"),
    [
        ("a.csv", "1", "帝崩。,1\n王怒。,2\n", "帝崩。,1,帝崩。\n王怒。,2,王怒。\n"),
        ("a.csv", "2", "2,帝崩。\n3,王怒。\n", "2,帝崩。,帝崩。\n3,王怒。,王怒。\n"),
        ("a.csv", "1", "0,1\n甲,帝崩。\n", "0,1,translation\n甲,帝崩。,帝崩。\n"),
        ("a.csv", "2026", "年,2026\n甲,帝崩。\n", "年,2026,translation\n甲,帝崩。,帝崩。\n"),
        ("a.csv", "原文", "原文\n帝崩，王怒。\n", "原文,translation\n帝崩，王怒。,帝崩，王怒。\n"),
        ("a.csv", "原文", "原文\n甲;乙\n", '原文,translation\n甲;乙,"甲;乙"\n'),
        ("a.tsv", "原文", "原文\n甲,乙\n", '原文\ttranslation\n甲,乙\t"甲,乙"\n'),
        ("a.csv", "1", "帝崩。\n王怒。\n甲;乙\n", '帝崩。,帝崩。\n王怒。,王怒。\n甲;乙,"甲;乙"\n'),
        ("a.csv", "原文", "原文\nid,原文\n1,帝崩。,,\n", "原文\nid,原文,translation\n1,帝崩。,帝崩。\n"),
        ("a.json", "text", '{"Text": "帝崩。"}\n', '{"Text": "帝崩。", "translation": "帝崩。"}\n'),
    ],
)
def test_the_right_column_is_translated(name, column, typed, expected):
    book = open_book(typed.encode(), name=name, column=column)
    assert written(book, book.format) == expected


def test_chinese_above_the_header_is_counted():
    book = open_book("1,帝崩。\n\n2,原文\n3,王怒。\n".encode(), name="a.csv", column="原文")
    assert book.skipped == {"title row": 1}
