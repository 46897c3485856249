import json

import pytest
from commands import guji

from guji_hf.evaluation.faithfulness import invents_surname, loses_date
from guji_hf.evaluation.metrics import TranslationScores
from guji_hf.evaluation.pauses import pause_f1


def test_bleu_worked_by_hand():
    scores = TranslationScores().compute(predictions=["皇帝回到京城"], references=["皇帝回到京师"])
    assert scores["bleu"] == pytest.approx(100 * (5 / 6 * 4 / 5 * 3 / 4 * 2 / 3) ** 0.25)
    assert "tok:zh" in scores["signatures"]["bleu"]


def test_spaces_and_quotation_marks_do_not_count():
    scores = TranslationScores().compute(
        predictions=["他说：「我明天回到京城。」"], references=["他说： 我明天回到京城。 "]
    )
    assert [scores[name] for name in ("bleu", "chrf", "word_bleu")] == pytest.approx([100] * 3)


def test_pause_f1_worked_by_hand():
    # Two pauses found, three wanted, one in common. The kind of mark and the last mark do not count.
    assert pause_f1(["甲，乙丙丁。戊己"], ["甲。乙，丙、丁戊己。"]) == pytest.approx(40)


def test_faithfulness():
    assert [
        loses_date("丙寅，雨。", "初八，下雨。"),
        loses_date("丙寅，雨。", "丙寅，下雨。"),
        loses_date("雨。", ""),
    ] == [True, False, None]
    assert invents_surname(["昉曰"], 0, "李昉说", "洪昉说")
    assert not invents_surname(["昉曰"], 0, "李昉说", "李昉说")
    assert not invents_surname(["李昉至", "昉曰"], 1, "李昉说", "他说")


def test_evaluate_scores_a_users_pairs(translator, tmp_path):
    source = "丙寅，帝还京师，大赦天下。"
    (tmp_path / "pairs.csv").write_bytes(
        f"原文,译文\r\n{source},{translator.translate(source).text}\r\n".encode("gb18030")
    )
    row = json.loads(guji("evaluate", "--json", tmp_path / "pairs.csv").stdout)["genres"]["all"]
    assert (row["pairs"], round(row["bleu"]), row["dates_lost"]) == (1, 100, 0)
