import math

import numpy as np
import pytest
import spacy
import torch

from guji_hf.core.stages.edges import character_edges
from guji_hf.core.text.vocabulary import END_ID, Vocabulary
from guji_hf.engines.folder import BUNDLED
from guji_hf.syntax.relations import PUBLISHED_WEIGHTS, RELATIONS, entropy_weights
from guji_hf.training.embeddings.skipgram import BOUNDARY, EntropySkipGram, Link, Pairs, count_pairs


def test_entropy_weights_worked_by_hand():
    # p = 1/2, 1/4, 1/8, 1/8 gives H = 1/2, 1/2, 3/8, 3/8 bits, so 1/H = 2, 2, 8/3, 8/3, which sum to 28/3.
    weights = entropy_weights({"punct": 4, "dobj": 2, "acl": 1, "nummod": 1, "case": 99})
    assert weights == pytest.approx((3 / 14, 3 / 14, 0, 0, 0, 0, 4 / 14, 4 / 14))


def test_entropy_weights_at_the_extremes():
    assert entropy_weights({}) == (0,) * 8
    assert entropy_weights({"punct": 3}) == (1,) + (0,) * 7
    assert all(sum(weights) == pytest.approx(1, abs=1e-3) for weights in PUBLISHED_WEIGHTS.values())


def test_pairs_worked_by_hand():
    # Sentences 0 1 2 3 and 1 0. A window of 2 counts neighbours once and the next but one half.
    stream = np.array([0, 1, 2, 3, BOUNDARY, 1, 0])
    pairs = count_pairs(stream, [Link(3, 0, 0.25), Link(1, 2, 0.5)], size=4, window=2, subsample=1)
    counted = {}
    for *key, weight in zip(*(column.tolist() for column in pairs), strict=True):
        counted[tuple(key)] = counted.get(tuple(key), 0) + weight
    one_way = {(0, 1, 0): 2, (2, 3, 0): 1, (0, 2, 0): 0.5, (1, 3, 0): 0.5, (1, 2, 0.5): 1, (0, 3, 0.25): 1}
    assert counted == one_way | {(second, first, beta): weight for (first, second, beta), weight in one_way.items()}


def test_the_loss_worked_by_hand():
    model = EntropySkipGram(torch.tensor([1, 16]), dimensions=2, negatives=9)  # noise: 1 and 8 draws
    model.centre.data = torch.tensor([[1.0, 2.0], [0.0, 0.0]])
    model.context.data = torch.tensor([[2.0, 0.0], [2.0, 1.0]])  # products with centre 0: 2 and 4
    pair = Pairs(torch.tensor([0]), torch.tensor([1]), beta=torch.tensor([math.log(3)]), weight=torch.tensor([2.0]))
    # sigmoid(ln 3) = 3/4, so the pair scores 3; the noise scores 1/2 of 2 and of 4.
    once = math.log(1 + math.exp(-3)) + 1 * math.log(1 + math.exp(1)) + 8 * math.log(1 + math.exp(2))
    assert model(pair).item() == pytest.approx(2 * once)


def test_the_bundled_parser_reads_punctuated_simplified_text():
    text = "秦王不用其言，遂伐赵。"
    edges = {
        (text[e.dependent], text[e.head], e.relation) for e in character_edges(spacy.load(BUNDLED / "parser")(text))
    }
    assert {("王", "用", "nsubj"), ("不", "用", "advmod"), ("言", "用", "dobj"), ("赵", "伐", "dobj")} <= edges
    assert ("。", "伐", "punct") in edges
    assert set(RELATIONS) <= set(spacy.load(BUNDLED / "parser").get_pipe("parser").labels)


def test_one_vocabulary_reads_characters_and_writes_pieces():
    vocabulary = Vocabulary.load(BUNDLED / "translator")
    text = "皇帝任命二十人。"
    assert [vocabulary.tokens[token] for token in vocabulary.encode_characters(text)] == list(text)
    (pieces,) = vocabulary.encode_targets([text])
    assert [vocabulary.tokens[token] for token in pieces] == ["皇帝", "任命", "二", "十", "人", "。", "</s>"]
    assert vocabulary.decode(pieces) == text
    assert vocabulary.encode_targets(["人</s>人"])[0].count(END_ID) == 1
    assert vocabulary.normalise("徐乾學爲魏徵後") == "徐乾学为魏徵后"
