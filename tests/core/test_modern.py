"""Modern Chinese and Japanese stay as typed, and classical notes are translated on their own."""

import pytest

from guji_hf.core.pipeline import portions
from guji_hf.core.stages.language_vote import voted

PAIRS = [
    ("太祖闻之，大怒，遂举兵伐之。", "太祖听说了这件事，非常生气，就带着军队去攻打他。"),
    ("城中食尽，士卒多死。", "城里的粮食吃完了，很多士兵都饿死了。"),
    ("乃降。", "于是投降。"),
    ("帝嘉其忠，厚赐之。", "皇帝赞赏他的忠诚，给了他很多的赏赐。"),
]
CLASSICAL, MODERN = ("".join(side) for side in zip(*PAIRS, strict=True))


def kept(translator, text, **options):
    return "".join(one.text for one in translator.translate(text, **options).sentences if one.origin == "as-typed")


@pytest.mark.parametrize(
    "text",
    [
        f"{CLASSICAL}\n{MODERN}\n",
        "".join(f"{classical}\n{modern}\n" for classical, modern in PAIRS),
        "".join(f"{classical}{modern}\n" for classical, modern in PAIRS),
    ],
)
def test_in_any_layout_the_modern_side_stays(translator, text):
    assert kept(translator, text).replace("\n", "") == MODERN


def test_neighbours_vote_across_portions_but_not_without_context(translator, monkeypatch):
    text = "\n".join(modern for _, modern in PAIRS)
    assert "于是投降" not in kept(translator, text, context=False)
    monkeypatch.setattr(portions, "_PORTION_CHARACTERS", 1)
    assert kept(translator, text) == text


def test_a_lesson_s_notes_and_commentary_stay(translator):
    rest = "【注释】\n①遂：于是，就。\n【赏析】\n這段話表現了作者對戰爭的看法（見《左傳》，第3頁）。"
    output = translator.translate(f"原文：{CLASSICAL}\n{rest}").text
    assert output == f"原文：{translator.translate(CLASSICAL).text}\n{rest}"


@pytest.mark.parametrize(
    "text",
    [
        "这次第，怎一个愁字了得！",
        "他时不用逃名姓",
        "总是离人泪。",
        "怨月恨花烦恼，不是不曾经著。这情味，望一成消减，新来还恶。",
        "却说林冲安下行李，看那四下里都崩坏了。",
        "宝玉看罢，因笑道：“这个妹妹我曾见过的。”贾母笑道：“可又是胡说，你又何曾见过他？”",
        "帝召群臣问之，皆不能对，ロ不言。",
    ],
)
def test_verse_and_early_vernacular_are_translated(translator, text):
    assert not kept(translator, text)


def test_japanese_stays(translator):
    text = "図書館で「論語」を読みました。人々は學びます！"
    assert translator.translate(text).text == text


def test_a_sentence_with_no_language_takes_no_turn():
    spoken = [9.0, -8.0, 0.5, -7.0]
    assert voted([9.0, 0, -8.0, 0.5, 0, -7.0], [True] * 5)[::5] == voted(spoken, [True] * 3)[::3]
    assert voted([], []) == []


def test_a_classical_note_is_translated_alone_and_a_modern_one_stays(translator):
    note, gloss = "按：广，汉之名将也。", "（今甘肃省的一个县，在天水附近）"
    output = translator.translate(f"李广者【{note}】，陇西成纪{gloss}人也。").text
    inner = f"【{translator.translate(note, context=False).text}】"
    assert inner in output
    assert note not in output
    assert output.replace(inner, "").replace(gloss, "") == translator.translate("李广者，陇西成纪人也。").text


def test_a_bare_note_gets_no_stop(translator):
    output = translator.translate("帝崩（魏书曰太祖自幼好学不倦）。").text
    assert output.endswith("）。")
    assert "曰" not in output
    assert "。）" not in output
