"""Users' glossaries and pairs, as people save them."""

import pytest

from guji_hf import GujiError
from guji_hf.documents.table import Row, read_glossary, read_rows

GLOSSARY = {"單于": "匈奴君主", "太守": "郡的長官"}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("單于,匈奴君主\n太守,郡的長官\n", "utf-8"),
        ("單于\t匈奴君主\r\n\r\n太守\t郡的長官", "utf-16"),
        ("Term,Rendering\r\n單于, 匈奴君主 \r\n,\r\n太守,郡的長官,\r\n", "utf-8-sig"),
        ('sep=;\n"單于";"匈奴君主"\n"太守";"郡的長官"\n', "gb18030"),
        ("漢書詞表,,\n譯文,備註,原文\n匈奴君主,常見,單于\n郡的長官,,太守\n", "big5"),
        ("單于，匈奴君主\r太守，郡的長官\r", "utf-8"),
        (",單于,匈奴君主\n,太守,郡的長官\n,太守,郡的長官\n", "utf-8"),
    ],
)
def test_a_glossary_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "terms.csv").write_bytes(text.encode(encoding))
    assert read_glossary(tmp_path / "terms.csv") == GLOSSARY


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no rows"),
        ("单于,君主\n太守\n", "line 2: one of the two columns is empty"),
        ("单于,君主\n太守,长官,郡守\n", "line 2: too many columns"),
        ("单于,君主\n单于,首领\n", "line 2: 单于 already has"),
        ('单于,"君主\n太守,长官\n', "unclosed quote"),
        ('{"source": "单于", "target": "君主"}\n{"source": \n', "line 2: expected an object"),
    ],
)
def test_an_ambiguous_glossary_is_refused(tmp_path, text, cause):
    (tmp_path / "terms.csv").write_bytes(text.encode())
    with pytest.raises(GujiError, match=cause):
        read_glossary(tmp_path / "terms.csv")


@pytest.mark.parametrize(
    "text",
    [
        "帝怒，杀之。\t皇帝发怒，杀了他。\n",
        "帝怒，杀之。,皇帝发怒，杀了他。\n",
        '{"id": 7, "target": "皇帝发怒，杀了他。", "source": "帝怒，杀之。"}\n',
    ],
)
def test_pairs_may_hold_commas(tmp_path, text):
    (tmp_path / "pairs").write_bytes(text.encode())
    assert read_rows(tmp_path / "pairs") == [Row(1, "帝怒，杀之。", "皇帝发怒，杀了他。", "")]
