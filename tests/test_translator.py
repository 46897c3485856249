"""What readers bring, through the bundled model."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from guji_hf import GujiError, Translator
from guji_hf.core.text.script import to_traditional

CLEAN = "帝问曰：“军中尚有粮乎？”对曰：“尽矣。”"


def test_it_translates(translator):
    result = translator.translate("帝闻之，大怒，遣使杀之。")
    assert re.fullmatch("皇[帝上]听.*怒.*派.*杀.*。", result.text)
    assert result.flags == ()


@pytest.mark.parametrize(
    "typed",
    [
        "帝問曰：“軍中尚有糧乎？”對曰：“盡矣。”",
        "帝问⽈：“军中尚有粮乎？”对⽈：“尽矣。”",
        "帝问曰:“军中尚有粮乎?”对曰:“尽矣.”",
        "帝问曰： “军中\u200b尚有粮乎？”对曰：“尽 矣。”",
    ],
)
def test_script_and_typing_habits_change_nothing(translator, typed):
    assert translator.translate(typed).text == translator.translate(CLEAN).text


@pytest.mark.parametrize("marks", ["「」", "『』", '""', "‘’"])
def test_quotation_marks_keep_their_style_and_place(translator, marks):
    style = str.maketrans("“”", marks)
    clean = translator.translate(CLEAN).text
    assert re.fullmatch("[^“”]+：“[^“”]+？”[^“”]+：“[^“”]+。”", clean)
    assert translator.translate(CLEAN.translate(style)).text == clean.translate(style)


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        ("六月庚辰，京师地震。", "六月庚辰"),
        ("是岁，天下户九百六十一万九千二百五十四。", "九百六十一万九千二百五十四"),
        ("事见https://example.org/a?b=1,c。", "https://example.org/a?b=1,c"),
        ("得银3,000.5两，乃还。", "3,000.5"),
        ("湯斌，字孔伯，與徐乾學同朝。", "徐乾学"),
    ],
)
def test_dates_figures_and_names_stay(translator, source, kept):
    assert kept in translator.translate(source).text


def test_a_surname_comes_only_from_earlier_text(translator):
    text = "杜玢，京兆人也。少好学。帝召玢问之。"
    assert "杜玢" in translator.translate(text).sentences[-1].text
    assert "杜" not in translator.translate(text, context=False).sentences[-1].text
    assert "杜" not in translator.translate("帝召玢问之。").text


def test_a_word_is_not_taken_for_a_name(translator):
    assert "王安" not in translator.translate("王安，太原人也。百姓安居，天下遂安。").sentences[-1].text


def test_the_master_is_not_given_a_disciples_surname(translator):
    assert "曾" not in translator.translate("曾子曰：吾日三省吾身。子曰：君子不器。").sentences[-1].text


def test_a_glossary_has_the_last_word_in_either_script():
    translator = Translator(glossary={"節度使": "军区长官", "节度": "调度", "单于": "Chanyu"})
    text = translator.translate("帝以为节度使，使击單于。").text
    assert "军区长官" in text
    assert "Chanyu" in text
    assert "调度" not in text


def test_traditional_output_keeps_the_sources_forms():
    text = Translator(script="traditional").translate("皇后與范雎謀，行三百里，衆皆從之。").text
    assert all(form in text for form in ("皇后", "范雎", "三百里"))
    assert not set(text) & set("与谋众从")


@pytest.mark.parametrize(
    ("output", "read", "typed", "written"),
    [
        ("后来王后率领众人", "王后率众", "王后率衆", "後來王后率領衆人"),
        ("范某后退", "范某闻而后退", "范某闻而后退", "范某後退"),
        ("众人因为天冷，在屋里吃面", "天寒，食于室", "天寒，食于室", "眾人因為天冷，在屋裡吃麵"),
        ("后来成为王后", "为王后", "爲王后", "後來成爲王后"),
        ("圣人的才能很高", "圣人才高", "圣人才高", "聖人的才能很高"),
        ("后说：种放来了", "后曰：种放来", "后曰：种放來", "后說：种放來了"),
    ],
)
def test_only_copied_characters_take_the_sources_form(output, read, typed, written):
    assert to_traditional(output, read, typed) == written


def test_bare_text_is_punctuated(translator):
    assert translator.punctuate("帝曰卿何以知之對曰臣聞之於師") == "帝曰：卿何以知之？對曰：臣聞之於師。"
    assert translator.punctuate(CLEAN) == CLEAN


def test_an_edition_with_a_stop_at_every_pause_reads_as_a_modern_one(translator):
    assert translator.punctuate("廉颇者。赵之良将也。").startswith("廉颇者，")
    assert translator.punctuate("廉颇者、赵之良将也。").startswith("廉颇者，")
    assert translator.punctuate("天雨。军不得进。乃还。") == "天雨。军不得进。乃还。"
    assert (
        translator.punctuate("山不在高、有仙則名。水不在深、有龍則靈。") == "山不在高，有仙則名。水不在深，有龍則靈。"
    )


def test_a_long_sentence_loses_nothing(translator):
    places = [
        f"{direction}至{place}"
        for place in ("长安", "洛阳", "会稽", "太原", "成都", "江陵")
        for direction in "东西南北"
    ]
    text = translator.translate("，".join(f"又{place}三百里" for place in places) + "。").text
    assert all(text.count(place[2:]) == 4 for place in places)


def test_layout_stays(translator):
    text = translator.translate("# 卷一\u3000本纪\n\n\u3000\u3000白日依山尽，\r\n黄河入海流。\tNotes\n").text
    assert re.fullmatch("# \\S+\u3000\\S+\n\n\u3000\u3000\\S+，\r\n\\S+。\tNotes\n", text)


def test_threads_can_share_a_translator(translator):
    texts = [f"{month}月，帝还京师，大赦天下。" for month in "三四五六七八"]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(translator.translate, texts)) == [translator.translate(text) for text in texts]


def test_the_pytorch_engine_takes_the_same_path():
    text = Translator(engine="torch").translate("丙寅，王曰：「使Ricci入京。」").text
    assert re.fullmatch("丙寅.*「.*Ricci.*。」", text)


@pytest.mark.parametrize("options", [{"beam": 0}, {"genre": "poetry"}, {"engine": "onnx"}, {"model": "absent"}])
def test_a_wrong_option_is_named(options):
    with pytest.raises(GujiError, match=str(*options.values())):
        Translator(**options)
