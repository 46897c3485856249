"""Write the two-stage model as a repository that needs nothing of guji_hf."""

import shutil
from pathlib import Path, PureWindowsPath
from typing import Any

from ..core.errors import explained
from ..core.hf.configuration_guji import GujiConfig
from ..core.hf.modeling_guji import GujiModel
from ..core.overwriting import protecting
from ..core.pipeline.components import DecodingSettings
from ..core.stages.memory.anthology import ANTHOLOGY_FOLDER
from ..core.storage import atomic_folder, write_json
from ..core.text.vocabulary import UNKNOWN_ID, Vocabulary
from ..engines.classifier import classifier_weights
from ..engines.folder import BUNDLED, CURE, ModelFolder
from ..engines.model import RESULTS_FILE, TABLES, StoredModel
from ..engines.pytorch import as_tensors
from ..engines.weights import Weights
from ..jobs.inputs import model_folders
from .cards import model_card
from .flatten import write_flat_core

_AUTO_MAP = {
    "AutoConfig": "configuration_guji.GujiConfig",
    "AutoModel": "modeling_guji.GujiModel",
    "AutoModelForSeq2SeqLM": "modeling_guji.GujiForSeq2SeqLM",
    "AutoModelForSequenceClassification": "modeling_guji.GujiForSequenceClassification",
}
_PIPELINES = {"translation": {"impl": "pipeline_guji.GujiTranslationPipeline", "pt": ["AutoModel"]}}
_EMBEDDINGS = {"punctuator": "embedding.weight", "classifier": "bert.embeddings.word_embeddings.weight"}


def export(stored: StoredModel, output: Path, repo_id: str = "REPO") -> None:
    """`repo_id` is the name that the card's examples use."""
    with protecting(*model_folders(stored)), atomic_folder(output, "repository") as draft:
        model = two_stage_model(stored)
        model.save_pretrained(draft, state_dict=_stored_state(model))
        write_flat_core(draft)
        tokenizer = {
            "tokenizer_class": "GujiTokenizer",
            "auto_map": {"AutoTokenizer": ["tokenization_guji.GujiTokenizer", None]},
            "fullness": next(iter(model.config.habits.values()))["fullness"],
        }
        write_json(draft / "tokenizer_config.json", tokenizer)
        if (stored.path / RESULTS_FILE).is_file():
            shutil.copyfile(stored.path / RESULTS_FILE, draft / RESULTS_FILE)
        (draft / "README.md").write_bytes(model_card(stored, model.config, repo_id).encode())


def two_stage_model(stored: StoredModel) -> GujiModel:
    vocabulary = stored.vocabulary
    light = [] if stored.uses_pause_head else ["punctuator"]
    networks = {kind: stored.network(kind) for kind in (*light, "classifier")}
    weights = {f"translators.{key}": folder.weights() for key, folder in stored.translators.items()}
    weights |= {kind: stored.tables(kind).weights() for kind in TABLES}
    weights |= {kind: _reading(vocabulary, folder, _EMBEDDINGS[kind]) for kind, folder in networks.items()}
    size, classifier = {"vocab_size": len(vocabulary)}, _shareable(networks["classifier"].config)
    with explained(f"Cannot read the model in {stored.path}", CURE):
        config = GujiConfig(
            classifier=classifier | {"bert": classifier["bert"] | size},
            translators={key: _shareable(folder.config) for key, folder in stored.translators.items()},
            habits={
                key: vars(DecodingSettings.from_manifest(folder.manifest))
                | {"finetuned": folder.manifest.get("finetuned")}
                for key, folder in stored.translators.items()
            },
            punctuator=_shareable(networks["punctuator"].config) | size if light else None,
            table_shapes={
                **{kind: {"ngrams": weights[kind]["ngrams"].shape} for kind in light},
                **{kind: {name: table.shape for name, table in weights[kind].items()} for kind in TABLES},
            },
            auto_map=_AUTO_MAP,
            custom_pipelines=_PIPELINES,
        )
        model = GujiModel(config)
        for name, own in weights.items():
            model.get_submodule(name).load_state_dict(as_tensors(own))
    model.use(vocabulary, stored.parser(), BUNDLED / ANTHOLOGY_FOLDER)
    return model.eval()


def _reading(vocabulary: Vocabulary, folder: ModelFolder, table: str) -> Weights:
    """A part's weights, with its embeddings in the order of the translator's vocabulary, which may be another."""
    weights = classifier_weights(folder) if folder.manifest["format"] == "classifier" else folder.weights()
    rows = [folder.vocabulary.ids.get(token, UNKNOWN_ID) for token in vocabulary.tokens]
    return weights | {table: weights[table][rows]}


def _stored_state(model: GujiModel) -> dict[str, Any]:
    """The classifier's BERT may be a second whole encoder. Half precision loses little of what was stored in 8 bits."""
    state = model.state_dict()
    return state | {
        name: weight.half() for name, weight in state.items() if name.startswith("classifier.bert.encoder.")
    }


def _shareable(config: dict[str, Any]) -> dict[str, Any]:
    """A BERT that came from a folder is named without the path to it."""
    name = PureWindowsPath(config["bert_name"])  # it knows both separators
    return config | {"bert_name": name.name} if name.anchor or len(name.parts) > 2 else config
