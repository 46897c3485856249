import json
import random
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

from guji_hf import GujiError
from guji_hf.core.text.characters import PLACEHOLDERS
from guji_hf.corpus.alignment import Aligner
from guji_hf.corpus.augment import couplets, with_placeholders
from guji_hf.corpus.cleaning import clean
from guji_hf.corpus.copying import Copying
from guji_hf.corpus.fullness import Fullness
from guji_hf.corpus.prepare import load_corpus, prepare, save_corpus
from guji_hf.corpus.quotes import restore_quotes
from guji_hf.corpus.repair.dates import repair_dates
from guji_hf.corpus.repair.lookalikes import repair_lookalikes
from guji_hf.corpus.repair.names import repair_names
from guji_hf.corpus.runs import passages
from guji_hf.corpus.short import short_pairs
from guji_hf.corpus.sources import VERSE_BOOK, Pair, read_classical_modern
from guji_hf.corpus.splits import genre_of, split_of


def chapter(*texts):
    return [Pair(source, target, "宋史", "卷一", line) for line, (source, target) in enumerate(texts, 1)]


def test_the_split_rule_and_genres():
    assert [split_of("史记", f"列传/卷{number}") for number in (0, 105, 77)] == ["train", "validation", "test"]
    assert (genre_of("左传"), genre_of("论语")) == ("historical", "non-historical")


@pytest.mark.parametrize("packing", ["zip", "gztar", "xztar"])
def test_an_archive_reads_as_its_folder(upstream, tmp_path, packing):
    archive = shutil.make_archive(tmp_path / "corpus", packing, upstream, "corpus")
    assert read_classical_modern(archive) == read_classical_modern(str(upstream / "corpus"))


def test_a_url_reads_as_its_folder(upstream, tmp_path):
    shutil.make_archive(tmp_path / "corpus", "gztar", upstream, "corpus")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        found = read_classical_modern(f"{url}/corpus.tar.gz")
        with pytest.raises(GujiError, match="404"):
            read_classical_modern(f"{url}/absent.tar.gz")
        server.shutdown()
    assert found == read_classical_modern(str(upstream / "corpus"))


def test_prepared_splits_leave_held_out_pairs_alone_and_out_of_training(rebuilt):
    splits = load_corpus(rebuilt / "work/corpus")
    raw = {
        (p.book, p.chapter, p.line): p.target for found in read_classical_modern(str(rebuilt / "corpus")) for p in found
    }
    assert len(splits["test"]) == len(splits["validation"]) == 40
    assert all(row["target"] == raw[row["book"], row["chapter"], row["line"]] for row in splits["test"])
    assert {split_of(row["book"], row["chapter"]) for row in splits["train"] if row["book"] != "CCPM"} == {"train"}
    assert set(splits["train"]["genre"]) == {"historical", "non-historical"}
    assert splits["train"][0]["source"] == "明月照大江"


@pytest.mark.parametrize("fault", ["missing", "cut short", "uneven", "no chapters"])
def test_a_broken_corpus_is_named_and_leaves_nothing(upstream, tmp_path, fault):
    corpus = tmp_path / "in" / "corpus"
    corpus.parent.mkdir()
    if fault == "cut short":
        shutil.make_archive(tmp_path / "in" / "whole", "xztar", upstream, "corpus")
        corpus.write_bytes(corpus.with_name("whole.tar.xz").read_bytes()[:3000])
    elif fault == "uneven":
        toy.write_chapter(corpus, "宋史", "卷一", [("帝崩。\n太子立。", "皇帝去世。")])
    elif fault == "no chapters":
        corpus.mkdir()
    with pytest.raises(GujiError, match=r"corpus|卷一") as refusal:
        prepare(str(corpus), str(upstream / "verse"), tmp_path / "out")
    assert "\n" not in str(refusal.value)
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_a_folder_of_other_things_is_never_replaced(upstream, tmp_path):
    (tmp_path / "thesis.txt").write_bytes(b"mine")
    with pytest.raises(GujiError, match="overwritten"):
        prepare(str(upstream / "corpus"), str(upstream / "verse"), tmp_path)
    assert (tmp_path / "thesis.txt").read_bytes() == b"mine"


@pytest.mark.parametrize(
    ("source", "target", "repaired"),
    [
        ("丙寅，大赦。", "初八，大赦天下。", "丙寅，大赦天下。"),
        ("三月甲子，雨；丁丑，雪。", "三月十一日，下雨；二十四日，下雪。", "三月甲子，下雨；丁丑，下雪。"),
        ("己巳，奏二十八日军乱。", "八月初六，上奏二十八日军队作乱。", "己巳，上奏二十八日军队作乱。"),
        ("正月戊寅朔，改元。", "正月初一，改年号。", "正月戊寅朔，改年号。"),
        ("庚午，地震。", "发生地震。", "庚午，发生地震。"),
        ("五年，卒。", "绍兴五年，去世。", "五年，去世。"),
        ("绍兴五年，卒。", "绍兴五年，去世。", "绍兴五年，去世。"),
    ],
)
def test_dates_are_repaired(source, target, repaired):
    assert repair_dates(source, target, frozenset({"绍兴"})) == repaired


@pytest.mark.parametrize(
    ("pair", "restored"),
    [
        (("王曰： 善。 遂行。", "王说： 好。 于是动身。 "), ("王曰：“善。”遂行。", "王说：“好。”于是动身。")),
        (("号曰 飞将 ，匈奴避之。", "称为 飞将 ，匈奴躲他。"), ("号曰“飞将”，匈奴避之。", "称为“飞将”，匈奴躲他。")),
        (("王曰： 善。", "王说：好。"), ("王曰：“善。", "王说：“好。")),
        (("号曰 飞将 ，避之。", "称为飞将，躲他。"), ("号曰飞将，避之。", "称为飞将，躲他。")),
    ],
)
def test_spaces_become_matching_quotation_marks(pair, restored):
    assert restore_quotes(*pair) == restored


def test_names_that_the_sentence_lacks_leave_the_target():
    pairs = chapter(
        ("洪昉，字明远。", "洪昉，字叫明远。"),
        ("昉曰：可。", "洪昉说：可以。"),
        ("累迁侍郎。", "洪昉多次升迁为侍郎。"),
        ("帝大兴之。", "太宗大为高兴。"),
    )
    repair_names([pairs])
    assert [pair.target for pair in pairs[1:]] == ["昉说：可以。", "他多次升迁为侍郎。", "皇帝大为高兴。"]
    assert pairs[1].supplied_names == [("洪", "昉")]


def around(*texts):
    """The pairs as a chapter of their own, beside enough ordinary ones to learn from."""
    rng = random.Random(0)
    own = [Pair(source, target, "笔记", "own", line) for line, (source, target) in enumerate(texts, 1)]
    return [own, *(chapter(*toy.chapter(rng, 20)) for _ in range(30))]


@pytest.mark.parametrize(
    ("source", "target", "repaired"),
    [
        ("王怒。", "淮南王大怒。", "王大怒。"),
        ("谢曰：可。", "谢安说：可以。", "谢说：可以。"),
        ("布反。", "黥布反叛。", "布反叛。"),
        ("齐师败。", "北齐军队战败。", "齐军队战败。"),
        ("齐主至。", "北齐主到了。", "齐主到了。"),
        ("攻叶。", "进攻叶州。", "进攻叶。"),
        ("晋侯卒。", "晋文公去世。", "晋侯去世。"),
        ("上曰：善。", "唐太宗说：好。", "皇上说：好。"),
        ("高祖崩。", "汉高祖去世。", "高祖去世。"),
        ("太祖至。", "曹操到了。", "太祖到了。"),
        ("汉王至。", "汉王刘邦到了。", "汉王到了。"),
        ("贞观初，卒。", "唐太宗贞观初年，去世。", "贞观初年，去世。"),
        ("伐齐。", "攻打齐国。", "攻打齐国。"),
        ("子曰：可。", "孔子说：可以。", "孔子说：可以。"),
        ("入关。", "进入函谷关。", None),
        ("攻之。", "曹操进攻刘邦。", None),
        ("从征太原。", "跟从齐国出征太原。", None),
    ],
)
def test_a_name_is_cut_back_to_the_source_or_else_the_pair_fails(source, target, repaired):
    # A name is known by the lines that copy it.
    names = "齐主 淮南王 谢安 黥布 北齐 叶州 晋文公 曹操 刘邦 函谷关 齐国 孔子".split()
    copied = [(f"{name}曰：可。", f"{name}说：可以。") for name in names for _ in range(12)]
    biography = [("谢安，字安石。", "谢安，字安石。"), ("安至。", "谢安到了。")]
    chapters = [chapter((source, target)), chapter(*copied), chapter(*biography), chapter(*biography)]
    chapters.append(chapter(*[("是。", "是。")] * 1500))
    pair = chapters[0][0]
    failed = any(one is pair for one in repair_names(chapters).failed)
    assert (None if failed else pair.target) == repaired


def test_a_surname_that_is_also_a_word_goes_only_from_a_name():
    story = [
        ("关羽至。", "关羽到了。"),
        ("羽退。", "关羽退走。"),
        ("权击羽。", "权攻打关羽。"),
        ("羽死。", "关羽死了。"),
    ]
    apart = [("是。", "是。")] * 9
    scenery = [("白云起。", "白云升起。"), *apart, ("云散。", "白云散去。"), *apart] * 3
    chapters = [chapter(*story), chapter(*scenery)]
    repair_names(chapters)
    assert [pair.target for pair in chapters[0]] == ["关羽到了。", "羽退走。", "权攻打羽。", "羽死了。"]
    assert [pair.target for pair in chapters[1]] == [target for _, target in scenery]


def test_look_alikes_are_corrected_and_translations_are_not():
    texts = [
        *[("过泗。", "渡过泅。"), ("至泗州。", "到泅州。"), ("赐谥文。", "赐谧文。"), ("琅邪人。", "琅笽人。")],
        ("劭至。", "劭到了。"),
        *[("有犬。", "有狗。"), ("杀犬。", "杀狗。"), ("王曰：是。", "王说：是。"), ("在於此。", "在于此。")] * 3,
        *[("应劭曰：是。", "应肋说：是。")] * 3,
        ("三日後归。", "三曰後纔回来。"),
    ]
    pairs = chapter(*texts)
    assert repair_lookalikes(pairs) == 8
    assert [pair.target for pair in pairs[:4]] == ["渡过泗。", "到泗州。", "赐谥文。", "琅邪人。"]
    assert [pair.target for pair in pairs[-2:]] == ["应劭说：是。", "三日後才回来。"]


@pytest.mark.parametrize(
    ("rule", "source", "target"),
    [
        ("empty", "。", "没有。"),
        ("source held out", "天下之民皆引领而望之。", "天下的民众都伸长脖子望着他。"),
        ("source held out", "孤舟过小溪，明月照大江。", "孤舟驶过小溪，明月照着大江。"),
        ("debris", "帝崩<br>。", "皇帝去世<br>。"),
        ("target copies source", "伐秦，克之，乃还。", "伐秦，克之，乃回还。"),
        ("half translated", "晏曰：伐秦。", "晏曰：去攻打秦。"),
        ("length ratio", "使者至而诸将皆不肯出迎。", "使者到。"),
        ("date lost or guessed", "至丁丑而雨止。", "到那时雨才停止。"),
        ("figure lost or added", "斩首三千七百。", "斩首三千多人。"),
        ("title added", "故曰民无信不立。", "所以《论语》说民无信不立。"),
        ("name added", "太祖伐秦。", "太祖、太宗攻打秦。"),
        ("character garbled", "敬瑄至蜀。", "敬到达蜀。"),
        ("misaligned", "伐秦，克之。", "于是返回，防守楚。"),
        (
            "clause left out or added",
            "謇伐燕、鲁、卫，守蜀、越，至秦、楚，如齐、鲁、卫。",
            "謇攻打燕、鲁、卫，防守蜀、越，到达秦、楚，前往齐、鲁、卫，随后下起大雨。",
        ),
        (None, "秦、楚、齐、燕、鲁、卫、蜀、越。", "秦、楚、齐、燕、鲁、卫、蜀、越。"),
        (None, "克之，乃还。", "获得胜利，于是返回。"),
    ],
)
def test_each_rule_counts_what_it_drops(rule, source, target):
    held_out = [*chapter(("天下之民，皆引领而望之", "")), Pair("孤舟过小溪", "", VERSE_BOOK, "valid", 1)]
    kept, report = clean(around((source, target)), held_out)
    assert {name for name, count in report.dropped.items() if count} == {"duplicate", rule} - {None}
    assert any(pair.chapter == "own" and pair.line for pair in kept) == (rule is None)


def test_short_pairs_are_aligned_clauses_and_no_part_of_the_running_text(tmp_path):
    kept, report = clean(around(("伐秦，克之。", "攻打秦，获得胜利。")), [])
    short = {(pair.source.rstrip("。"), pair.target.rstrip("。")) for pair in kept if pair.line == 0}
    assert ("克之", "获得胜利") in short
    assert all(len(source) <= 6 for source, _ in short)
    assert report.added.total() == sum(pair.line == 0 for pair in kept)
    train = save_corpus({"train": kept}, tmp_path / "corpus")["train"]
    assert [source for run in passages(train) for source in run] == [pair.source for pair in kept if pair.line]


def test_numbers_and_items_of_lists_translate_as_themselves():
    pairs = chapter(*[("有秦、楚、齐四。", "共有秦、楚、齐四个。")] * 2000)
    labels = short_pairs(pairs, Aligner(pairs), Copying(pairs))
    assert {pair.source.rstrip("。") for pair in labels} == {"四", "楚"}
    assert all(pair.source == pair.target for pair in labels)


def test_held_out_verse_is_a_split_of_its_own(upstream, tmp_path):
    prepare(str(upstream / "corpus"), str(upstream / "verse"), tmp_path / "corpus")
    splits = load_corpus(tmp_path / "corpus")
    assert list(splits["verse"]["source"]) == ["孤舟过小溪"]
    assert [row["source"] for row in splits["train"] if row["book"] == VERSE_BOOK] == ["明月照大江"]
    assert len(splits["train"]) > 1000


def test_the_added_splits_hold_nothing_that_is_held_out_or_already_there(upstream, tmp_path):
    verse, canon = tmp_path / "verse", tmp_path / "canon.jsonl"
    shutil.copytree(upstream / "verse", verse)
    row = {"translation": "明亮的月光照着大江。", "choices": ["孤舟过小溪", "明月照大江", "白云满远山"], "answer": 1}
    (verse / "train.jsonl").write_text(json.dumps(row))
    canon.write_text(json.dumps({"title": "论语", "paragraphs": ["子曰：“学而时习之，不亦说乎？”", "晏伐齐。"]}))
    splits, _ = prepare(str(upstream / "corpus"), str(verse), tmp_path / "corpus", canon)
    assert [row["source"] for row in splits["untranslated"] if row["book"] == VERSE_BOOK] == ["白云满远山。"]
    (pair,) = splits["anthology"]
    assert pair["source"] == "子曰：“学而时习之，不亦说乎？"
    assert pair["target"].startswith("孔子说：“") and pair["target"].endswith("？")


@given(st.integers())
def test_placeholders_stand_once_on_each_side(seed):
    source, target = "丙寅，臧质以三千人守盱眙。", "丙寅，臧质率领三千人防守盱眙。"
    known = set(source + target) - {"眙"}
    sides = with_placeholders(source, target, known, True, random.Random(seed))
    found = [sorted(character for character in side if character in PLACEHOLDERS) for side in sides]
    assert found[0] == found[1] == sorted(set(found[0]))
    assert all(set(side) <= known | set(PLACEHOLDERS) for side in sides)


def test_fullness_allows_for_what_the_source_needs():
    sources = ["之" * 10, "郡" * 10] * 60
    targets = ["字" * ((25 if number % 2 == 0 else 8) + number // 12) for number in range(120)]
    fullness = Fullness(sources, targets)
    assert fullness.level("之" * 10, "字" * 18) == 0
    assert fullness.level("郡" * 10, "字" * 18) == 5


def test_couplets_join_lone_lines_of_one_metre():
    five, other = ("床前明月光", "床前月光明亮。"), ("低头思故乡", "低下头想念故乡。")
    unfit = [("两岸猿声啼不住", "两岸猿猴叫个不停。"), ("白日依山尽，黄河入海流。", "夕阳落山，黄河入海。")]
    found = {pair for seed in range(9) for pair in couplets([five, *unfit, other], random.Random(seed))}
    assert found == {
        ("床前明月光，低头思故乡。", "床前月光明亮，低下头想念故乡。"),
        ("低头思故乡，床前明月光。", "低下头想念故乡，床前月光明亮。"),
    }
