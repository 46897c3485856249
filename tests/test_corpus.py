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
from guji_hf.core.characters import PLACEHOLDERS
from guji_hf.corpus.augment import couplets, with_placeholders
from guji_hf.corpus.cleaning import clean
from guji_hf.corpus.dates import repair_dates
from guji_hf.corpus.fullness import Fullness
from guji_hf.corpus.prepare import load_corpus, prepare
from guji_hf.corpus.quotes import restore_quotes
from guji_hf.corpus.sources import Pair, read_classical_modern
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
    kept, _ = clean([pairs], [])
    assert [pair.target for pair in kept[1:]] == ["昉说：可以。", "他多次升迁为侍郎。", "皇帝大为高兴。"]
    assert kept[1].supplied_names == [("洪", "昉")]


def test_each_rule_counts_what_it_drops():
    good = ("帝好读《汉书》。", "皇帝喜欢读《汉书》。")
    faulty = {
        "empty": ("。", "没有。"),
        "source in validation or test": ("天下之民皆引领而望之。", "天下的民众都伸长脖子望着他。"),
        "duplicate": good,
        "debris": ("帝崩<br>。", "皇帝去世<br>。"),
        "target copies source": ("东至于海西至于流沙。", "东至于海西至于流沙。"),
        "length ratio": ("使者至而诸将皆不肯出迎。", "使者到。"),
        "little in common": ("城中食尽。", "他们连夜逃走了。"),
        "clause left out or added": ("使者至京，诸将皆不肯出。", "使者经过长途跋涉至京城。"),
        "date lost or guessed": ("至丁丑而雨止。", "到那时雨才停止。"),
        "figure lost or added": ("斩首三千七百。", "斩首三千多人。"),
        "title added": ("故曰民无信不立。", "所以《论语》说民无信不立。"),
        "character garbled": ("出为琅邪太守。", "出任琅笽太守。"),
    }
    kept, report = clean([chapter(good, *faulty.values())], chapter(("天下之民，皆引领而望之", "")))
    assert [(pair.source, pair.target) for pair in kept] == [good]
    assert report.dropped == dict.fromkeys(faulty, 1)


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
