"""The anthology and the user's memory, in front of a stand-in for the network."""

import json
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guji_hf import GujiError
from guji_hf.core.pipeline import portions
from guji_hf.core.stages.memory.anthology import Anthology, open_anthology
from guji_hf.core.stages.memory.served_notes import NOTE
from guji_hf.core.stages.stage import Answer
from guji_hf.core.text.characters import NUMERALS, han_only
from guji_hf.engines.folder import BUNDLED

ANTHOLOGY = open_anthology(BUNDLED / "anthology")
SAYING = "子曰：“学而时习之，不亦说乎？有朋自远方来，不亦乐乎？人不知而不愠，不亦君子乎？”"
FIRST, SECOND = "学了知识又按时温习它，不也很愉快吗？", "有志同道合的人从远方来，不也很快乐吗？"
TOWER = (
    "庆历四年春，滕子京谪守巴陵郡。"
    "越明年，政通人和，百废具兴，乃重修岳阳楼，增其旧制，刻唐贤今人诗赋于其上，属予作文以记之。"
)
POEM = "白日依山尽，\n黄河入海流。\n欲穷千里目，\n更上一层楼。\n"
OWN = [("帝还京师，大赦天下。", "皇帝回到京城，大赦全国。"), ("王怒。", "大王火了。")]


class Echo:
    def answer(self, request):
        units = (piece.unit for piece in request.unanswered)
        return [Answer(unit.text_number, unit.start, unit.end, unit.typed, "model") for unit in units]


@pytest.fixture(scope="module")
def each(translator):
    def translate(texts, scope="document", **options):
        pipeline = replace(translator.with_options(**{"memory": True} | options).pipeline, network=Echo())
        return list(pipeline.translate(texts, scope))

    return translate


@pytest.fixture(scope="module")
def one(each):
    return lambda text, **options: each([text], **options)[0]


def origins(result):
    return [sentence.origin for sentence in result.sentences]


def test_a_piece_is_served_and_named(one):
    result = one(SAYING)
    assert result.text.startswith(f"孔子说：“{FIRST}{SECOND}") and result.text.endswith("吗？”")
    assert {(one.origin, one.work, one.notes) for one in result.sentences} == {("anthology", "论语十二章", ())}


def test_the_memory_can_be_turned_off(one):
    assert set(origins(one(SAYING, memory=False))) == {"model"}


@pytest.mark.parametrize(
    "text",
    [
        "慶曆四年春滕子京謫守巴陵郡越明年政通人和百廢具興乃重修岳陽樓增其舊制刻唐賢今人詩賦於其上屬予作文以記之",
        TOWER.replace("，", "。"),
        TOWER.replace("。", "，", 1).replace("和，", "和"),
        TOWER.replace("，", ", ").replace("。", ". "),
        TOWER.replace("谪", "谪（zhé）").replace("属", "属zhǔ"),
        TOWER.replace("谪", "谪（ㄓㄜˊ）").replace("属", "属ㄓㄨˇ"),
        TOWER.replace("具兴", "俱兴").replace("予", "余"),
        TOWER.replace("巴陵郡", "巴陵郡也"),
    ],
)
def test_the_edition_does_not_matter(one, text):
    result = one(text)
    assert set(origins(result)) == {"anthology"}
    assert han_only(result.text) == han_only(one(TOWER).text)
    assert not re.search("[a-zㄅ-ㄩˊˇ]", result.text)


@pytest.mark.parametrize(
    ("old", "new"), [("四年", "五年"), ("滕子京", "滕子宗"), ("谪守", "不守"), ("谪守", "不谪守"), ("庆历", "非庆历")]
)
def test_a_sentence_whose_sense_differs_goes_to_the_network(one, old, new):
    assert origins(one(TOWER.replace(old, new))) == ["model", "anthology"]


def test_a_loan_character_is_allowed_only_within_a_passage(one):
    assert origins(one("人不智而不愠，不亦君子乎？")) == ["model"]
    assert set(origins(one(SAYING.replace("知", "智")))) == {"anthology"}


@pytest.mark.parametrize(("text", "work"), [("上善若水。", "老子·第八章"), ("举头望明月。", "静夜思")])
def test_a_short_saying_or_line_of_verse_is_served_only_as_the_whole_text(one, text, work):
    assert [(one.origin, one.work) for one in one(text).sentences] == [("anthology", work)]
    assert "anthology" not in origins(one(OWN[0][0] + text))
    assert "anthology" not in origins(one("不" + text))


@pytest.mark.parametrize("text", ["王曰：善。", "公曰：可矣。", "孟武伯问孝。", "未之有也。", "岂非命也哉？"])
def test_a_common_sentence_is_not_served_even_as_the_whole_text(one, text):
    assert "anthology" not in origins(one(text))


def test_a_space_parts_a_poem_from_its_title_but_not_a_sentence_from_its_negation(one):
    poem = POEM.replace("\n", "")
    assert one(f"登鹳雀楼 王之涣 {poem}").text.endswith(one(poem).text)
    assert origins(one(f"非 {TOWER}")) == ["model", "anthology"]
    assert "庆历四年春，" in one(f"非 {TOWER}").sentences[0].source


def test_a_text_that_ends_with_no_mark_does_not_end_in_a_lesser_pause(one):
    assert one("老骥伏枥，志在千里").text.endswith("千里。")
    assert one("老骥伏枥，志在千里；").text.endswith("千里；")


def test_a_short_sentence_needs_a_neighbour(one, each):
    short, before = "传不习乎？", "曾子曰：吾日三省吾身：为人谋而不忠乎？与朋友交而不信乎？"
    assert origins(one(short)) == ["model"]
    assert origins(one(TOWER + short))[-1] == "model"
    assert origins(one(before + short))[-1] == "anthology"
    assert each([before, short])[1].origin == "anthology"
    assert (
        each([before, short], "text")[1].origin == one(before + short, scope="sentence").sentences[-1].origin == "model"
    )


def test_a_sentence_of_middling_length_is_not_served_amid_other_text_unless_quoted(one):
    history = "帝还京师，大赦天下，改元建武，封功臣为列侯，食邑各有差。诏有司议郊祀之礼，群臣皆以为宜。"
    assert "anthology" not in origins(one(history + "陈力就列，不能者止。"))
    assert origins(one(history + "古人云：陈力就列，不能者止。"))[-1] == "anthology"


def test_a_sentence_in_two_pieces_takes_the_piece_of_its_neighbours(one):
    result = one(SAYING + "有子曰：“其为人也孝弟，而好犯上者，鲜矣；不好犯上，而好作乱者，未之有也。”")
    assert {sentence.work for sentence in result.sentences} == {"论语·学而篇"}


def test_clauses_are_served_alone_only_as_a_whole_sentence(one):
    assert one("学而时习之，不亦说乎？").text == FIRST
    assert one("温故而知新，可以为师矣。").text.startswith("温习")
    assert origins(one("学而时习之，不亦说乎，未必然也。")) == ["model"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("子曰：「学而时习之，不亦说乎？」", f"孔子说：「{FIRST}」"),
        ("　子曰：学而时习之，不亦说乎？\n", f"　孔子说：{FIRST}\n"),
        ('"学而时习之,不亦说乎?"', f'"{FIRST}"'),
        ("1. 学而时习之[2]，不亦说乎？③", "1. " + FIRST.replace("，", "[2]，") + "③"),
        ("学而时习之（这是第一句，很有名），不亦说乎？", FIRST.replace("，", "（这是第一句，很有名），")),
    ],
)
def test_marks_and_apparatus_follow_the_text(one, text, expected):
    assert one(text).text == expected


def test_a_poem_keeps_its_lines(one, each, monkeypatch):
    lines = one(POEM).text.splitlines(keepends=True)
    assert len(lines) == 4 and "黄河" in lines[1] and "楼" in lines[3]
    monkeypatch.setattr(portions, "_PORTION_CHARACTERS", 1)
    assert [result.text for result in each(POEM.splitlines(keepends=True))] == lines


@settings(max_examples=40)
@given(st.dictionaries(st.integers(1, len(TOWER) - 1), st.sampled_from(["\n", " ", "[1]", "①", "“", "”"]), max_size=4))
def test_whatever_is_put_into_a_piece_nothing_is_lost(one, added):
    text = "".join(added.get(place, "") + character for place, character in enumerate(TOWER))
    result = one(text)
    assert result.source == text
    assert all(result.text.count(mark) == text.count(mark) for mark in ("\n", "[1]", "①"))


def test_script_and_glossary_apply(one):
    assert "被貶" in one(TOWER, script="traditional").text
    assert "Baling太守" in one(TOWER, glossary={"巴陵郡": "Baling"}).text
    assert origins(one(TOWER, glossary={"谪守": "左迁"})) == ["model", "anthology"]
    assert "巴陵郡太守。" in one(TOWER, glossary={"巴陵": "巴陵郡"}).text


def test_notes_stand_on_the_words_as_typed(translator):
    text = "學而時習之[1]，不亦說乎？"
    (sentence,) = translator.with_options(memory=True, notes=True).translate(text).sentences
    assert all(text[note.start : note.end] == note.word for note in sentence.notes)
    assert ("說", "yuè", "同“悦”，愉快") in [(note.word, note.pinyin, note.gloss) for note in sentence.notes]


@pytest.mark.parametrize("text", ["帝还京师，大赦天下。", "帝還京師大赦天下", "帝还京师。大赦天下。"])
def test_a_users_pair_is_served_in_any_edition(one, text):
    assert [(one.text, one.origin, one.work) for one in one(text, memory=OWN).sentences] == [(OWN[0][1], "memory", "")]


def test_a_short_pair_is_served_only_as_a_whole_sentence(one):
    assert origins(one("王怒。秦王怒。王怒，乃止。", memory=OWN)) == ["memory", "model", "model"]


def test_figures_and_latin_words_tell_a_users_pairs_apart(one):
    memory = {"斩首3级。": "杀了三人。", "使Ricci入京。": "让利玛窦进京。"}
    assert origins(one("斩首3级。斩首4级。使Ricci入京。使Bell入京。", memory=memory)) == ["memory", "model"] * 2


def test_the_users_last_pair_wins_over_earlier_ones_and_the_anthology(one):
    result = one(POEM, memory=[("黄河入海流。", "旧译。"), ("黃河入海流。", "新译。")])
    assert origins(result) == ["anthology", "memory", "anthology", "anthology"]
    assert result.sentences[1].text == "新译。\n"


def test_a_users_wording_stands_but_for_script_glossary_and_apparatus(one):
    assert one("王怒。", memory={"王怒。": "魏徵说：“他火了”"}).text == "魏徵说：“他火了”"
    assert one("王怒。", memory={"王怒。": "國王發怒了。"}).text == "国王发怒了。"
    assert one(OWN[0][0], memory=OWN, script="traditional").text == "皇帝回到京城，大赦全國。"
    assert one(OWN[0][0], memory=OWN, glossary={"大赦": "宽免"}).text == "皇帝回到京城，宽免全国。"
    assert one("王怒[7]。", memory={"王怒[1]。": "大王火了[1]。"}).text == "大王火了[7]。"


@pytest.mark.parametrize("memory", [3, [("王怒。",)], [("王怒。", "")], [("王怒。", 1)]])
def test_what_is_no_memory_is_refused(translator, memory):
    with pytest.raises(GujiError, match="memory"):
        translator.with_options(memory=memory)


def test_every_line_of_the_anthology_is_well_formed():
    folder, key = BUNDLED / "anthology", r"[\w+/]{8}:\d+"
    names = json.loads((folder / "guji.json").read_bytes())["files"]
    assert sorted(names) == sorted(file.name for file in folder.glob("*.tsv"))
    for name in names:
        lines = (folder / name).read_text(encoding="utf-8").splitlines()
        assert lines[0].startswith("# ")
        for line in (line for line in lines if line and not line.startswith("# ")):
            found = re.fullmatch(rf"{key}(?:(?: | \| ){key})*\t[^\t]+(?:\t([^\t]+))?", line)
            assert found and (not found[1] or all(map(NOTE.fullmatch, found[1].split("｜")))), (name, line)


def test_no_negation_or_numeral_stands_for_another_character():
    special = set(NUMERALS + "不弗无毋勿未非莫否亡") - {"〇"}
    assert len(set(ANTHOLOGY.folding("".join(special)))) == len(special)
    assert special.isdisjoint(ANTHOLOGY.folding.loans)


def test_a_maintainer_can_add_a_line_and_find_it(tmp_path):
    for name in ("variants.txt", "loans.txt"):
        (tmp_path / name).write_bytes((BUNDLED / "anthology" / name).read_bytes())
    (tmp_path / "new.tsv").write_bytes(f"# 新篇\n{ANTHOLOGY.key(OWN[0][0])}\t{OWN[0][1]}\n".encode())
    manifest = {"format": "anthology", "version": 1, "files": ["new.tsv"]}
    (tmp_path / "guji.json").write_bytes(json.dumps(manifest).encode())
    ((file, line, entry),) = Anthology(tmp_path).find("帝還京師，大赦天下")
    assert (file.name, line, entry.work, entry.text) == ("new.tsv", 2, "新篇", OWN[0][1])
    (tmp_path / "guji.json").write_bytes(json.dumps(manifest | {"version": 2}).encode())
    with pytest.raises(GujiError, match="too new"):
        Anthology(tmp_path)
