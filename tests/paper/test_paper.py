"""The paper's experiments."""

import json

import numpy as np
import pytest
import torch
import toy
from commands import ROOT, guji, python

from guji_hf import GujiError
from guji_hf.core.hf.backbones.fusion import FUSIONS
from guji_hf.core.hf.configuration_translator import GujiTranslatorConfig
from guji_hf.core.hf.modeling_translator import EntropySkipBertEmbedding
from guji_hf.corpus.prepare import load_corpus, prepare
from guji_hf.evaluation.bleu import character_bleu
from guji_hf.paper.bootstrap import Score, accuracy, bleu
from guji_hf.paper.claims import judged
from guji_hf.paper.model_variants import planned
from guji_hf.paper.reproduce import reproduce
from guji_hf.paper.rows import Result
from guji_hf.training.embeddings.cbow import Cbow, stretches
from guji_hf.training.embeddings.skipgram import BOUNDARY
from guji_hf.training.recipe import load_recipe

RECIPE = toy.RECIPE.with_name("tiny-paper.toml")


def test_the_command_measures_the_main_arms_and_then_resumes_with_all(upstream, tmp_path):
    corpus, run, output, bert = tmp_path / "corpus", tmp_path / "run", tmp_path / "new/paper.json", upstream / "bert"
    prepare(str(upstream / "corpus"), str(upstream / "verse"), corpus)
    done = guji("reproduce", RECIPE, "--corpus", corpus, "--run", run, "-o", output, "--bert", bert)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[-1] == "Concatenation is the best fusion on other text\tnot run"
    first = json.loads(output.read_bytes())
    assert [row["status"] for row in first["7"]] == ["measured"] + 5 * ["not run"]
    assert first["7"][1]["ours"] is None
    assert first["7"][0]["ours"] == first["9"][4]["ours"] == first["12"][5]["ours"]  # one run serves three tables
    assert all(row["ours"] > row["copy"] + 10 for row in first["12"])
    assert sum(row["ours"] for row in first["1"]) == pytest.approx(1, abs=1e-3)
    assert [sum(row) for row in first["5"][2]["confusion"]] == [12, 12]
    assert [step for step, _ in first["figure 5"][0]["curve"]] == [20, 40]
    assert first["setup"]["pairs"]["train"] == {"historical": 200, "non-historical": 200}
    assert set(load_corpus(run / "sample")["test"]["source"]) <= set(load_corpus(corpus)["test"]["source"])

    assert python(ROOT / "benchmarks/paper_page.py", output, tmp_path).returncode == 0
    page = (tmp_path / "paper.md").read_text(encoding="utf-8")
    assert f"| T-mix | 20.1 | {first['12'][0]['ours']:.1f} (" in page
    assert "| gate | 29.2 | not run | 20.9 | not run |" in page
    assert (tmp_path / "paper-curves.png").is_file()

    trained = {file: file.stat().st_mtime_ns for file in run.rglob("*.safetensors")}
    (wider := tmp_path / "all.toml").write_bytes(RECIPE.read_bytes().replace(b'"main"', b'"all"'))
    whole = reproduce(str(wider), str(bert), corpus, run, output)
    assert trained == {file: file.stat().st_mtime_ns for file in trained}
    assert whole["12"] == first["12"]
    assert {row["status"] for key, rows in whole.items() if key != "setup" for row in rows} == {"measured"}
    assert all(row["ours"] > row["copy"] for key in ("7", "figure 5", "seeds") for row in whole[key])

    wider.write_bytes(RECIPE.read_bytes().replace(b"steps = 40", b"steps = 41"))
    with pytest.raises(GujiError, match="another corpus, recipe or BERT"):
        reproduce(str(wider), str(bert), corpus, run, output)


def test_no_model_is_trained_twice():
    assert [len({variant.name for variant in planned(load_recipe(name))}) for name in ("paper-cpu", "paper")] == [
        10,
        30,
    ]


@pytest.mark.parametrize(
    ("gain", "spread", "copy", "verdict"),
    [
        (0.8, 0.3, 10, "holds"),
        (0.3, 0.2, 10, "does not hold"),
        (-0.1, 0.3, 10, "does not hold"),
        (0.3, 0.6, 10, "within noise"),
        (0.8, 0.3, 20.5, "inconclusive"),
    ],
)
def test_verdicts(gain, spread, copy, verdict):
    shared = np.random.default_rng(0).normal(20, 3, 101)  # luck in the sample, which pairing cancels
    better = Score(20 + gain, shared + gain + np.linspace(-spread, spread, 101))
    rows = [Result("", None, {}, score, {"copy": copy}) for score in (better, Score(5, shared), Score(20, shared))]
    assert judged("It adds 0.7", 0.7, rows[0], rows[1:])["verdict"] == verdict


def test_the_bootstrap_agrees_with_sacrebleu_and_with_the_binomial_law():
    outputs, references = ("皇帝回到“京师”。", "他到了楚国", ""), ("皇帝返回京师。", "他到了楚国去。", "好。")
    assert bleu(outputs, references, 5).value == pytest.approx(character_bleu(outputs, references))
    assert accuracy([0, 1] * 200, [0] * 400, 2000).interval == pytest.approx([45.1, 54.9], abs=0.5)


@pytest.mark.parametrize("fusion", FUSIONS)
def test_each_fusion_starts_near_concatenation_learns_and_reads_one_token(fusion):
    torch.manual_seed(0)
    sizes = {"vocab_size": 9, "skipgram_size": 4, "bert_size": 6, "hidden_size": 8}
    plain, fused = (
        EntropySkipBertEmbedding(GujiTranslatorConfig(**sizes, fusion=name)) for name in ("concatenation", fusion)
    )
    plain.skipgram.normal_(std=0.1), plain.bert.normal_(std=0.1)
    fused.load_state_dict(plain.state_dict(), strict=False)
    assert torch.allclose(fused.table(), plain.table(), atol=0.01)
    fused.table().square().sum().backward()
    assert fused.fusion.weight.grad.any()
    torch.nn.init.normal_(fused.fusion.weight)
    ids = torch.tensor([[3, 1, 3], [0, 8, 2]])
    assert torch.allclose(fused(ids), fused.table()[ids], atol=1e-6)


def test_cbow_brings_together_characters_that_keep_the_same_company():
    # 0 and 1 stand between 4 and 5; 2 and 3 between 6 and 7.
    sentences = [[BOUNDARY, 4 + word // 2 * 2, word, 5 + word // 2 * 2] for word in range(4)]
    assert {int(part[0]) for part in stretches(np.tile(np.ravel(sentences), 6000))} == {BOUNDARY}
    torch.manual_seed(0)
    cbow = Cbow(torch.ones(8), dimensions=6, negatives=2, window=2, subsample=1)
    optimizer = torch.optim.Adam(cbow.parameters(), 0.05)
    for _ in range(100):
        optimizer.zero_grad()
        cbow(torch.tensor(sentences).flatten()).backward()
        optimizer.step()
    near = torch.cosine_similarity(cbow.centre[:1], cbow.centre[1:4]).tolist()
    assert near[0] > 0.9 > 0.5 > max(near[1:])
