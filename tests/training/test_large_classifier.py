"""The classifier that stands on the large translator's encoder, at the size of a toy."""

import json
import shutil

import pytest
import torch
import toy

from guji_hf import GujiError, Translator
from guji_hf.core.hf.configuration_translator import GujiTranslatorConfig
from guji_hf.core.hf.modeling_guji import GujiModel
from guji_hf.core.hf.modeling_translator import GujiTranslatorModel
from guji_hf.core.hf.tokenization_guji import GujiTokenizer
from guji_hf.core.text.vocabulary import PAD_ID, Vocabulary
from guji_hf.engines import weights
from guji_hf.engines.classifier import Encoder, bundle_classifier, classifier_weights, load_classifier
from guji_hf.engines.folder import BUNDLED, ModelFolder
from guji_hf.engines.model import open_model
from guji_hf.engines.pytorch import load_model, store_model, write_model
from guji_hf.hub.export import export
from guji_hf.training.genre.low_rank import add_changes
from guji_hf.training.genre.untrained import classifier_on_encoder
from guji_hf.training.parts import train_part
from guji_hf.training.recipe import changed, load_recipe
from guji_hf.training.translator.objective import pad

TEXTS = ["晏伐齐、鲁，克之。", "炯守燕、越，遂卒。"]
RECIPE = changed(load_recipe(str(toy.RECIPE)), {"classifier": {"rank": 2, "ngram_rows": 0, "schedule": {"steps": 120}}})
PARSER = BUNDLED / "parser"


def write_large(folder, seed=0):
    """An untrained translator, whose tokens are in an order of their own."""
    small = ModelFolder.open(BUNDLED / "translator")
    characters = small.vocabulary.of_characters()
    settings, tokens = json.loads(characters.tokenizer.to_str()), characters.tokens
    settings["model"]["vocab"] = {token: n for n, token in enumerate(tokens[:100] + tokens[:99:-1])}
    vocabulary = Vocabulary(characters.tokenizer.from_str(json.dumps(settings)), characters.variants)
    sizes = {"hidden_size": 32, "bert_size": 32, "skipgram_size": 8, "feed_forward_size": 48, "encoder_layers": 2}
    config = GujiTranslatorConfig(backbone="bert", vocab_size=len(vocabulary), shared_layers=[0, 1], **sizes)
    torch.manual_seed(seed)
    model = GujiTranslatorModel(config)
    for weight in model.parameters():  # so that a norm or a bias in the wrong place shows
        weight.data += 0.1 * torch.randn_like(weight)
    facts = {key: small.manifest[key] for key in ("fullness", "longest_source", "always_copied")}
    store_model(folder, "translator", model, config, vocabulary, facts)
    return ModelFolder.open(folder)


def train(part, rebuilt, run, start=None, recipe=RECIPE):
    train_part(part, recipe, corpus=rebuilt / "work/corpus", run=run, treebank=None, start=start and str(start))
    return json.loads((run / part / "guji.json").read_bytes())


def log_odds(folder):
    return load_classifier(ModelFolder.open(folder, "classifier"), PARSER).log_odds(TEXTS)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return write_large(tmp_path_factory.mktemp("large"))


@pytest.fixture(scope="module")
def trained(rebuilt, large, tmp_path_factory):
    run = tmp_path_factory.mktemp("run")
    train("classifier", rebuilt, run, large.path)
    return run / "classifier"


@pytest.fixture
def bundle(trained, large, tmp_path):
    """A folder laid out as the bundled one is."""
    shutil.copytree(large.path, tmp_path / "bundle/large")
    bundle_classifier(trained, tmp_path / "bundle/classifier")
    return tmp_path / "bundle"


def test_its_bert_starts_as_the_translators_encoder(large):
    model = classifier_on_encoder(RECIPE.classifier, Encoder(large)).eval()
    model.gcn = model.lstm = None
    source = pad([large.vocabulary.encode_source(text, "auto", 0) for text in ("齐伐鲁。", TEXTS[0])])
    expected = load_model(large).encoder(source)[0].sum(dim=1) / (source != PAD_ID).sum(dim=1, keepdim=True)
    assert torch.allclose(model.summarise(source, None, None), expected, atol=1e-5)


def test_the_changes_act_on_loading_as_they_did_in_training(large, tmp_path):
    model = classifier_on_encoder(RECIPE.classifier, Encoder(large)).eval()
    source = pad([large.vocabulary.encode_source(TEXTS[0], "auto", 0)])
    before = model.bert(source)[0]
    add_changes(model, 2)
    for weight in model.bert.parameters():
        weight.data += 0.3 * torch.randn_like(weight) * weight.requires_grad
    write_model(tmp_path, model, model.config, large.vocabulary)
    (tmp_path / "guji.json").write_text('{"format": "classifier", "version": 2}', encoding="utf-8")
    loaded = load_classifier(ModelFolder.open(tmp_path, "classifier"), PARSER).bert(source)[0]
    assert (loaded - model.bert(source)[0]).abs().max() < 0.1 < (loaded - before).abs().mean()


def test_it_learns_on_a_frozen_encoder_and_stands_alone(trained, large):
    folder, name = ModelFolder.open(trained, "classifier"), "encoder.layer.1.output.dense.weight"
    assert folder.manifest["validation"]["balanced_accuracy"] > 90
    first = Encoder(large).weights()[name]
    assert folder.weights()[f"bert.{name}"] == pytest.approx(first, abs=2e-3)
    assert classifier_weights(folder)[f"bert.{name}"] != pytest.approx(first, abs=1e-2)
    assert [odds > 0 for odds in log_odds(trained)] == [True, False]


def test_a_bundled_one_stores_no_encoder_and_refuses_another(trained, bundle):
    stored = ModelFolder.open(bundle / "classifier", "classifier").weights("bert.")
    assert {name.rpartition(".")[2] for name in stored} == {"down", "up"}
    assert log_odds(bundle / "classifier") == pytest.approx(log_odds(trained), abs=0.1)
    write_large(bundle / "large", seed=1)
    with pytest.raises(GujiError, match="another encoder"):
        log_odds(bundle / "classifier")


def test_packing_the_encoder_keeps_its_digest(large, tmp_path, monkeypatch):
    monkeypatch.setattr(weights, "_PACK_ABOVE", 0)
    model = load_model(large)
    store_model(tmp_path, "translator", model, model.config, large.vocabulary, {})
    assert list(tmp_path.glob("*.zst"))
    assert Encoder(ModelFolder.open(tmp_path)).digest() == Encoder(large).digest()


@pytest.mark.parametrize("name", ["large", "translator"])
def test_it_reads_the_same_beside_either_translator_and_in_its_export(bundle, name, tmp_path):
    shutil.copytree(BUNDLED / "translator", bundle / "translator")
    expected, repo = log_odds(bundle / "classifier"), tmp_path / "repo"
    export(open_model(bundle / name), repo)
    for folder in (bundle / name, repo):
        assert Translator(folder, engine="torch").full_classifier(TEXTS) == pytest.approx(expected, abs=0.02)
    model = GujiModel.from_pretrained(repo).classifier
    logits = model(**GujiTokenizer.from_pretrained(repo, trust_remote_code=False)(TEXTS, return_tensors="pt")).logits
    assert (logits[:, 0] - logits[:, 1]).tolist() == pytest.approx(expected, abs=0.02)
    assert {weight.dtype for weight in model.parameters()} == {torch.float32}


def test_it_teaches_a_router_and_can_be_trained_further_by_any_recipe(rebuilt, bundle, tmp_path):
    assert train("router", rebuilt, bundle)["validation"]["balanced_accuracy"] > 90
    narrow = changed(RECIPE, {"classifier": {"rank": 0, "schedule": {"steps": 2, "learning_rate": 1e-6}}})
    further = train("classifier", rebuilt, tmp_path, bundle / "classifier", narrow)
    assert (further["recipe"]["rank"], further.get("shares_encoder")) == (2, None)
    assert log_odds(tmp_path / "classifier") == pytest.approx(log_odds(bundle / "classifier"), abs=0.1)


def test_a_narrow_translator_is_refused(rebuilt, tmp_path):
    with pytest.raises(GujiError, match="not made of a whole BERT"):
        train("classifier", rebuilt, tmp_path, BUNDLED / "translator")
