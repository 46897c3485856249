import pytest

from guji_hf.core.stages.routing import Router
from guji_hf.corpus.prepare import save_corpus
from guji_hf.corpus.sources import Pair
from guji_hf.engines.folder import StoredWeights
from guji_hf.training.language.train import train_language


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_it_learns_which_side_a_sentence_is_from(tmp_path):
    pairs = [
        Pair(f"{name}曰善，遂从之。", f"{name}说很好，就听从了他。", "史记", "一", 1) for name in "王帝公侯相将" * 20
    ]
    save_corpus({"train": pairs}, tmp_path / "corpus")
    train_language(tmp_path / "corpus", tmp_path / "run", seed=1)
    weights = StoredWeights.open(tmp_path / "run/language", "language").weights()["weights"]
    classical, modern = Router(weights.ravel())(["臣曰善。", "臣说很好。"])
    assert classical < 0 < modern
