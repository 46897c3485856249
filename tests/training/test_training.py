"""Training, end to end, on the toy language."""

import json
import shutil
import subprocess
import sys
import time

import pytest
import torch
import toy
from commands import ROOT, assert_refused, guji, launch_two
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from guji_hf import GujiError, Translator
from guji_hf.core.text.vocabulary import Vocabulary
from guji_hf.training.muon import orthogonalise
from guji_hf.training.rebuild import rebuild
from guji_hf.training.recipe import load_recipe
from guji_hf.training.translator.initial_weights import bert_table, complete_table, read_bert
from guji_hf.training.translator.train import train_translator


def new_run(rebuilt, folder, schedule, precision="no"):
    """The arguments that train the translator in a fresh run, on another schedule."""
    shutil.copytree(rebuilt / "work/run/embeddings", folder / "embeddings")
    recipe = toy.RECIPE.read_text(encoding="utf-8").replace("{ steps = 400", "{ " + schedule)
    (folder / "recipe.toml").write_text(recipe.replace('"no"', f'"{precision}"'), encoding="utf-8")
    options = ["--corpus", rebuilt / "work/corpus", "--bert", rebuilt / "bert", "--run", folder]
    return ["translator", folder / "recipe.toml", *options]


def checkpoint(run):
    return torch.load(run / "checkpoints/translator.pt")


def test_a_rebuild_on_another_bert_learns_the_language(rebuilt):
    assert sorted(path.name for path in (rebuilt / "bundled").iterdir()) == [
        "classifier",
        "language",
        "names",
        "parser",
        "punctuator",
        "router",
        "translator",
    ]
    config = json.loads((rebuilt / "bundled/translator/config.json").read_bytes())
    assert (config["bert_name"], config["bert_size"]) == (str(rebuilt / "bert"), 24)
    assert json.loads((rebuilt / "bundled/parser/guji.json").read_bytes())["test"]["uas"] > 90
    translator = Translator(rebuilt / "bundled/translator")
    assert translator.translate("张謇，蜀人也。謇伐秦、楚，乃还。").text == "张謇，是蜀地人。张謇攻打秦、楚，于是返回。"
    assert translator.punctuate("晏守齐鲁不利炯至燕越遂卒") == "晏守齐、鲁，不利。炯至燕、越，遂卒。"


def test_a_run_leaves_curves(rebuilt):
    curves = EventAccumulator(str(rebuilt / "work/run/logs/translator")).Reload()
    losses = [point.value for point in curves.Scalars("loss")]
    assert losses[-1] < losses[0] / 2
    assert curves.Scalars("validation/bleu")[-1].value > 70


def test_evaluate_scores_the_test_split_by_genre(rebuilt):
    done = guji(
        "evaluate",
        "--json",
        "--robustness",
        "--routing",
        "--corpus",
        rebuilt / "work/corpus",
        "--model",
        rebuilt / "bundled/translator",
    )
    report = json.loads(done.stdout)
    assert {genre: row["pairs"] for genre, row in report["genres"].items()} == {
        "all": 40,
        "historical": 20,
        "non-historical": 20,
    }
    assert report["genres"]["all"]["bleu"] > 90 > 40 > report["genres"]["all"]["copy_bleu"]
    assert report["robustness"]["pause_f1"] > 90
    assert min(scores["balanced_accuracy"] for scores in report["classification"].values()) > 90
    assert min(report["routing"][name] for name in ("none", "predicted", "true")) > 85


def test_every_token_gets_a_vector_of_its_own_whatever_the_bert_knows(rebuilt):
    vocabulary = Vocabulary.load(rebuilt / "work/run/embeddings")
    ids, embeddings = read_bert(str(rebuilt / "bert"))
    table = bert_table(vocabulary, ids, embeddings)
    assert torch.equal(table[vocabulary.ids["秦"]], embeddings[ids["秦"]])
    assert torch.equal(table[vocabulary.ids["齐"]], embeddings[ids["齊"]])
    table = complete_table(vocabulary, table)
    assert len(table.unique(dim=0)) == len(vocabulary)
    assert torch.allclose(table[vocabulary.ids["攻打"]], table[vocabulary.encode_characters("攻打")].mean(dim=0))


def test_a_killed_run_resumes_and_ends_as_an_unbroken_one(rebuilt, tmp_path):
    schedule = "checkpoint_every_s = 0, steps = 40"
    _, recipe, *_ = new_run(rebuilt, tmp_path / "whole", "steps = 40")
    train_translator(load_recipe(str(recipe), str(rebuilt / "bert")), rebuilt / "work/corpus", tmp_path / "whole")
    arguments = new_run(rebuilt, tmp_path / "killed", schedule)
    with subprocess.Popen([sys.executable, "-m", "guji_hf", "train", *arguments]) as process:
        while process.poll() is None and not (tmp_path / "killed/checkpoints/translator.pt").exists():
            time.sleep(0.01)
        time.sleep(0.1)
        process.kill()
    step = checkpoint(tmp_path / "killed")["step"]
    assert 0 < step < 40
    assert not (tmp_path / "killed/translator").exists()
    assert f"resuming after step {step}" in guji("train", *arguments).stderr
    whole, resumed = (checkpoint(tmp_path / name)["model"] for name in ("whole", "killed"))
    assert all(torch.allclose(whole[name], resumed[name], atol=1e-5) for name in whole)
    assert [path.name for path in (tmp_path / "killed/checkpoints").iterdir()] == ["translator.pt"]


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")
def test_two_processes_train_one_model(rebuilt, tmp_path):
    """Two processes with a batch each must end where one process with both batches does."""
    done = launch_two(ROOT / "scripts/train.py", *new_run(rebuilt, tmp_path / "two", "steps = 6"))
    assert done.returncode == 0, done.stderr
    for name, batches in (("both", 2), ("half", 1)):
        _, recipe, *_ = new_run(rebuilt, tmp_path / name, f"batches_per_step = {batches}, steps = 6")
        train_translator(load_recipe(str(recipe), str(rebuilt / "bert")), rebuilt / "work/corpus", tmp_path / name)
    two, both, half = (checkpoint(tmp_path / name)["model"] for name in ("two", "both", "half"))
    assert max((two[name] - both[name]).abs().max() for name in two) < 1e-3
    assert max((two[name] - half[name]).abs().max() for name in two) > 1e-2


def test_training_in_bf16_learns(rebuilt, tmp_path):
    done = guji("train", *new_run(rebuilt, tmp_path, "steps = 50", precision="bf16"))
    assert done.returncode == 0, done.stderr
    first, last = (
        point.value for point in EventAccumulator(str(tmp_path / "logs/translator")).Reload().Scalars("loss")
    )
    assert last < first * 0.7


def test_a_checkpoint_of_another_model_is_refused(rebuilt, tmp_path):
    shutil.copytree(rebuilt / "work/run", tmp_path / "run")
    recipe = load_recipe(str(toy.RECIPE), str(rebuilt / "bert")).model_copy(update={"seed": 2})
    with pytest.raises(GujiError, match="another seed"):
        train_translator(recipe, rebuilt / "work/corpus", tmp_path / "run")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (None, "recipe.toml"),
        (("seed = 1", "seed = "), "line 1"),
        (("window", "widnow"), "embeddings.window"),
        (("= 48", "= 50"), "multiple"),
    ],
)
def test_a_broken_recipe_gets_one_line(tmp_path, change, cause):
    if change:
        (tmp_path / "recipe.toml").write_text(toy.RECIPE.read_text(encoding="utf-8").replace(*change), encoding="utf-8")
    assert_refused(guji("train", "translator", tmp_path / "recipe.toml", "--run", tmp_path / "run"), cause)
    assert not (tmp_path / "run").exists()


def test_a_bert_that_cannot_be_had_is_not_replaced_by_another(rebuilt, tmp_path):
    shutil.copytree(rebuilt / "work/run/embeddings", tmp_path / "embeddings")
    recipe = load_recipe(str(toy.RECIPE), str(tmp_path / "absent"))
    with pytest.raises(GujiError, match=r"absent.*--bert"):
        train_translator(recipe, rebuilt / "work/corpus", tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["embeddings"]


def test_the_default_recipe_names_gujibert():
    assert load_recipe("default").translator.bert == "hsc748NLP/GujiBERT_jian_fan"


@pytest.mark.parametrize("shape", [(16, 48), (48, 16)])
def test_muon_levels_the_singular_values(shape):
    torch.manual_seed(0)
    values = torch.linalg.svdvals(orthogonalise(torch.randn(3, *shape) * torch.logspace(0, -1, shape[1])))
    assert 0.7 < values.min() < values.max() < 1.3


def test_a_rebuild_goes_through_the_later_stages_and_ships_the_last(rebuilt, tmp_path):
    shutil.copytree(rebuilt / "work", tmp_path / "work")
    recipe, stage = toy.RECIPE.read_text(encoding="utf-8"), tmp_path / "stage.toml"
    stage.write_text(recipe.replace("{ steps = 400", "{ steps = 2"), encoding="utf-8")
    (tmp_path / "all.toml").write_text(f"later_stages = ['{stage}', '{stage}']\n{recipe}", encoding="utf-8")
    places = {"treebank": rebuilt / "treebank", "work": tmp_path / "work", "output": tmp_path / "bundled"}
    rebuild(str(tmp_path / "all.toml"), str(rebuilt / "bert"), corpus=None, verse=None, **places)
    facts = json.loads((tmp_path / "bundled/translator/guji.json").read_bytes())
    assert [one["schedule"]["steps"] for one in (*facts["earlier_stages"], facts["recipe"])] == [400, 2, 2]
