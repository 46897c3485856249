"""Fine-tuning learns a user's wording, and keeps the rest."""

import random

import pytest
import torch
import toy

from guji_hf import GujiError, Translator
from guji_hf.core.hf.configuration_translator import GujiTranslatorConfig
from guji_hf.core.hf.modeling_translator import GujiTranslatorModel
from guji_hf.engines.folder import ModelFolder
from guji_hf.engines.model import open_model
from guji_hf.engines.pytorch import load_model, store_model
from guji_hf.evaluation.canon import outside_the_canon
from guji_hf.evaluation.general import replayed_sources, scored_pairs
from guji_hf.training.translator import adaptation
from guji_hf.training.translator.batches import Row
from guji_hf.training.translator.drift import anchors, drift
from guji_hf.training.translator.finetune import finetune


def test_finetuning_learns_a_users_wording_and_keeps_the_rest(tmp_path):
    rng = random.Random(0)
    places = ["、".join(rng.sample(toy.PLACES, 2)) for _ in range(40)]
    lines = [
        "原文;译文",
        *(f"帝伐{one}，乃還。;万岁爷收拾{one}，然后打道回府。" for one in places),
        "得3人。;得到3人（甲）。",
    ]
    (tmp_path / "pairs.csv").write_bytes("\r\n".join(lines).encode("gb18030"))
    report = finetune(tmp_path / "pairs.csv", tmp_path / "mine", "fast", None)
    assert report["after"] > report["before"] + 30
    assert report["general_after"] > report["general_before"] - 1  # so few pairs make a noisy score
    mine = Translator(tmp_path / "mine")
    assert "万岁爷" in mine.translate("帝伐韩、赵，乃还。").text
    assert "万岁爷" not in mine.translate("帝闻而嘉之，赐以金帛。").text


def test_a_bert_backbone_keeps_its_encoder_and_is_stored_within_the_limit(tmp_path, monkeypatch):
    vocabulary = open_model("fast").vocabulary.of_characters()
    sizes = {"skipgram_size": 4, "bert_size": 16, "hidden_size": 16, "feed_forward_size": 16, "num_attention_heads": 2}
    layers = {"encoder_layers": 2, "decoder_layers": 1, "shared_layers": [1], "learned_positions": 64}
    config = GujiTranslatorConfig(
        backbone="bert", vocab_size=len(vocabulary), has_pause_head=True, dropout=0.1, **sizes, **layers
    )
    torch.manual_seed(0)
    untrained = GujiTranslatorModel(config)
    for weight in untrained.parameters():
        torch.nn.init.normal_(weight, std=0.5)

    def stored(model, name):
        store_model(tmp_path / name, "translator", model, config, vocabulary, {})
        return load_model(ModelFolder.open(tmp_path / name))

    start = stored(untrained, "start")
    own = [Row(f"帝伐{place}。", f"万岁爷收拾{place}。", "auto") for place in toy.PLACES]
    general = [Row(pair.source, pair.target, pair.genre) for pair in scored_pairs()[:10]]
    sources = [vocabulary.encode_source(row.source, row.genre, 2) for row in general]
    watch = anchors(start, list(zip(sources, vocabulary.encode_targets([row.target for row in general]), strict=True)))

    def adapted(name, replayed, watched):
        model = stored(untrained, name)
        share = adaptation.adapt(model, vocabulary, 2, own, replayed, watched, 20, tmp_path / f"{name}-run")
        model = stored(model, name)
        return model, share, drift(model, watch).item()

    monkeypatch.setitem(adaptation._BERT_RATES, "learning_rate", 0.02)
    monkeypatch.setattr(adaptation, "_UNWATCHED_RATE_FACTOR", 1)
    _, whole, free = adapted("free", [], [])
    assert whole == 1
    assert adapted("replayed", general, [])[2] < free
    monkeypatch.setattr(adaptation, "MOST_DRIFT", free / 4)
    model, share, limited = adapted("limited", [], general)
    assert 0 < share < 1
    assert 0 < limited <= free / 4
    source = torch.tensor(sources[:1])
    assert torch.allclose(model.pause_scores(source), start.pause_scores(source), atol=1e-4)


def test_the_general_sentences_are_apart_from_each_other_and_from_the_anthology():
    scored, replayed = scored_pairs(), replayed_sources()
    sources = [one.source for one in scored + replayed]
    assert len(set(sources)) == len(sources) == len(outside_the_canon(sources))
    assert all(pair.target for pair in scored)
    assert {one.genre for one in scored} == {one.genre for one in replayed} == {"historical", "non-historical"}


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["王怒。,大王发怒。"] * 50, "1 different pairs"),
        (["王怒。,大王发怒。", "王喜。,"], "line 2"),
        ([f"大王前去攻打{one}{other}。,伐{one}{other}。" for one in toy.PLACES for other in toy.PLACES], "first"),
    ],
)
def test_malformed_pairs_are_refused_before_any_training(tmp_path, lines, cause):
    (tmp_path / "pairs.csv").write_text("\n".join(lines), encoding="utf-8")
    with pytest.raises(GujiError, match=cause):
        finetune(tmp_path / "pairs.csv", tmp_path / "mine", "fast", None)
    assert not (tmp_path / "mine").exists()
