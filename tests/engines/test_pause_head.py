"""A translator with a pause head punctuates by itself, and teaches the light punctuator."""

import json
import shutil
from functools import partial

import numpy as np
import pytest
import torch
from commands import guji

from guji_hf import GujiError, Translator
from guji_hf.core.hf.configuration_translator import GujiTranslatorConfig
from guji_hf.core.hf.modeling_guji import GujiModel
from guji_hf.core.hf.modeling_punctuator import head_chances
from guji_hf.core.hf.modeling_translator import GujiTranslatorModel
from guji_hf.core.stages.punctuation import LABELS
from guji_hf.corpus.prepare import prepare
from guji_hf.engines import model as stored_models
from guji_hf.engines.ct2 import Ct2PauseModel
from guji_hf.engines.folder import BUNDLED, ModelFolder, read_config
from guji_hf.engines.model import open_model
from guji_hf.engines.pytorch import load_model, store_model
from guji_hf.hub.export import export
from guji_hf.training.punctuator import examples
from guji_hf.training.punctuator.train import train_punctuator
from guji_hf.training.recipe import changed, load_recipe

BARE, LIGHT, BY_HEAD = "帝曰卿何以知之", "帝曰：卿何以知之？", "帝、曰、卿、何、以、知、之。"


def write_translator(folder, has_pause_head=True, favours=None):
    """A random toy on characters alone. A head that `favours` a mark puts it everywhere."""
    vocabulary = ModelFolder.open(BUNDLED / "translator").vocabulary.of_characters()
    sizes = {"skipgram_size": 8, "bert_size": 16, "hidden_size": 32, "feed_forward_size": 32, "num_attention_heads": 2}
    layers = {"encoder_layers": 2, "decoder_layers": 1, "shared_layers": [0], "has_pause_head": has_pause_head}
    config = GujiTranslatorConfig(backbone="bert", vocab_size=len(vocabulary), **sizes, **layers)
    torch.manual_seed(0)
    model = GujiTranslatorModel(config)
    for weight in model.parameters():
        weight.data += 0.15 * torch.randn_like(weight)
    if favours:
        model.pause_head.weight.data.zero_()
        model.pause_head.bias.data = torch.tensor([{favours: 9.0, "。": 1.0}.get(mark, 0.0) for mark in LABELS])
    facts = {"fullness": 2, "longest_source": 96, "always_copied": ""}
    store_model(folder, "translator", model, config, vocabulary, facts)
    return folder


@pytest.fixture
def headed(tmp_path):
    return write_translator(tmp_path / "run/translator", favours="、")


def test_the_engines_agree_and_the_cache_spares_the_weights(tmp_path, monkeypatch):
    folder, windows = ModelFolder.open(write_translator(tmp_path)), [BARE, "学而时习之", BARE[::-1]]
    expected = np.concatenate(head_chances(load_model(folder), folder.vocabulary, windows))
    first = np.concatenate(Ct2PauseModel(lambda: folder, "float32")(windows))
    assert np.abs(first - expected).max() < 1e-4 < 1e-2 < expected.std(axis=0).max()
    monkeypatch.delattr("guji_hf.engines.folder.load_weights")
    assert np.array_equal(np.concatenate(Ct2PauseModel(lambda: folder, "float32")(windows)), first)


def test_the_head_punctuates_in_each_engine_and_in_the_command(headed):
    assert Translator(headed).punctuate(BARE) == Translator(headed, engine="torch").punctuate(BARE) == BY_HEAD
    assert guji("punctuate", BARE, "--model", headed).stdout.strip() == BY_HEAD


def test_a_punctuator_of_the_same_run_wins_but_the_bundled_one_does_not(headed, monkeypatch):
    before = Translator(headed).fingerprint()
    shutil.copytree(BUNDLED / "punctuator", headed.parent / "punctuator")
    assert Translator(headed).punctuate(BARE) == Translator(headed, engine="torch").punctuate(BARE) == LIGHT
    assert Translator(headed).fingerprint() != before
    monkeypatch.setattr(stored_models, "BUNDLED", headed.parent)
    assert open_model(headed).uses_pause_head


@pytest.mark.parametrize(("head", "expected"), [({"favours": "、"}, BY_HEAD), ({"has_pause_head": False}, LIGHT)])
def test_an_export_holds_the_light_punctuator_only_if_it_needs_it(tmp_path, head, expected):
    folder, repository = write_translator(tmp_path / "run/translator", **head), tmp_path / "repository"
    export(open_model(folder), repository)
    assert bool(read_config(repository).get("punctuator")) == (expected == LIGHT)
    assert Translator(folder).punctuate(BARE) == Translator(repository).punctuate(BARE) == expected
    assert GujiModel.from_pretrained(repository).punctuate(BARE) == [expected]


def test_a_teacher_passes_its_marks_on_and_the_table_stays(headed, upstream, tmp_path, monkeypatch):
    prepare(str(upstream / "corpus"), str(upstream / "verse"), tmp_path / "corpus")
    schedule = {"steps": 12, "batches_per_step": 1, "learning_rate": 1e-2, "warmup_steps": 0}
    settings = {"teacher": str(headed), "teacher_share": 1, "batch_characters": 200, "validation_runs": 4}
    recipe = changed(load_recipe("default"), {"precision": "no", "punctuator": settings | {"schedule": schedule}})
    start, run = BUNDLED / "punctuator", tmp_path / "taught"
    train = partial(train_punctuator, corpus=tmp_path / "corpus", run=run, start=start)
    with pytest.raises(GujiError, match="no pause head"):
        train(changed(recipe, {"punctuator": {"teacher": "fast"}}))
    with pytest.raises(GujiError, match="--start bundled"):
        train(recipe, run=headed.parent, start=None)
    monkeypatch.setattr(examples, "_NGRAM_BATCHES", 2)  # each one rewrites the whole table
    train(recipe)

    before, after = (ModelFolder.open(folder, "punctuator") for folder in (start, run / "punctuator"))
    assert before.weights().keys() == after.weights().keys()
    assert np.allclose(before.weights("ngrams")["ngrams"], after.weights("ngrams")["ngrams"], atol=1e-5)
    assert {LABELS[label] for label in Ct2PauseModel(lambda: after)(["晏守齐鲁不利"])[0].argmax(axis=1)} == {"、"}
    facts = json.loads((after.path / "guji.json").read_bytes())
    assert facts["validation"] == facts["teacher"] != facts["start"]
