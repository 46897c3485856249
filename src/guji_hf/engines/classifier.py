"""A stored classifier as a PyTorch model.

One that stands on the large translator's encoder holds low-rank changes to it, which are added on loading.
The bundled one holds no copy of that encoder, and names it by a digest.
"""

import shutil
from hashlib import sha256
from pathlib import Path

import numpy as np
from transformers import BertConfig

from ..core.errors import GujiError, explained
from ..core.hf.configuration_classifier import GujiClassifierConfig
from ..core.hf.modeling_classifier import GujiClassifierModel
from ..core.storage import atomic_folder
from ..core.text.vocabulary import PAD_ID, START_ID, TAG_COUNT
from .folder import CURE, LARGE, ModelFolder
from .model import own_or_bundled
from .pytorch import as_tensors, embedding_table
from .weights import PACKED_FILES, WEIGHTS_FILE, Weights, save_weights

BERT_BLOCKS = {  # the blocks of a translator's layer, and what transformers' BERT calls them
    "self_attention.query": "attention.self.query",
    "self_attention.key": "attention.self.key",
    "self_attention.value": "attention.self.value",
    "self_attention.output": "attention.output.dense",
    "self_attention.norm": "attention.output.LayerNorm",
    "feed_forward.widen": "intermediate.dense",
    "feed_forward.output": "output.dense",
    "feed_forward.norm": "output.LayerNorm",
}
_BERT, _EMBEDDING, _DOWN, _UP = "bert.", "encoder.embedding.", ".change.down", ".change.up"


class Encoder:
    """The encoder of a stored translator with a BERT backbone, as the classifier's BERT."""

    def __init__(self, translator: ModelFolder) -> None:
        if translator.config.get("backbone") != "bert":
            raise GujiError(f"{translator.path} is not made of a whole BERT. Name a large translator with --start.")
        self.translator, self._stored = translator, translator.weights("encoder.")

    def digest(self) -> str:
        """Of the values, in half precision: storing them again may move the last bit of a row's scale."""
        found = sha256()
        for name, weight in sorted(self._stored.items()):
            found.update(name.encode())
            found.update(weight.astype("<f2").tobytes())
        return found.hexdigest()

    def config(self, dropout: float) -> BertConfig:
        own = self.translator.config
        return BertConfig(
            vocab_size=own["vocab_size"],
            hidden_size=own["hidden_size"],
            num_hidden_layers=own["encoder_layers"],
            num_attention_heads=own["num_attention_heads"],
            intermediate_size=own["feed_forward_size"],
            max_position_embeddings=own["learned_positions"],
            layer_norm_eps=own["layer_norm_eps"],
            type_vocab_size=1,
            pad_token_id=PAD_ID,
            hidden_dropout_prob=dropout,
            attention_probs_dropout_prob=0.0,
        )

    def weights(self) -> Weights:
        """Under the names that transformers' BERT gives them."""
        stored, config = self._stored, self.translator.config
        parts = {name.removeprefix(_EMBEDDING): own for name, own in stored.items() if name.startswith(_EMBEDDING)}
        words, places = embedding_table(parts, config), stored["encoder.positions.table.weight"].copy()
        # The classifier blanks the tags with the start token. Their places make up the difference.
        places[:TAG_COUNT] += words[self.translator.vocabulary.encode_source("", "auto", 0)[:-1]] - words[START_ID]
        found = {
            "embeddings.word_embeddings.weight": words,
            "embeddings.position_embeddings.weight": places,
            "embeddings.token_type_embeddings.weight": np.zeros_like(places[:1]),
        }
        names = {"encoder.positions.norm": "embeddings.LayerNorm"} | {
            f"encoder.layers.{layer}.{ours}": f"encoder.layer.{layer}.{theirs}"
            for layer in range(config["encoder_layers"])
            for ours, theirs in BERT_BLOCKS.items()
        }
        for kind in ("weight", "bias"):
            found |= {f"{theirs}.{kind}": stored[f"{ours}.{kind}"] for ours, theirs in names.items()}
        return found


def load_classifier(folder: ModelFolder, parser: Path) -> GujiClassifierModel:
    with explained(f"Cannot read the model in {folder.path}", CURE):
        model = GujiClassifierModel(GujiClassifierConfig.from_dict(folder.config))
        model.load_state_dict(as_tensors(classifier_weights(folder)))
    model.use(folder.vocabulary, parser)
    return model.eval()


def classifier_weights(folder: ModelFolder) -> Weights:
    """All that a `GujiClassifierModel` holds, with any changes added to its BERT."""
    weights = folder.weights()
    with explained(f"Cannot read the model in {folder.path}", CURE):
        if folder.manifest.get("shares_encoder"):
            weights |= {_BERT + name: weight for name, weight in _shared_encoder(folder).weights().items()}
        for layer in [name.removesuffix(_DOWN) for name in weights if name.endswith(_DOWN)]:
            weights[f"{layer}.weight"] += weights.pop(layer + _UP).T @ weights.pop(layer + _DOWN)
    return weights


def _shared_encoder(classifier: ModelFolder) -> Encoder:
    encoder = Encoder(ModelFolder.open(own_or_bundled(classifier.path.resolve().parent, LARGE)))
    if encoder.digest() != classifier.manifest["encoder"]:
        raise GujiError(
            f"The classifier in {classifier.path} was trained on another encoder than {encoder.translator.path}. "
            f"Put its own translator beside it as `{LARGE}`, or train it again."
        )
    return encoder


def bundle_classifier(trained: Path, output: Path) -> None:
    """Copy a trained classifier to where it will lie beside its translator, less their common encoder."""
    folder = ModelFolder.open(trained, "classifier")
    shares = "encoder" in folder.manifest
    with atomic_folder(output, "classifier", **folder.manifest | {"shares_encoder": shares}) as draft:
        left_out = shutil.ignore_patterns(WEIGHTS_FILE, PACKED_FILES) if shares else None
        shutil.copytree(trained, draft, ignore=left_out, dirs_exist_ok=True)
        if shares:
            save_weights(without_encoder(folder.weights()), draft)


def without_encoder(weights: Weights) -> Weights:
    return {name: own for name, own in weights.items() if not name.startswith(_BERT) or name.endswith((_DOWN, _UP))}
