"""The translator that is made of a whole BERT, at the size of a toy."""

import json
import pickle
import random
import re
import shutil
from collections import Counter

import numpy as np
import pytest
import torch
import toy
from commands import ROOT, python
from transformers import BertConfig, BertForMaskedLM, BertTokenizer

from guji_hf import GujiError, Translator
from guji_hf.core.hf.torch_engine import TorchEngine
from guji_hf.corpus.prepare import load_corpus, save_corpus
from guji_hf.corpus.sources import Pair
from guji_hf.engines import weights
from guji_hf.engines.ct2 import Ct2Engine
from guji_hf.engines.folder import BUNDLED, ModelFolder
from guji_hf.engines.pytorch import load_model, store_model
from guji_hf.training.parts import train_part
from guji_hf.training.rebuild import rebuild
from guji_hf.training.recipe import BertArchitecture, changed, load_recipe
from guji_hf.training.translator.batches import Epoch, Row, TrainingPairs
from guji_hf.training.translator.from_bert import translator_from_bert
from guji_hf.training.translator.growth import grown
from guji_hf.training.translator.objective import pad
from guji_hf.training.translator.pauses import bare_and_marks
from guji_hf.training.translator.rows import mixed_rows

TEXTS = ["齐伐鲁。", "楚守燕，秦至。", "越伐蜀，卫守。"]


@pytest.fixture(scope="module")
def vocabulary():
    return ModelFolder.open(BUNDLED / "translator").vocabulary.of_characters()


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    tokens = [*"越蜀衛魯燕齊楚秦。，", "[UNK]", "[SEP]", "[PAD]", "[CLS]", "[MASK]", *"伐守至攻打防"]
    torch.manual_seed(0)
    sizes = {"hidden_size": 48, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 64}
    model = BertForMaskedLM(BertConfig(vocab_size=len(tokens), initializer_range=0.1, **sizes))
    for weight in model.parameters():  # so that a norm or a bias in the wrong place shows
        weight.data += 0.1 * torch.randn_like(weight) * (weight.ndim == 1)
    model.save_pretrained(folder)
    BertTokenizer(vocab={token: number for number, token in enumerate(tokens)}).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def model(bert, vocabulary):
    architecture = BertArchitecture(backbone="bert", shared_layers=[0, 2], dropout=0)
    skipgram, counts = torch.randn(len(vocabulary), 8), torch.ones(len(vocabulary))
    return translator_from_bert(str(bert), architecture, vocabulary, skipgram, counts, TEXTS)


def test_the_encoder_starts_as_the_bert(model, bert, vocabulary):
    tokenizer, theirs = BertTokenizer.from_pretrained(bert), BertForMaskedLM.from_pretrained(bert).bert
    expected = theirs(**tokenizer("齊伐魯。", return_tensors="pt")).last_hidden_state
    ids = [vocabulary.ids[token] for token in ("<s>", *"齐伐鲁。", "</s>")]
    assert torch.allclose(model.encoder(torch.tensor([ids]))[0], expected, atol=1e-4)
    assert len(model.encoder.embedding.table().unique(dim=0)) == len(vocabulary)


def test_both_sides_train_one_stored_stack(model, vocabulary):
    memory = torch.randn(1, 4, 48)
    loss = model(encoder_outputs=[memory], labels=pad(vocabulary.encode_targets(TEXTS[:1]))).loss
    weights = [layer.feed_forward.widen.weight for layer in model.encoder.layers]
    assert [grad is not None for grad in torch.autograd.grad(loss, weights, allow_unused=True)] == [True, False, True]
    assert sum(name.endswith("widen.weight") for name in model.state_dict()) == 3


def test_training_in_bf16_attends_as_translating_does(model, vocabulary):
    source, labels = (
        pad([vocabulary.encode_source(text, "auto", 0) for text in TEXTS]),
        vocabulary.encode_targets(TEXTS),
    )
    with torch.no_grad(), torch.autocast("cpu", torch.bfloat16):
        found = [model.train(mode)(source, labels=pad(labels)).logits.float().log_softmax(-1) for mode in (True, False)]
    assert torch.allclose(*found, atol=0.1)


def test_packed_weights_decode_alike_in_both_engines(model, vocabulary, tmp_path, monkeypatch):
    monkeypatch.setattr(weights, "_PACK_ABOVE", 300_000)
    monkeypatch.setattr(weights, "_WEIGHTS_IN_A_FILE", 300_000)
    store_model(tmp_path, "translator", model, model.config, vocabulary, {})
    assert len(list(tmp_path.glob("*.zst"))) > 1
    folder = ModelFolder.open(tmp_path)
    stored, sources = load_model(folder), [vocabulary.encode_source(text, "auto", 2) for text in TEXTS]
    for name, weight in model.state_dict().items():
        assert (stored.state_dict()[name] - weight).abs().max() <= weight.abs().max() / 120, name
    fast, reference = Ct2Engine(folder, precision="float32").decode(sources, 1), TorchEngine(stored).decode(sources, 1)
    for (ours,), (theirs,) in zip(fast, reference, strict=True):
        assert ours.ids == theirs.ids
        assert np.allclose(ours.attention, theirs.attention, atol=1e-3)
    stored.save_pretrained(tmp_path / "saved")
    again = type(stored).from_pretrained(tmp_path / "saved")
    assert torch.equal(*(one(pad(sources), labels=pad(sources)).logits for one in (stored, again)))


def test_each_epoch_has_other_histories_and_the_freshest_come_first(vocabulary):
    rng, characters = random.Random(0), vocabulary.tokens[100:3000]
    fresh = [Row("".join(rng.sample(characters, 12)), "新的", "historical") for _ in range(20)]
    stock = [Row("以尚书左仆射为司空兼侍中", "任命尚书左仆射为司空兼侍中", "historical")] * 25
    quiet = {"historical_pairs": 20, "noise_share": 0, "placeholder_share": 0}
    mix = load_recipe("large").translator.mix.model_copy(update=quiet)
    pairs = TrainingPairs([*stock, *fresh, Row("学而时习之", "学习", "non-historical")], vocabulary, mix, 50, 1)
    seen = [
        sorted(vocabulary.decode(row)[:2] for batch in Epoch(pairs, epoch) for row in batch.target.tolist())
        for epoch in range(2)
    ]
    assert seen == [sorted([first] * 20 + ["学习"]) for first in ("新的", "任命")]
    assert torch.equal(Epoch(pickle.loads(pickle.dumps(pairs)), 0)[0].source, Epoch(pairs, 0)[0].source)


def toy_recipe(bert, layers, **schedule):
    rates = {"learning_rate": 5e-3, "pretrained_learning_rate": 3e-3, "decay_share": 0}
    model = {"backbone": "bert", "shared_layers": layers, "dropout": 0}
    return changed(
        load_recipe(str(toy.RECIPE), str(bert)), {"translator": {"model": model, "schedule": rates | schedule}}
    )


def test_it_learns_and_a_checkpoint_can_be_finished_without_ending_the_run(rebuilt, bert, tmp_path):
    def train(**schedule):
        recipe = toy_recipe(bert, [0, 2], **schedule)
        train_part("translator", recipe, corpus=rebuilt / "work/corpus", run=tmp_path, treebank=None)
        return json.loads((tmp_path / "translator/guji.json").read_bytes())["validation"]

    with pytest.raises(GujiError, match="no checkpoint"):
        train(finish_s=1)
    first, checkpoint = train(steps=20), tmp_path / "checkpoints/translator.pt"
    before = checkpoint.read_bytes()
    finished = train(steps=300, finish_s=1)
    assert checkpoint.read_bytes() == before
    assert finished["loss_historical"] < first["loss_historical"]
    assert train(steps=300)["bleu"] > 50
    assert "攻打" in Translator(tmp_path / "translator").translate("晏伐齐。").text


BARE_HOST = """
import runpy, sys
for name in "datasets spacy ctranslate2 opencc pydantic sacrebleu evaluate tensorboard msgspec jieba lxml".split():
    sys.modules[name] = None
runpy.run_module("guji_hf.training.translator.parcel", run_name="__main__")
"""


def test_a_parcel_trains_on_a_bare_host_and_the_decoder_can_then_lose_a_layer(rebuilt, bert, tmp_path):
    places = {"corpus": rebuilt / "work/corpus", "treebank": None}
    train_part("translator", toy_recipe(bert, [0, 1, 2], steps=250), run=tmp_path, parcel=True, **places)
    assert not (tmp_path / "translator").exists()
    done = python("-c", BARE_HOST, tmp_path)
    assert done.returncode == 0, done.stderr
    assert "攻打" in Translator(tmp_path / "translator").translate("晏伐齐。").text

    still = {"steps": 1, "learning_rate": 1e-9, "pretrained_learning_rate": 1e-9}
    places |= {"run": tmp_path / "next", "start": str(tmp_path / "translator")}
    train_part("translator", toy_recipe(bert, [0, 2], **still), **places)
    before, after = (load_model(ModelFolder.open(run / "translator")).decoder for run in (tmp_path, places["run"]))
    assert len(after.cross_attentions) == 2
    assert torch.allclose(after.cross_attentions[1].key.weight, before.cross_attentions[2].key.weight, atol=1e-3)


def test_the_encoder_learns_pauses_beside_translation(rebuilt, bert, tmp_path):
    head = {"translator": {"model": {"has_pause_head": True}, "mix": {"pause_share": 0.5}}}
    recipe = changed(toy_recipe(bert, [0, 2], steps=300), head)
    train_part("translator", recipe, corpus=rebuilt / "work/corpus", run=tmp_path, treebank=None)
    folder = ModelFolder.open(tmp_path / "translator")
    run = "炯伐鲁、楚，克之。炯守越、齐，乃还。"
    bare, marks = bare_and_marks(run, folder.vocabulary)
    scores = load_model(folder).pause_scores(pad([folder.vocabulary.encode_source(bare, "auto", 0)]))
    assert scores[0].argmax(dim=-1).tolist() == marks


def test_a_parcel_is_taught_on_the_bare_host(rebuilt, tmp_path):
    """The teacher is the toy model, and every target in the corpus is wrong."""
    splits = load_corpus(rebuilt / "work/corpus")
    pairs = {
        split: [Pair(row["source"], "防守。", row["book"], row["chapter"], row["line"]) for row in splits[split]]
        for split in ("train", "validation")
    }
    save_corpus(pairs, tmp_path / "corpus")
    teacher = str(rebuilt / "bundled/translator")
    recipe = changed(load_recipe(str(toy.RECIPE)), {"translator": {"teacher": teacher, "schedule": {"steps": 60}}})
    train_part(
        "translator", recipe, corpus=tmp_path / "corpus", run=tmp_path, treebank=None, start=teacher, parcel=True
    )
    done = python("-c", BARE_HOST, tmp_path)
    assert done.returncode == 0, done.stderr
    assert "攻打" in Translator(tmp_path / "translator").translate("晏伐齐。").text


def test_a_rebuild_trains_the_large_translator_and_teaches_the_rest_from_it(rebuilt, bert, tmp_path):
    shutil.copytree(rebuilt / "work", tmp_path / "work", ignore=shutil.ignore_patterns("classifier*", "router"))
    small = re.sub("bert = .*", "", toy.RECIPE.read_text(encoding="utf-8"))
    small = re.sub(r"\[(translator|classifier)\]", lambda found: f"{found[0]}\nbert = '{rebuilt / 'bert'}'", small)
    brief = re.sub(r"{ steps = \d+", "{ steps = 2", small)
    model = "model = { backbone = 'bert', shared_layers = [0, 2], dropout = 0.0, has_pause_head = true }"
    large = re.sub("model = .*", model, small).replace(str(rebuilt / "bert"), str(bert)).replace("1e-2", "3e-3")
    recipes = {
        "large": large.replace("mix = {", "mix = { pause_share = 0.2,").replace(
            "matrix_learning", "pretrained_learning"
        ),
        "taught": brief.replace("[classifier]", "[classifier]\nrank = 2"),
        "all": f"large_stages = ['{tmp_path / 'large'}']\ntaught_stage = '{tmp_path / 'taught'}'\n{small}",
    }
    for name, recipe in recipes.items():
        (tmp_path / name).write_text(recipe, encoding="utf-8")
    places = {"treebank": rebuilt / "treebank", "work": tmp_path / "work", "output": tmp_path / "bundled"}
    rebuild(str(tmp_path / "all"), None, corpus=None, verse=None, **places)
    facts = {folder.name: json.loads((folder / "guji.json").read_bytes()) for folder in places["output"].iterdir()}
    assert facts["large"]["recipe"]["model"]["backbone"] == "bert"
    assert {facts[part]["recipe"]["teacher"] for part in ("translator", "punctuator")} == {
        str(tmp_path / "work/large-1/translator")
    }
    assert facts["classifier"]["shares_encoder"]
    assert Translator(tmp_path / "bundled/large", engine="torch").classify("晏伐齐，克之。").probability >= 0.5


def test_the_checkpoint_translates_and_fits_the_long_run():
    translator = Translator(ROOT / "checkpoints/large")
    assert re.fullmatch("皇[帝上]听.*派.*杀.*。", translator.translate("帝闻之，大怒，遣使杀之。").text)
    assert (
        translator.stored.first_translator.config["shared_layers"]
        == load_recipe("large").translator.model.shared_layers
    )


def test_the_last_stage_samples_the_corpus_and_keeps_the_whole_anthology(vocabulary):
    books = {"史记": "historical", "庄子": "non-historical", "anthology": "non-historical"}
    rows = [Row(f"伐{place}。", f"攻打{place}。", genre, book) for book, genre in books.items() for place in "齐楚燕赵"]
    mix = load_recipe("large-last").translator.mix.model_copy(update={"pairs_per_genre": 3, "added_names": True})
    mixed = mixed_rows(rows, mix, vocabulary, None, None, 0)
    assert Counter(row.book for row in mixed) == {"史记": 3, "庄子": 3, "anthology": 8}


def test_a_stage_can_add_the_pause_head_and_drop_it_again(model):
    plain = BertArchitecture(backbone="bert", shared_layers=[0, 2], dropout=0)
    with_head = grown(model, plain.model_copy(update={"has_pause_head": True}))
    assert with_head.pause_head is not None
    assert grown(with_head, plain).state_dict().keys() == model.state_dict().keys()


def test_the_large_recipe_leaves_out_targets_that_add_a_name(vocabulary):
    pairs = [("魏主怒。", "北魏君主发怒。"), ("魏主怒。", "魏国君主发怒。"), ("子曰：善。", "孔子说：好。")]
    rows = [Row(*pair, "historical") for pair in pairs]
    assert mixed_rows(rows, load_recipe("large").translator.mix, vocabulary, None, None, 0) == rows[1:]
