"""Stored parts as PyTorch models, and back."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import PreTrainedConfig

from ..core.errors import GujiError, explained
from ..core.hf.backbones.modeling_embedding import EntropySkipBertEmbedding
from ..core.hf.configuration_translator import GujiTranslatorConfig
from ..core.hf.modeling_translator import GujiTranslatorModel
from ..core.storage import atomic_folder, write_json
from ..core.text.vocabulary import Vocabulary
from .folder import CONFIG_FILE, CURE, ModelFolder
from .weights import Weights, save_weights


def load_model(folder: ModelFolder) -> GujiTranslatorModel:
    """The stored translator as a float32 PyTorch model, ready for `generate` or `save_pretrained`."""
    with explained(f"Cannot read the model in {folder.path}", CURE):
        model = GujiTranslatorModel(GujiTranslatorConfig.from_dict(folder.config))
        model.load_state_dict(as_tensors(folder.weights()))
    return model.eval()


@torch.no_grad()
def embedding_table(weights: Weights, config: Mapping[str, Any]) -> NDArray[np.float32]:
    embedding = EntropySkipBertEmbedding(GujiTranslatorConfig.from_dict(dict(config)))
    embedding.load_state_dict(as_tensors(weights))
    return embedding.table().numpy()


def as_tensors(weights: Weights) -> Mapping[str, torch.Tensor]:
    return {name: torch.from_numpy(weight) for name, weight in weights.items()}


def torch_device(device: str) -> str:
    if device == "cuda" and not torch.cuda.is_available():
        raise GujiError("PyTorch finds no CUDA device. Use the device cpu.")
    return "cuda" if device != "cpu" and torch.cuda.is_available() else "cpu"


def store_model(
    output: Path,
    kind: str,
    model: torch.nn.Module,
    config: PreTrainedConfig,
    vocabulary: Vocabulary,
    facts: dict[str, Any],
) -> None:
    """Write the folder that `ModelFolder` opens. `facts` go into its manifest."""
    with atomic_folder(output, kind, **facts) as draft:
        write_model(draft, model, config, vocabulary)


def write_model(
    folder: Path, model: torch.nn.Module, config: PreTrainedConfig, vocabulary: Vocabulary, may_pack: bool = True
) -> None:
    write_json(folder / CONFIG_FILE, config.to_diff_dict())
    vocabulary.save(folder)
    weights = {name: weight.cpu().numpy() for name, weight in model.state_dict().items()}
    save_weights(weights, folder, of_bert=getattr(config, "backbone", "") == "bert", may_pack=may_pack)
