"""The classifier, the router and the vote."""

import numpy as np
import pytest
import torch
from commands import assert_refused, guji, python
from hypothesis import given
from hypothesis import strategies as st

from guji_hf import Translator
from guji_hf.core.hf.modeling_classifier import GraphConvolution, GujiClassifierModel
from guji_hf.core.pipeline import portions
from guji_hf.core.stages.ngrams import place_scores, runs
from guji_hf.core.stages.routing import beliefs, vote
from guji_hf.engines.classifier import load_classifier
from guji_hf.engines.model import open_model
from guji_hf.evaluation.genres import genre_scores
from guji_hf.training.translator.objective import pad

HISTORY = ["三月，以尚书左仆射为司空。", "夏四月丙寅，大赦，改元。", "迁御史中丞，出为荆州刺史。"]
OTHER = ["君子务本，本立而道生。", "又西南二里，有小溪自山峡来。", "道可道，非常道。"]


@pytest.fixture(scope="module")
def classifier():
    stored = open_model(None)
    return load_classifier(stored.network("classifier"), stored.parser())


@pytest.mark.parametrize("engine", ["ct2", "torch"])
def test_both_genre_models_know_plain_cases(engine):
    found = list(Translator(engine=engine).classify_each([*HISTORY, *OTHER, "Latin"], context=False))
    assert [one and one.genre for one in found] == ["historical"] * 3 + ["non-historical"] * 3 + [None]


def test_neighbours_outvote_a_sentence_but_not_another_book(translator):
    lines = [*HISTORY * 3, "道可道，非常道。", *HISTORY * 3, *OTHER * 4]
    assert [one.genre for one in translator.classify_each(lines)] == ["historical"] * 19 + ["non-historical"] * 12
    assert [one.genre for one in translator.translate("".join(lines)).sentences].count("historical") == 19


def test_the_vote_and_the_names_carry_over_from_round_to_round(translator, monkeypatch):
    lines = ["杜玢，京兆人也。", *HISTORY * 2, "帝召玢问之。", "道可道，非常道。", *HISTORY, *OTHER * 3]
    whole = list(translator.translate_each(lines))
    monkeypatch.setattr(portions, "_PORTION_CHARACTERS", 20)
    assert list(translator.translate_each(lines)) == whole


@given(st.lists(st.floats(-50, 50), min_size=1, max_size=30))
def test_a_vote_is_the_same_read_backwards_and_with_the_genres_swapped(log_odds):
    mirrored = [-odds for odds in reversed(log_odds)]
    expected = [-odds for odds in reversed(vote(mirrored, beliefs(mirrored)))]
    assert np.sign(np.round(vote(log_odds, beliefs(log_odds)), 6)).tolist() == np.sign(np.round(expected, 6)).tolist()


@given(st.lists(st.text(st.characters(exclude_categories=()), max_size=8), max_size=5))
def test_ngram_scores_do_not_depend_on_the_other_texts(texts):
    weights, patterns = np.arange(997, dtype=np.float32), runs(3, -2, 1)
    together = place_scores(weights, texts, patterns)
    assert [one.tolist() for one in together] == [place_scores(weights, [text], patterns)[0].tolist() for text in texts]


def test_the_command_prints_a_label_and_a_probability():
    lines = guji("classify", "--lines", "--no-context", stdin=f"{HISTORY[0]}\n\n{OTHER[0]}\n".encode()).stdout
    first, blank, last = (line.split("\t") for line in lines.splitlines())
    assert (first[0], blank, last[0]) == ("historical", [""], "non-historical")
    assert 0.5 <= float(first[1]) <= 1
    assert_refused(guji("classify", "Latin"), "no Chinese")


def test_the_full_classifier_prints_no_warning():
    done = guji("classify", HISTORY[0], "--engine", "torch")
    assert (done.stdout.partition("\t")[0], done.stderr) == ("historical", "")


def test_a_torch_without_torchscript_gets_one_line_that_says_what_to_install():
    as_on_2_16 = "import torch; del torch.jit.script; from guji_hf.cli import main; main()"
    assert_refused(python("-c", as_on_2_16, "classify", HISTORY[0], "--engine", "torch"), 'pip install "torch<2.16"')


@given(st.lists(st.lists(st.integers(0, 4), min_size=5, max_size=5), min_size=1, max_size=3))
def test_the_graph_convolution_is_the_standard_one_over_the_undirected_tree(rows):
    torch.manual_seed(0)
    layer, states, heads = GraphConvolution(4, 4), torch.randn(len(rows), 5, 4), torch.tensor(rows)
    directed = torch.eye(5)[heads]
    adjacency = (directed + directed.mT + torch.eye(5)).clamp(max=1)
    scale = adjacency.sum(dim=2, keepdim=True).rsqrt()
    expected = layer(scale * adjacency * scale.mT @ states).relu()
    assert torch.allclose(layer.over(states, heads), expected, atol=1e-6)


def test_the_classifier_reads_the_parse_but_not_the_padding_or_the_tag(classifier):
    encode = classifier.vocabulary.encode_source
    batch = pad([encode(text, "auto", 0) for text in (HISTORY[0], OTHER[2])])
    logits = classifier(batch).logits
    assert torch.allclose(logits[1], classifier(pad([encode(OTHER[2], "historical", 5)])).logits[0], atol=1e-4)
    unparsed = torch.arange(batch.shape[1]).expand_as(batch)
    assert not torch.allclose(logits, classifier(batch, heads=unparsed).logits, atol=1e-3)


def test_a_saved_classifier_keeps_its_parser(classifier, tmp_path):
    classifier.save_pretrained(tmp_path)
    assert GujiClassifierModel.from_pretrained(tmp_path).log_odds(OTHER) == pytest.approx(classifier.log_odds(OTHER))


def test_scores_are_balanced():
    scores = genre_scores([0, 0, 0, 1, 1, 0], [0, 0, 0, 0, 1, 1])
    assert scores["confusion"] == [[3, 1], [1, 1]]
    assert (scores["balanced_accuracy"], scores["f1"]["non-historical"]) == (62.5, 50)
