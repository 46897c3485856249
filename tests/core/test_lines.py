"""Lines and cells stay paired with their sources."""

import re

from hypothesis import example, given
from hypothesis import strategies as st

from guji_hf.core.text.segments import sentences

BREAK = "[\r\n\t\v\f\x1c-\x1e\x85\u2028\u2029]"
BARE = st.sampled_from(["帝召宰相问之其人姓徐名", "王怒", "匈奴大入边郡杀略吏民", ""])
ENDS = st.sampled_from(["□", "Ricci", "[1]", "①", "」", "\u200b", " ", "单于", "www.a.cn", "\ue771", "。", "—"])
LINE = st.tuples(BARE, st.lists(ENDS, max_size=3).map("".join), st.sampled_from(["\n", "\r\n", "\r", "\t", "\u2028"]))


@given(st.lists(LINE.map("".join), max_size=3).map("".join))
@example("帝召宰相问之其人姓徐名□\n王怒。\n")
def test_whatever_ends_a_bare_line_the_breaks_come_out_as_they_went_in(translator, text):
    glossed = translator.with_options(glossary={"单于": "匈奴\n君主"})
    for output in (glossed.translate(text).text, glossed.punctuate(text)):
        assert re.findall(BREAK, output) == re.findall(BREAK, text)


def test_the_stop_follows_the_last_character(translator):
    assert translator.translate("帝召宰相问之其人姓徐名□ \n").text.endswith("。 \n")
    assert translator.translate("帝召宰相问之其人姓徐名□ \n").text.count(" ") == 1


def test_cutting_ends_even_if_no_sentence_is_short_enough():
    assert list(sentences("王怒。", 0)) == list("王怒。")
