"""A sentence is translated as if its apparatus were not there, and each thing is put back."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guji_hf.core.text.apparatus import asides, composed_characters, masked
from guji_hf.core.text.forms import ordinary
from guji_hf.core.text.placing import Lifted, places

CLEAN = "会稽太守至，赐金百斤。帝曰：“善。”遂还长安。"
KEPT = ["（kuài）", "(yù)", "[3]", "②", "〔十二〕", "[^a]", "（音快）", "【集解】", "（《汉书》）"]
SIGNS = st.lists(st.sampled_from([*"（）【】〔〕[]〈〉，。 王怒⿰*々①", "三钱", "kuài", "\n"]), max_size=30).map(
    "".join
)


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("会（kuài）稽，会kuài稽", [("（kuài）", "mark"), ("kuài", "mark")]),
        (
            "李广（按：广，名将也。）至【索隐曰齐国在东方】",
            [("（按：广，名将也。）", "note"), ("【索隐曰齐国在东方】", "note")],
        ),
        ("（正末扮张生上，云）小生姓张。（下）", [("（正末扮张生上，云）", "label"), ("（下）", "label")]),
        ("半夏（洗，二两） 大枣", [("（洗，二两） ", "label")]),
        ("T08n0235_p0748c20║如是我闻", [("T08n0235_p0748c20║", "mark")]),
        ("一、陋室铭", [("一、", "mark")]),
        ("五、六月间，见《史记〈序〉》，有[金*本]", []),
    ],
)
def test_apparatus_is_found(typed, found):
    assert [(typed[one.start : one.end], one.kind) for one in asides(typed)] == found


def test_of_an_emendation_the_new_words_are_read():
    assert masked("（三）〔二〕年，帝幸（洛阳）〔长安〕，〔大〕赦〔一〕。", "") == "二年，帝幸长安，大赦。"


def test_composed_characters_end_with_their_last_part():
    text = "有⿰犭⿱山弟兽，⿲彳言亍者，[口@(王*王)]也⿰犭"
    assert [text[start:end] for start, end in sorted(composed_characters(text))] == [
        "⿰犭⿱山弟",
        "⿲彳言亍",
        "[口@(王*王)]",
    ]


def test_characters_of_pdfs_are_read_as_what_they_stand_for():
    assert ordinary("⻓安⺠曰︓﹁戚々︒一日々々︕﹂︵注︶") == "长安民曰：「戚戚。一日一日！」（注）"


@given(SIGNS)
def test_asides_are_in_order_and_never_overlap(text):
    edges = [edge for one in asides(text) for edge in (one.start, one.end)]
    assert edges == sorted(edges)
    assert len(masked(text)) == len(text)


@given(SIGNS)
def test_no_bracket_or_mark_is_lost(translator, text):
    result = translator.translate(text)
    assert result.source == text
    assert sorted(re.findall("[][（）【】〔〕〈〉①]", result.text)) == sorted(re.findall("[][（）【】〔〕〈〉①]", text))


@settings(max_examples=30)
@given(st.dictionaries(st.integers(1, len(CLEAN)), st.sampled_from(KEPT), max_size=12))
def test_apparatus_does_not_change_the_translation(translator, inserted):
    text = "".join(character + inserted.get(place, "") for place, character in enumerate(CLEAN, 1))
    output, apparatus = translator.translate(text).text, re.compile("|".join(map(re.escape, KEPT)))
    assert sorted(apparatus.findall(output)) == sorted(inserted.values())
    assert apparatus.sub("", output) == translator.translate(CLEAN).text


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("战于长勺（sháo），公鼓之。", "在长勺（sháo）交战，国君击鼓。"),
        ("战于长勺①，公鼓之。", "在长勺交战①，国君击鼓。"),
        ("战于长勺，①公鼓之。②", "在长勺交战，①国君击鼓。②"),
        ("不亦说（yuè）乎？", "不也很高兴（yuè）吗？"),
        ("帝幸〔长安〕。", "皇帝到〔长安〕去。"),
    ],
)
def test_each_thing_goes_back_to_its_word_or_clause(source, wanted):
    read, output = masked(source, ""), masked(wanted, "")
    lifted = [
        Lifted(len(masked(source[: one.start], "")), source[one.start : one.end], None, one.leads)
        for one in asides(source)
    ]
    assert list(places(lifted, read, output)) == [len(masked(wanted[: one.start], "")) for one in asides(wanted)]


def test_a_label_goes_with_the_sentence_that_it_belongs_to(translator):
    result = translator.translate("帝崩。（《漢書》）太后大怒。【點絳唇】遊中原。")
    assert [one.source for one in result.sentences] == ["帝崩。（《漢書》）", "太后大怒。", "【點絳唇】遊中原。"]
    assert "（《汉书》）" in result.sentences[0].text
    assert result.sentences[2].text.startswith("【点绛唇】")


def test_no_pause_is_put_into_apparatus(translator):
    parts = ["（魏书曰太祖自幼好学）", "（三）〔二〕"]
    text = translator.punctuate("太祖少机警有权数{}而任侠放荡不治行业故世人未之奇也{}年举孝廉为郎".format(*parts))
    assert all(part in text for part in parts)
    assert "也。（三）" in text


def test_the_glossary_reads_across_apparatus_and_may_take_it_in(translator):
    glossed = translator.with_options(glossary={"单于": "可汗", "太祖（操）": "曹操"})
    output = glossed.translate("单（chán）于见太祖（操）。").text
    assert "可汗（chán）" in output
    assert output.count("操") == output.count("曹操") == 1


def test_traditional_output_has_no_radicals_or_iteration_marks(translator):
    output = translator.with_options(script="traditional").translate("帝⾄⻓安，家々焚香。").text
    assert "長安" in output
    assert not re.search("[⺀-⿟々]", output)


def test_many_brackets_are_read():
    """Each would take many minutes if its reading were not linear."""
    assert len(asides("（王" * 50_000 + "）" * 50_000)) < 100_000
    assert len(asides("王（注）" * 50_000)) == 50_000
