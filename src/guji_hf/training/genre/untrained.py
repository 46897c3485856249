"""A classifier before its first step."""

from typing import TYPE_CHECKING, Any

from ...core.hf.configuration_classifier import GujiClassifierConfig
from ...core.hf.modeling_classifier import GujiClassifierModel
from ...core.text.vocabulary import TAG_COUNT
from ...engines.classifier import Encoder
from ...engines.pytorch import as_tensors
from ..ngrams import ROW

if TYPE_CHECKING:  # a GPU host may lack pydantic
    from ..recipe import ClassifierRecipe


def classifier_on_encoder(settings: "ClassifierRecipe", encoder: Encoder) -> GujiClassifierModel:
    """It reads the translator's vocabulary."""
    model = classifier_around(encoder.config(settings.dropout), encoder.translator.config["bert_name"], settings)
    model.bert.load_state_dict(as_tensors(encoder.weights()))
    return model


def classifier_around(bert: Any, name: str, settings: "ClassifierRecipe") -> GujiClassifierModel:
    """`bert` is the config of the BERT called `name`, whose weights are still to be set."""
    config = GujiClassifierConfig(
        bert=bert,
        bert_name=name,
        use_gcn=settings.gcn,
        use_lstm=settings.lstm,
        ngrams_shape=[settings.ngram_rows, ROW] if settings.ngram_rows else None,
        longest_text=min(settings.longest_text, bert.max_position_embeddings - TAG_COUNT - 2),
    )
    model = GujiClassifierModel(config)
    for layer in (model.gcn, model.lstm):
        if layer is not None:
            layer.reset_parameters()  # transformers' small initial weights would smother the signal
    return model
