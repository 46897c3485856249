"""The PyTorch translator, and CTranslate2's agreement with it."""

import numpy as np
import pytest
import torch

from guji_hf import GujiError
from guji_hf.core.hf import torch_engine
from guji_hf.core.hf.modeling_translator import GujiTranslatorModel
from guji_hf.core.hf.torch_engine import TorchEngine
from guji_hf.core.text.vocabulary import NEVER_WRITTEN
from guji_hf.engines.ct2 import Ct2Engine
from guji_hf.engines.folder import BUNDLED, ModelFolder
from guji_hf.engines.pytorch import load_model
from guji_hf.training.translator.objective import Batch, Objective, pad

TEXTS = ["三月，帝还京师。", "善。", "军中无粮，士卒多亡，乃引兵而归。", "其为人也，好学而不倦。", "县令闻之，大惊。"]


@pytest.fixture(scope="module")
def folder():
    return ModelFolder.open(BUNDLED / "translator")


@pytest.fixture
def model(folder):
    return load_model(folder)


@pytest.fixture(scope="module")
def sources(folder):
    return [folder.vocabulary.encode_source(text, "auto", 3) for text in TEXTS]


@pytest.fixture(scope="module")
def labels(folder):
    return pad(folder.vocabulary.encode_targets(TEXTS), -100)


def test_a_reloaded_model_gives_the_same_logits_and_text(model, sources, labels, tmp_path):
    model.save_pretrained(tmp_path)
    reloaded, report = GujiTranslatorModel.from_pretrained(tmp_path, output_loading_info=True)
    assert not report["missing_keys"]
    assert not report["unexpected_keys"]
    assert torch.equal(reloaded(pad(sources), labels=labels).logits, model(pad(sources), labels=labels).logits)
    assert torch.equal(reloaded.generate(pad(sources)), model.generate(pad(sources)))
    assert not reloaded.get_input_embeddings().bert.requires_grad


@pytest.mark.parametrize("beams", [1, 3])
def test_the_cache_and_padding_change_nothing(model, sources, beams):
    together = model.generate(pad(sources), num_beams=beams)
    for source, row in zip(sources, together, strict=True):
        (alone,) = model.generate(pad([source]), num_beams=beams, use_cache=False)
        assert row[: len(alone)].tolist() == alone.tolist()


def test_the_embedding_is_both_tables_projected_and_follows_its_weights(model):
    embedding = model.get_input_embeddings()
    with torch.no_grad():
        before = embedding.table().clone()
        embedding.learned.weight[50] += 1
        joined = torch.cat([embedding.skipgram[50], embedding.bert[50]])
        expected = embedding.projection.weight @ joined + embedding.learned.weight[50]
        assert torch.allclose(embedding.table()[50], expected, atol=1e-5)
        assert torch.allclose(embedding.table()[50], before[50] + 1, atol=1e-5)


def test_the_training_loss_is_the_models_own_when_nothing_is_sampled(model, folder, sources, labels):
    objective = Objective(
        model, folder.vocabulary, torch.ones(len(folder.vocabulary)), sampled_tokens=0, alignment_weight=0
    )
    loss = objective(Batch(pad(sources), labels.clamp_min(0)))
    assert loss.item() == pytest.approx(model(pad(sources), labels=labels).loss.item(), abs=1e-4)


def test_ctranslate2_in_float32_matches_pytorch(model, folder, sources):
    fast, reference = Ct2Engine(folder, precision="float32").decode(sources, 1), TorchEngine(model).decode(sources, 1)
    for (ours,), (theirs,) in zip(fast, reference, strict=True):
        assert ours.ids == theirs.ids
        assert ours.finished
        assert ours.log_probability == pytest.approx(theirs.log_probability, abs=1e-3)
        assert np.allclose(ours.attention, theirs.attention, atol=1e-3)


def test_ctranslate2_in_int8_scores_its_output_as_pytorch_does(model, folder, sources):
    for source, (found,) in zip(sources, Ct2Engine(folder).decode(sources, 1), strict=True):
        loss = model(pad([source]), labels=pad([[*found.ids, model.config.eos_token_id]])).loss
        assert found.log_probability == pytest.approx(-loss.item(), abs=0.06)


@pytest.mark.parametrize("beam", [1, 3])
@pytest.mark.parametrize("looping", [False, True])
def test_what_shares_a_batch_changes_nothing(model, folder, sources, beam, looping):
    model.output_bias.data[model.config.eos_token_id] -= 100 * looping
    for engine in [TorchEngine(model)] + [Ct2Engine(folder)] * (not looping):
        for source, together in zip(sources, engine.decode(sources, beam), strict=True):
            (alone,) = engine.decode([source], beam)
            assert [(one.ids, one.finished) for one in together] == [(one.ids, not looping) for one in alone]
            assert np.allclose(together[0].attention, alone[0].attention, atol=1e-4)


@pytest.mark.parametrize("beam", [1, 2, 5])
def test_the_engine_finds_what_generate_does_and_scores_it_as_a_forced_pass_does(model, sources, beam, monkeypatch):
    monkeypatch.setattr(torch_engine, "_ENCODED_AT_ONCE", 2)
    engine, end = TorchEngine(model), model.config.eos_token_id
    search = {"num_beams": beam, "num_return_sequences": beam, "early_stopping": True} if beam > 1 else {}
    for source, hypotheses in zip(sources, engine.decode(sources, beam), strict=True):
        expected = model.generate(pad([source]), suppress_tokens=NEVER_WRITTEN, **search).tolist()
        assert [found.ids for found in hypotheses] == [ids[1 : ids.index(end)] for ids in expected]
        for found in hypotheses:
            loss = model(pad([source]), labels=pad([[*found.ids, end]])).loss
            assert found.log_probability == pytest.approx(-loss.item(), abs=1e-4)
            assert np.allclose(found.attention, engine.attention(source, found.ids), atol=1e-4)


def test_bare_greedy_ids_are_those_of_a_full_decoding(model, sources):
    engine, ordered = TorchEngine(model), sorted(sources, key=len, reverse=True)
    assert engine.greedy(ordered) == [found.ids for (found,) in engine.decode(ordered, 1)]


def test_a_gpu_without_cublas_12_is_named_in_one_line(folder, monkeypatch):
    def missing(name, **_):
        raise OSError(f"{name}: cannot open shared object file")

    monkeypatch.setattr("ctranslate2.get_cuda_device_count", lambda: 1)
    monkeypatch.setattr("ctypes.CDLL", missing)
    with pytest.raises(GujiError, match=r"cuBLAS 12.*device cpu"):
        Ct2Engine(folder, "cuda")
