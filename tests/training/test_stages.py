"""Going on from trained weights, a translator for each genre, and what earlier releases stored."""

import json
import random
import shutil
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
import toy

from guji_hf import GujiError, Translator
from guji_hf.core.decode.engine import Hypothesis
from guji_hf.core.stages.edges import load_parser
from guji_hf.core.text.vocabulary import Vocabulary
from guji_hf.corpus.synonyms import Synonyms, learn_synonyms, with_synonyms
from guji_hf.engines.classifier import load_classifier
from guji_hf.engines.folder import BUNDLED, ModelFolder
from guji_hf.engines.model import open_model
from guji_hf.engines.pytorch import load_model
from guji_hf.hub.export import two_stage_model
from guji_hf.training.embeddings.train import load_embeddings
from guji_hf.training.loop import rate_share
from guji_hf.training.parts import train_part
from guji_hf.training.recipe import RECIPES, changed, load_recipe
from guji_hf.training.translator.batches import Epoch, Row, TrainingPairs
from guji_hf.training.translator.distillation import nearest_translations
from guji_hf.training.translator.growth import grown
from guji_hf.training.translator.initial_weights import load_bert
from guji_hf.training.translator.objective import Batch, Objective, pad


@pytest.fixture
def train(rebuilt, tmp_path):
    """Train a part of the toy recipe, with changes, in `tmp_path`."""

    def run(part, start=None, **changes):
        recipe = changed(load_recipe(str(toy.RECIPE), str(rebuilt / "bert")), changes)
        parser = str(rebuilt / "bundled/parser") if part == "embeddings" else None
        train_part(
            part, recipe, corpus=rebuilt / "work/corpus", run=tmp_path, treebank=None, parser=parser, start=start
        )
        return json.loads((tmp_path / part / "guji.json").read_bytes())

    return run


def test_a_grown_model_computes_what_it_did():
    folder = ModelFolder.open(BUNDLED / "translator")
    model, size = load_model(folder), load_recipe("cpu").translator.model
    larger = grown(
        model, size.model_copy(update={"encoder_layers": 11, "decoder_layers": 3, "feed_forward_size": 1100})
    )
    source = pad([folder.vocabulary.encode_source("帝还京师。", "auto", 2)])
    assert len(larger.encoder.layers) == 11
    assert torch.allclose(larger(source, labels=source).logits, model(source, labels=source).logits, atol=1e-3)
    with pytest.raises(GujiError, match="hidden_size"):
        grown(model, size.model_copy(update={"hidden_size": 512}))


def test_a_stage_goes_on_from_trained_weights_and_ends_within_its_time(train, rebuilt, tmp_path):
    schedule = {"steps": 10**6, "time_limit_s": 1.5, "learning_rate": 1e-4, "matrix_learning_rate": 1e-4}
    facts = train(
        "translator",
        str(rebuilt / "bundled/translator"),
        translator={"model": {"encoder_layers": 3}, "schedule": schedule},
    )
    assert facts["validation"]["bleu"] > 70
    assert len(facts["earlier_stages"]) == 1
    assert torch.load(tmp_path / "checkpoints/translator.pt")["step"] < 10**4


@pytest.mark.parametrize(("model", "share"), [({}, 0.25), ({"encoder_layers": 3}, 0)])
def test_a_stage_is_averaged_with_its_start_unless_that_was_grown(train, rebuilt, tmp_path, model, share):
    start, schedule = rebuilt / "bundled/translator", {"steps": 3, "warmup_steps": 1, "learning_rate": 0.05}
    train("translator", str(start), translator={"start_share": 0.25, "model": model, "schedule": schedule})
    first, stored = (load_model(ModelFolder.open(path)).output_bias for path in (start, tmp_path / "translator"))
    last = torch.load(tmp_path / "checkpoints/translator.pt")["model"]["model.output_bias"]
    assert (last - first).abs().max() > 0.02
    assert torch.allclose(stored, share * first + (1 - share) * last, atol=1e-4)


def test_distilling_keeps_the_scale_of_confidence_and_decodes_only_once(train, rebuilt, tmp_path):
    start = rebuilt / "bundled/translator"
    schedule = {"steps": 30, "learning_rate": 1e-3, "matrix_learning_rate": 1e-3}
    settings = {"mix": {"distilled_pairs": 200, "fullness_tags": False}, "schedule": schedule}
    with pytest.raises(GujiError, match="--start"):
        train("translator", translator=settings)
    facts = train("translator", str(start), translator=settings)
    taught = json.loads((start / "guji.json").read_bytes())["validation"]["log_probability"]
    assert facts["validation"]["bleu"] > 70
    assert facts["sharpness"] * facts["validation"]["log_probability"] == pytest.approx(taught, rel=0.1)

    (kept,) = (tmp_path / "distilled").iterdir()
    written = kept.stat().st_mtime_ns
    assert train("translator", str(start), translator=settings) == facts
    assert [file.stat().st_mtime_ns for file in (tmp_path / "distilled").iterdir()] == [written]


def test_sharpness_is_a_power_of_confidence_and_an_earlier_translator_has_none(rebuilt, tmp_path):
    shutil.copytree(rebuilt / "bundled", tmp_path, dirs_exist_ok=True)
    manifest, found = tmp_path / "translator/guji.json", []
    facts = {key: value for key, value in json.loads(manifest.read_bytes()).items() if key != "sharpness"}
    for added in ({}, {"sharpness": 3}):
        manifest.write_text(json.dumps(facts | added), encoding="utf-8")
        found.append(Translator(manifest.parent).translate("晏守齐、鲁，不利。").confidence)
    assert found[0] > found[1] == pytest.approx(found[0] ** 3, abs=0.003)


def test_a_distilled_target_is_the_sound_candidate_nearest_the_reference():
    teacher = Translator().pipeline.network.decodings["historical"]
    offered = ["皇帝回到京城。", "皇帝返回京师。", "皇帝返回京师，皇帝返回京师。"]

    def decode(sources, beam):
        return [
            [
                Hypothesis(ids[:-1], -1, True, np.ones((1, len(source))))
                for ids in teacher.vocabulary.encode_targets(offered)
            ]
            for source in sources
        ]

    rows = [
        Row("帝還京師。", "于是皇帝回到了京城。", "verse"),
        Row("帝还京师。", offered[2], "historical"),
        Row("帝还《汉书》。", "皇帝归还《汉书》。", "historical"),
    ]
    assert nearest_translations(rows, replace(teacher, engine=SimpleNamespace(decode=decode))) == [
        Row("帝还京师。", offered[0], "verse"),
        Row("帝还京师。", offered[1], "historical"),
        Row("帝还《汉书》。", "皇帝归还《汉书》。", "historical"),
    ]


def test_the_rate_falls_with_whichever_runs_out_first():
    schedule = load_recipe("default").translator.schedule.model_copy(
        update={"steps": 1000, "time_limit_s": 100, "decay_share": 0.5}
    )
    assert [rate_share(schedule, *now) for now in ((100, 10), (100, 75), (751, 10), (100, 100))] == [1, 0.5, 0.5, 0]


def test_each_genre_can_have_a_translator_of_its_own_in_every_engine(train, tmp_path):
    separate = {"separate": True, "schedule": {"steps": 150}, "model": {"dropout": 0}}
    train("embeddings", translator=separate)
    tables = [load_embeddings(tmp_path / "embeddings", genre)[1] for genre in ("historical", "non-historical")]
    vocabulary = Vocabulary.load(tmp_path / "embeddings")
    assert [bool(table[vocabulary.ids["克"]].any()) for table in tables] == [True, False]
    train("translator", translator=separate)
    train("router")

    texts = ["晏伐秦、楚，克之。", "晏守齐、鲁，不利。"]
    expected = ["晏攻打秦、楚，获得胜利。", "晏防守齐、鲁，未能成功。"]
    for engine in ("ct2", "torch"):
        translator = Translator(tmp_path / "translator", engine=engine)
        assert [one.text for one in translator.translate_each(texts, context=False)] == expected
    assert two_stage_model(open_model(tmp_path / "translator")).translate(texts) == expected
    assert "未能成功" not in translator.with_options(genre="historical").translate(texts[1]).text
    with pytest.raises(GujiError, match="each genre"):
        translator.with_options(genre="none")


def test_a_whole_bert_can_be_the_classifier_with_no_gcn_or_lstm(train, rebuilt, tmp_path):
    schedule = {"steps": 1, "learning_rate": 1e-9}
    train("classifier", classifier={"layers": 0, "gcn": False, "lstm": False, "ngram_rows": 0, "schedule": schedule})
    model = load_classifier(ModelFolder.open(tmp_path / "classifier", "classifier"), tmp_path)
    ids, bert = load_bert(str(rebuilt / "bert"))
    assert model.gcn is model.lstm is model.ngrams is None
    ours, theirs = (one.get_input_embeddings().weight for one in (model.bert, bert))
    assert torch.allclose(ours[model.vocabulary.ids["齐"]], theirs[ids["齊"]], atol=1e-3)
    assert torch.allclose(*(one.encoder.layer[0].output.dense.weight for one in (model.bert, bert)), atol=1e-3)


def test_workers_make_the_same_batches():
    vocabulary, mix = Vocabulary.load(BUNDLED / "translator"), load_recipe("default").translator.mix
    rows = [Row(*pair, "historical") for pair in toy.chapter(random.Random(0), 50)]
    alone, helped = (TrainingPairs(rows, vocabulary, mix.model_copy(update={"workers": n}), 100, 1) for n in (0, 1))
    for epoch in (0, 1, 3):
        assert torch.equal(Epoch(alone, epoch)[2].source, Epoch(helped, epoch)[2].source)


def test_the_worst_pair_of_a_batch_can_be_left_out():
    folder = ModelFolder.open(BUNDLED / "translator")
    source = pad([folder.vocabulary.encode_source("帝还京师。", "auto", 2)] * 2)
    batch = Batch(source, pad(folder.vocabulary.encode_targets(["皇帝返回京师。", "江上的明月很圆。"])))
    counts = torch.ones(len(folder.vocabulary))
    whole, dropped = (
        Objective(load_model(folder), folder.vocabulary, counts, 0, 0, 0, share)(batch) for share in (0, 0.5)
    )
    assert dropped < whole / 5


def test_synonyms_share_a_translation_and_a_neighbourhood():
    vocabulary = Vocabulary.load(BUNDLED / "translator")
    pairs = [(f"{verb}{place}", f"攻打{place}") for verb in "伐击寇" for place in "秦楚齐燕鲁卫蜀越韩魏赵宋"]
    pairs += [("善", "好")] * 400
    vectors = torch.zeros(len(vocabulary), 2)
    vectors[vocabulary.encode_characters("伐击寇")] = torch.tensor([[1.0, 0], [1, 0.1], [-1, 0]])
    assert learn_synonyms(pairs, vocabulary, vectors) == {"伐": Synonyms("攻打", "击"), "击": Synonyms("攻打", "伐")}

    nlp, pair = load_parser(BUNDLED / "parser"), [("王伐楚。", "大王攻打楚国。"), ("王伐木。", "大王砍树。")]
    assert with_synonyms(pair, {"伐": Synonyms("攻打", "击")}, nlp, 9, random.Random(0)) == [("王击楚。", pair[0][1])]
    assert with_synonyms(pair, {"伐": Synonyms("攻打", "不")}, nlp, 9, random.Random(0)) == []


@pytest.mark.parametrize("name", [path.stem for path in sorted(RECIPES.glob("*.toml"))])
def test_every_recipe_of_the_package_loads(name):
    recipe = load_recipe(name, "another", minutes=2)
    assert (recipe.translator.bert, recipe.classifier.bert) == ("another", "another")
    assert recipe.translator.schedule.time_limit_s == 120


def test_a_recipe_need_only_say_what_differs(tmp_path):
    (tmp_path / "mine.toml").write_text('extends = "gpu"\n[translator.model]\ndropout = 0.3', encoding="utf-8")
    assert load_recipe(str(tmp_path / "mine.toml")) == changed(
        load_recipe("gpu"), {"translator": {"model": {"dropout": 0.3}}}
    )
