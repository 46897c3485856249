"""A translator as transformers or PEFT saves it after training: weights, and little else."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..core.errors import GujiError
from ..core.overwriting import digest_of
from ..core.text.vocabulary import VOCABULARY_FILES, Vocabulary
from .folder import ModelFolder, StoredWeights, read_config
from .weights import Weights

SAVED_WEIGHTS = "model.safetensors"
ADAPTER_FILES = ADAPTER_CONFIG, _ADAPTER_WEIGHTS = "adapter_config.json", "adapter_model.safetensors"
_SKIPGRAM = "encoder.embedding.skipgram"
_BY_TOKEN = (_SKIPGRAM, "encoder.embedding.bert", "encoder.embedding.learned.weight", "output_bias")
_DECODING_FACTS = ("format", "version", "fullness", "longest_source", "always_copied")


class SavedTranslator(ModelFolder):
    def weights(self, *prefixes: str) -> Weights:
        """Less the rows that `resize_token_embeddings` added: the pipeline passes such text through itself."""
        found = super().weights(*prefixes)
        return {name: weight[: len(self.vocabulary)] if name in _BY_TOKEN else weight for name, weight in found.items()}


@dataclass(frozen=True)
class AdaptedTranslator(ModelFolder):
    """A translator with a LoRA adapter merged into it."""

    base: ModelFolder
    gain: float

    def weights(self, *prefixes: str) -> Weights:
        merged, changes = self.base.weights(*prefixes), super().weights()
        for name, weight in merged.items():
            down, up = (changes.get(name.removesuffix("weight") + f"lora_{part}.weight") for part in "AB")
            if down is not None and up is not None:
                weight += self.gain * up @ down
        return merged

    def fingerprint(self, digest: Callable[[Path], str] = digest_of) -> str:
        return f"{self.base.fingerprint(digest)} {self.gain} {super().fingerprint(digest)}"


def open_saved(path: Path, bundled: Iterable[ModelFolder]) -> ModelFolder:
    """What the folder lacks comes from the bundled translator that has its frozen skip-gram table."""
    config, own = read_config(path), StoredWeights(path, {}, SAVED_WEIGHTS, "").weights(_SKIPGRAM)[_SKIPGRAM]
    for folder in bundled:
        table = folder.weights(_SKIPGRAM)[_SKIPGRAM]
        same_kind = folder.config.get("backbone", "narrow") == config.get("backbone", "narrow")
        if same_kind and own[: len(table)].shape == table.shape and np.allclose(own[: len(table)], table, atol=1e-3):
            vocabulary, facts = folder.vocabulary, _decoding_facts(folder)
            break
    else:
        if not (path / VOCABULARY_FILES[1]).is_file():
            raise GujiError(f"{path} has a vocabulary of its own. Save its tokenizer there too.")
        vocabulary, fullness = Vocabulary.load(path), json.loads((path / "tokenizer_config.json").read_bytes())
        facts = {"format": "translator", "fullness": fullness["fullness"], "longest_source": 96, "always_copied": ""}
    return SavedTranslator(path, facts, SAVED_WEIGHTS, "", config | {"vocab_size": len(vocabulary)}, vocabulary)


def adapter_base(path: Path) -> str:
    return str(json.loads((path / ADAPTER_CONFIG).read_bytes())["base_model_name_or_path"])


def open_adapted(path: Path, base: ModelFolder) -> ModelFolder:
    settings, prefix = json.loads((path / ADAPTER_CONFIG).read_bytes()), "base_model.model."
    names = StoredWeights(path, {}, _ADAPTER_WEIGHTS, prefix).weights()
    plain = names and all(name.endswith(("lora_A.weight", "lora_B.weight")) for name in names)
    if settings["peft_type"] != "LORA" or not plain or settings.get("rank_pattern") or settings.get("alpha_pattern"):
        raise GujiError(f"{path} is not a plain LoRA adapter. Save the model that its merge_and_unload() returns.")
    gain = settings["lora_alpha"] / settings["r"] ** (0.5 if settings.get("use_rslora") else 1)
    facts = _decoding_facts(base)
    return AdaptedTranslator(path, facts, _ADAPTER_WEIGHTS, prefix, base.config, base.vocabulary, base, gain)


def _decoding_facts(folder: ModelFolder) -> dict[str, object]:
    return {key: folder.manifest[key] for key in _DECODING_FACTS}
