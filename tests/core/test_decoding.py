"""Checks and retries, against engines that fail on purpose."""

import numpy as np
import pytest

from guji_hf import Flag, Translator
from guji_hf.core.decode.engine import Hypothesis
from guji_hf.core.text.vocabulary import TAG_COUNT, Vocabulary
from guji_hf.engines.ct2 import Ct2Engine
from guji_hf.engines.folder import BUNDLED

VOCABULARY = Vocabulary.load(BUNDLED / "translator")


@pytest.fixture
def scripted(monkeypatch):
    """Translate with an engine that answers `reply(source, beam)`, and looks at the characters it repeats."""

    def translate(text, reply, finished=True):
        def decode(_, sources, beam):
            found = []
            for source in sources:
                ids = VOCABULARY.encode_characters(reply(VOCABULARY.decode(source[TAG_COUNT:]), beam))
                attention = np.equal.outer(ids, source).astype(np.float32)
                found.append([Hypothesis(ids, -0.1, finished, attention)])
            return found

        monkeypatch.setattr(Ct2Engine, "decode", decode)
        return Translator().translate(text)

    return translate


@pytest.mark.parametrize(
    ("source", "wrong"),
    [
        ("丙寅，帝还宫。", "初八，帝还宫。"),
        ("斩首五千二百八十。", "斩首五千二百八。"),
        ("居三年，乃归。", "居五年，乃归。"),
        ("昉乃归，不复出。", "李昉乃归，不复出。"),
        ("王怒，乃止。", "楚王怒，乃止。"),
        ("其先，寿春人也。", "其先，寿春郡人也。"),
        ("王怒，乃止。", "淮南王怒，乃止。"),
        ("王怒，乃止。", "阎王怒，乃止。"),
        ("周师至，乃止。", "北周师至，乃止。"),
        ("遂出关，不返。", "遂出函谷关，不返。"),
        ("乃召之，不至。", "乃召曹操，不至。"),
        ("及卒，赐谥。", "及卒，赐谧。"),
        ("公怒，乃止。", "桓公怒，乃止。"),
        ("性清慎，不妄言。", "性清慎，不妄言说话，说话。"),
        ("乃召范雎。", "乃召范睢。"),
        ("至长安，至长安，至长安。", "至长安，至长安。"),
        ("洪昉乃归。", "洪任乃归。"),
        ("王俭，琅邪人也。", "俭，琅邪人也。"),
        ("第一章。", "第二章。"),
        ("好读《汉书》，不倦。", "好读《汉纪》，不倦。"),
        ("天大雨，道路不通，众皆惧。", "天大雨，众皆惧。"),
        ("太祖少机警，有权数。", "太祖少机警警，有权数。"),
        ("众皆惧，莫敢言。", "众皆惧，莫敢说话说话说话。"),
        ("王曰：“善”，乃止。", "王曰：善”，乃止。"),
        ("使Ricci入京，帝悦。", "使入京，帝悦。"),
        ("众皆惧，乃止。", ""),
        ("置尚书、左仆射、侍中、右仆射、中书令。", "置尚书、左仆射、侍中、仆射、中书令。"),
        ("库仁与战，大败。", "库仁与战，大败。库仁。"),
        ("乃祭山川，大赦。", "祭祀四方山川，祭祀山川，大赦。"),
    ],
)
def test_a_fault_is_caught_and_a_wider_search_mends_it(scripted, source, wrong):
    result = scripted(source, lambda text, beam: wrong if beam == 1 else text)
    assert (result.text, result.flags) == (source, ())


@pytest.mark.parametrize(
    ("source", "right"),
    [
        ("天文、律历、医方、卜筮、占候无不详练。", "天文、律历、医方、卜筮、占候，没有不精通的。"),
        ("知之，不知之。", "知道这件事，不知道这件事。"),
        ("孝文即位，大赦。", "孝文帝即位，大赦。"),
        ("子曰：善，可也。", "孔子说：善，可以。"),
        ("乃渡河，不返。", "于是渡过黄河，不返回。"),
        ("具述其事，帝然之。", "详细陈述其事，帝同意。"),
        ("常读书，不倦。", "常常读书，不倦。"),
        ("以酒劝客，客辞。", "以酒劝客人，客人推辞。"),
        ("迁长安令，有治绩。", "升任长安县令，有政绩。"),
        ("有牛、羊、犬、马、鱼者，皆献之。", "有牛、羊、犬、马、鱼，都献上来。"),
    ],
)
def test_a_sound_translation_is_not_tried_again(scripted, source, right):
    result = scripted(source, lambda text, beam: right if beam == 1 else text)
    assert (result.text, result.flags) == (right, ())


def test_what_a_search_keeps_losing_is_pinned_down(scripted):
    result = scripted("丙寅，斩首三千七百。", lambda text, _: text.replace("丙寅", "初八").replace("七百", ""))
    assert (result.text, result.flags) == ("丙寅，斩首三千七百。", ())


def test_what_a_pin_mends_needs_no_wide_search(scripted):
    beams = []
    result = scripted("丙寅，帝还宫。", lambda text, beam: beams.append(beam) or text.replace("丙寅", "初八"))
    assert (result.text, beams) == ("丙寅，帝还宫。", [1, 1])


def test_no_search_is_made_twice(scripted):
    searches = []
    scripted("丙寅众乃归。", lambda text, beam: searches.append((text, beam)) or "初八" + text[-4:])
    assert len(searches) == len(set(searches)) == 4


def test_a_name_that_a_search_keeps_adding_is_cut_back_to_the_source(scripted):
    result = scripted("王怒，遂入关。", lambda text, _: text.replace("王", "淮南王").replace("关", "函谷关"))
    assert (result.text, result.flags) == ("王怒，遂入关。", ())


def test_a_name_from_the_context_is_supported(scripted):
    result = scripted("洪昉，陕州人也。昉曰：可。", lambda text, _: text)
    assert (result.text, result.flags) == ("洪昉，陕州人也。洪昉曰：可。", ())


def test_a_sentence_that_loses_a_clause_is_translated_in_halves(scripted):
    result = scripted("天大雨，道路不通。", lambda text, _: text.partition("，")[0].replace("大", "下大"))
    assert (result.text, result.flags) == ("天下大雨，道路不通。", ())


def test_a_fault_that_stays_is_flagged(scripted):
    result = scripted("众乃归。", lambda text, _: "丙寅" + text)
    assert result.flags == (Flag.DATE,)


def test_spans_survive_an_engine_that_never_writes_them(scripted):
    result = scripted("使者Ricci入京。", lambda text, _: "".join(filter(str.isalpha, text)))
    assert (result.text, result.flags) == ("使者Ricci入京。", (Flag.FRAGMENTS,))


def test_an_engine_that_only_loops_leaves_the_source_flagged(scripted):
    result = scripted("王曰：“众皆惧。”", lambda *_: "的" * 20, finished=False)
    assert (result.text, result.flags, result.confidence) == ("王曰：“众皆惧。”", (Flag.UNTRANSLATED,), 0)


def test_more_spans_than_placeholders_all_come_out(scripted):
    source = "、".join(f"得{number}人" for number in range(30)) + "，乃还。"
    assert scripted(source, lambda text, _: text).text == source
