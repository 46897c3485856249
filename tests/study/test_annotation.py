from dataclasses import replace

import pytest
from commands import python
from hypothesis import given
from hypothesis import strategies as st

from guji_hf.core.options import Options
from guji_hf.core.results import Note, Sentence
from guji_hf.core.text.characters import HAN_CHARACTER
from guji_hf.study.annotation import annotate, explain

BOTH = Options(notes=True, pinyin=True)


def sentence(source, text="", **fields):
    return Sentence(source, text, 0, len(source), 1.0, (), "historical", 1.0, **fields)


@pytest.fixture(scope="module")
def study(translator):
    return lambda source, text="", **fields: annotate(translator.pipeline, sentence(source, text, **fields), BOTH)


@pytest.fixture(scope="module")
def words(translator):
    def explained(source, text="", **fields):
        return {word.word: word for word in explain(translator.pipeline, sentence(source, text, **fields), BOTH)}

    return explained


def glosses(studied):
    return {note.word: note.gloss for note in studied.notes}


@pytest.mark.parametrize(
    ("source", "text", "pinyin", "meaning"),
    [
        ("公说，赐之酒。", "国君很高兴，赐给他酒。", "yuè", "同“悦”"),
        ("客说公伐齐。", "门客劝说国君攻打齐国。", "shuì", "劝说"),
        ("其说甚怪。", "他的主张很奇怪。", "shuō", "主张"),
    ],
)
def test_the_translation_chooses_the_sense_and_the_reading(words, source, text, pinyin, meaning):
    word = words(source, text)["说"]
    assert (word.pinyin, word.sure) == (pinyin, True)
    assert meaning in word.gloss
    assert word.others
    assert word.gloss not in [other.gloss for other in word.others]


def test_each_occurrence_takes_the_rendering_in_its_own_place(translator):
    twice = sentence("卒皆走，王卒。", "士兵都逃跑了，国王去世。")
    first, second = (word.gloss for word in explain(translator.pipeline, twice, BOTH) if word.word == "卒")
    assert ("士兵" in first, "死" in second) == (True, True)


def test_hard_words_get_notes_and_plain_ones_do_not(study):
    found = glosses(study("王之不说也，蚤起而骑不至。", "大王不高兴，早起而骑兵没有到。"))
    assert "同“悦”" in found["说"]
    assert "同“早”" in found["蚤"]
    assert found.keys().isdisjoint("之不也而至")


def test_an_elementary_word_gets_a_note_in_an_unusual_sense(study):
    assert "每天" in glosses(study("日饮一斗。", "每天喝一斗。"))["日"]
    assert "日" not in glosses(study("居三日。", "住了三天。"))


def test_a_set_phrase_gets_one_note(study):
    assert glosses(study("夙兴夜寐。", "早起晚睡。")) == {"夙兴夜寐": "早起晚睡"}


def test_an_unsure_note_gives_two_senses(study, words):
    word = words("帝罢。")["罢"]
    assert not word.sure
    unsure = words("其人甚赡。")["赡"]
    assert glosses(study("其人甚赡。"))["赡"] == f"{unsure.gloss}。也可能是：{unsure.others[0].gloss}"


def test_a_word_is_not_found_across_a_boundary(words):
    assert "故事" in words("如汉故事。", "依照汉朝的旧例。")
    assert "故事" not in words("以此之故，事不成。", "因为这个缘故，事情不成。")
    assert "下车" not in words("天下车同轨。", "天下的车子轨距相同。")
    assert "于是" not in words("生于是乡。", "出生在这个乡里。")


def test_a_name_has_no_sense(study, words):
    assert glosses(study("颜渊问仁。", "颜渊问什么是仁。")).keys().isdisjoint("颜渊")
    assert words("王遣李牧击之。", "赵王派李牧攻打他们。")["牧"].gloss == ""


@pytest.mark.parametrize(
    ("source", "readings"),
    [("单于", "chán yú"), ("大宛", "dà yuān"), ("會稽", "kuài jī"), ("僕射", "pú yè"), ("吐谷浑", "tǔ yù hún")],
)
def test_known_names_are_read_rightly(study, source, readings):
    assert study(f"至{source}。", f"到{source}。").pinyin[1:-1] == tuple(readings.split())


def test_script_and_apparatus_change_only_the_offsets(study):
    text = "单于很高兴，派使者赠送给他马。"
    clean, typed = study("单于大说，遣使遗之马。", text), study(" 單[1]于大說②，遣使（一作吏）遺之馬。\n", text)
    assert [(note.pinyin, note.gloss) for note in typed.notes] == [(note.pinyin, note.gloss) for note in clean.notes]
    assert {"單[1]于", "說", "遺"} <= glosses(typed).keys()
    assert typed.pinyin[typed.source.index("遺")] == "wèi"


def test_a_glossary_term_keeps_its_reading(translator):
    pipeline = translator.with_options(glossary={"单于": "匈奴王"}).pipeline
    assert annotate(pipeline, sentence("单于怒。", "匈奴王发怒。"), BOTH).pinyin == ("chán", "yú", "nù", "")


def test_a_printed_reading_decides(words):
    assert "同“悦”" in words("公说（yuè）。")["说"].gloss


def test_the_anthologys_notes_win_and_are_completed(study, words):
    given = (Note(1, 2, "说", "shuì", ""), Note(4, 5, "于", "", "人名的后一字"))
    studied = study("客说，单于喜。", "客人高兴，单于欢喜。", notes=given, origin="anthology")
    assert studied.pinyin[1] == "shuì"
    assert Note(4, 5, "于", "yú", "人名的后一字") in studied.notes
    assert all(note.gloss for note in studied.notes)
    found = words(studied.source, studied.text, notes=given)
    assert "".join(found) == "客说单于喜"
    assert "劝说" in found["说"].gloss


def test_text_left_as_typed_gets_readings_but_no_notes(study, words):
    modern = study("这个东西很便宜的。", "这个东西很便宜的。", origin="as-typed")
    assert (modern.notes, modern.pinyin[5], modern.pinyin[7]) == ((), "pián", "de")
    assert study("将进酒", "将进酒", origin="as-typed").pinyin[0] == "qiāng"
    assert not words("将进酒", origin="as-typed")


def test_glosses_follow_the_script_of_the_translation(translator):
    options = replace(BOTH, script="traditional")
    assert "同“悅”" in glosses(annotate(translator.pipeline, sentence("公說。", "國君很高興。"), options))["說"]


def test_each_option_gives_only_its_own(translator):
    served = sentence("公说。", "国君高兴。", notes=(Note(1, 2, "说", "yuè", "高兴"),))
    assert annotate(translator.pipeline, served, Options()) == replace(served, notes=())
    assert annotate(translator.pipeline, served, Options(notes=True)) == served
    assert annotate(translator.pipeline, served, Options(pinyin=True)).notes == ()


def test_nothing_is_loaded_while_the_options_are_off():
    program = """import atexit, sys, guji_hf.cli
atexit.register(lambda: print([name for name in ("pypinyin", "guji_hf.study.dictionary") if name in sys.modules]))
guji_hf.cli.main(["translate", "学而时习之，不亦说乎？"])"""
    assert python("-c", program).stdout.splitlines()[-1] == "[]"


PARTS = [*"说說乐之不单于為长𠀀㐀々，。“”《》 \n\u200b□a1（）", "[1]", "（yuè）", "（一作某）", "以为", "李牧", "仆射"]
TEXTS = st.lists(st.sampled_from(PARTS), max_size=14).map("".join)


@given(TEXTS, TEXTS)
def test_offsets_hold_for_any_text(translator, source, text):
    studied = annotate(translator.pipeline, sentence(source, text), BOTH)
    assert len(studied.pinyin) == len(source)
    for character, syllable in zip(source, studied.pinyin, strict=True):
        assert character == "々" or bool(syllable) == bool(HAN_CHARACTER.match(character))
    for found in (studied.notes, explain(translator.pipeline, sentence(source, text), BOTH)):
        edges = [edge for one in found for edge in (one.start, one.end)]
        assert edges == sorted(edges)
        assert all(source[one.start : one.end] == one.word and one.pinyin for one in found)
