"""Bare verse is cut at its line ends."""

import pytest

POEMS = [
    ["床前明月光", "疑是地上霜", "举头望明月", "低头思故乡"],
    ["兩個黃鸝鳴翠柳", "一行白鷺上青天", "窗含西嶺千秋雪", "門泊東吳萬里船"],
]


@pytest.mark.parametrize("lines", POEMS)
@pytest.mark.parametrize("gap", ["\n", "\r\n", " ", "\u3000"])
def test_a_typed_line_end_is_a_pause(translator, lines, gap):
    marked = translator.punctuate(gap.join(lines)).split(gap)
    assert [line[-1] in "。！？" for line in marked] == [True] * 4
    sentences = translator.with_options(memory=False).translate(gap.join(lines)).sentences
    assert [sentence.source.strip() for sentence in sentences] == lines


@pytest.mark.parametrize("lines", POEMS)
def test_lines_that_run_together_are_cut_by_their_metre(translator, lines):
    assert translator.punctuate("".join(lines)) == "{}，{}。{}，{}。".format(*lines)


def test_prose_of_the_same_length_is_not(translator):
    assert translator.punctuate("三月以尚书左仆射为司空大赦天下改元曰太和").startswith("三月，以尚书左仆射为司空，")
