"""Titles, bylines, labels and lists of ingredients are not sentences."""

import pytest

from guji_hf.core.text.titles import is_label, lists_ingredients, roles

BODY = "从小丘西行百二十步，隔篁竹，闻水声。"
STANZA = "床前明月光\n疑是地上霜\n举头望明月\n低头思故乡"


@pytest.mark.parametrize(
    "head",
    [
        "小石潭记\n唐柳宗元",
        "愚公移山\n《列子》",
        "记承天寺夜游\n宋·苏轼\n",
        "生于忧患，死于安乐\n孟子",
        "爱莲说\n作者：周敦颐",
        "第2课 爱莲说",
        "一、陋室铭",
        "《论语》十二章",
        "江城子·密州出猎",
        "卖油翁（欧阳修）",
        "第一回 宴桃园豪杰三结义，斩黄巾英雄首立功",
    ],
)
def test_what_stands_over_a_text_stays(translator, head):
    output = translator.translate(f"{head}\n{BODY}").text
    assert output == f"{head}\n{translator.translate(BODY).text}"


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (f"静夜思\n李白\n{STANZA}", "tbpppp"),
        (f"静夜思\n〔唐〕李白\n{STANZA}\n{BODY}", "tbppppp"),
        ("白日依山尽\n黄河入海流。", "pp"),
        ("明月几时有\n把酒问青天\n不知天上宫阙\n今夕是何年", "pppp"),
        (f"学而不思则罔\n{BODY}", "hp"),
        (f"帝召群臣，问以\n边事及屯田\n{BODY}", "ppp"),
        ("小石潭记", "t"),
        ("王怒", "p"),
        ("登高作赋", "p"),
        ("卷上珠帘总不如", "p"),
    ],
)
def test_a_bare_line_is_judged_by_its_neighbours(text, wanted):
    found = "".join(role[0] for role in roles(text.split("\n")))
    assert found.replace("b", "t") == wanted.replace("b", "t")


def test_numbers_and_labels_in_a_row_stay():
    row = ["十四", "元光二年", "學而:", "秦", "衛鞅入秦。", "子曰：", "與魏戰於元里"]
    assert [cell for cell in row if is_label(cell, row)] == row[:4]
    assert [cell for cell in row if is_label(cell, [cell])] == ["十四"]


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("人参（三钱） 白术（炒二钱）", True),
        ("桂枝（去皮，三两），芍药（三两）。", True),
        ("桂枝三两 芍药三两 大枣十二枚", True),
        ("甘草二两（炙）", True),
        ("咳者加杏仁（一钱），渴者加麦冬（二钱）。", False),
        ("赐金百斤、银十两。", False),
        ("赐金百斤", False),
    ],
)
def test_ingredients_are_a_list(line, wanted):
    assert lists_ingredients(line) == wanted
