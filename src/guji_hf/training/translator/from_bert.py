"""The large translator before its first step: a whole BERT, on both sides."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from transformers import AutoModelForMaskedLM

from ...core.errors import GujiError
from ...core.hf.configuration_translator import GujiTranslatorConfig
from ...core.hf.modeling_translator import GujiTranslatorModel
from ...core.text.vocabulary import END, FULLNESS_TAGS, GENRE_TAGS, PAD, PAD_ID, START, UNKNOWN, Vocabulary
from ...engines.classifier import BERT_BLOCKS
from ..recipe import BertArchitecture
from .initial_weights import bert_table, complete_table, load_bert
from .objective import pad

_SPECIAL_ROWS = {PAD: "[PAD]", END: "[SEP]", UNKNOWN: "[UNK]", START: "[CLS]"}
_NEIGHBOURS = 5
_CROSS_ATTENTION_GAIN = 0.4
# BERT's head is sure of the character that it has just read, which is seldom the next one.
_OUTPUT_GAIN = 0.3


@torch.no_grad()
def translator_from_bert(
    name: str,
    architecture: BertArchitecture,
    vocabulary: Vocabulary,
    skipgram: Tensor,
    token_counts: Tensor,
    sample: Sequence[str],
) -> GujiTranslatorModel:
    """`sample` is some modern text, on which the output layer is fitted to BERT's masked-word head."""
    ids, pretrained = load_bert(name, AutoModelForMaskedLM)
    theirs = pretrained.float().config
    if (theirs.model_type, theirs.hidden_act) != ("bert", "gelu"):
        raise GujiError(f"{name} is not a BERT with GELU. Name another with --bert.")
    if max(architecture.shared_layers) >= theirs.num_hidden_layers:
        raise GujiError(f"{name} has {theirs.num_hidden_layers} layers. Number the recipe's shared_layers from 0.")
    config = GujiTranslatorConfig(
        vocab_size=len(vocabulary),
        skipgram_size=skipgram.shape[1],
        bert_size=theirs.hidden_size,
        bert_name=name,
        hidden_size=theirs.hidden_size,
        feed_forward_size=theirs.intermediate_size,
        num_attention_heads=theirs.num_attention_heads,
        encoder_layers=theirs.num_hidden_layers,
        decoder_layers=len(architecture.shared_layers),
        learned_positions=theirs.max_position_embeddings,
        layer_norm_eps=theirs.layer_norm_eps,
        **architecture.model_dump(),
    )
    model, embeddings = GujiTranslatorModel(config).eval(), pretrained.bert.embeddings
    _copy_layers(model, pretrained.bert)
    for segment, side in enumerate((model.encoder, model.decoder)):
        positions = embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[segment]
        side.positions.table.weight.copy_(positions)
        side.positions.norm.load_state_dict(embeddings.LayerNorm.state_dict())

    embedding = model.encoder.embedding
    embedding.skipgram.copy_(complete_table(vocabulary, skipgram) * 0.5)
    embedding.bert.copy_(_every_row(vocabulary, ids, embeddings.word_embeddings.weight, embedding.skipgram))
    embedding.projection.weight.copy_(functional.pad(torch.eye(config.hidden_size), (config.skipgram_size, 0)))

    source = pad([vocabulary.encode_source(text, "auto", 0) for text in sample])
    _fit_output_map(model, model.encoder(source)[0][source != PAD_ID], pretrained.cls.predictions.transform)
    model.output_bias.copy_((token_counts + 1).log() - (token_counts + 1).sum().log())
    return model


def _copy_layers(model: GujiTranslatorModel, bert: Any) -> None:
    for ours, theirs in zip(model.encoder.layers, bert.encoder.layer, strict=True):
        for block, origin in BERT_BLOCKS.items():
            ours.get_submodule(block).load_state_dict(theirs.get_submodule(origin).state_dict())
    for cross, shared in zip(model.decoder.cross_attentions, model.decoder.shared_layers, strict=True):
        cross.load_state_dict(model.encoder.layers[shared].self_attention.state_dict())
        cross.norm.reset_parameters()
        for weight in cross.output.parameters():
            weight.mul_(_CROSS_ATTENTION_GAIN)


def _every_row(vocabulary: Vocabulary, ids: dict[str, int], embeddings: Tensor, skipgram: Tensor) -> Tensor:
    """A character that BERT lacks in every form starts near its skip-gram neighbours, yet apart from them."""
    table = bert_table(vocabulary, ids, embeddings)
    known = table.any(dim=1)
    spread = (table[known] - table[known].mean(dim=0)).std()
    nearest = (skipgram[~known] @ skipgram[known].T).topk(min(_NEIGHBOURS, int(known.sum()))).indices
    table[~known] = table[known][nearest].mean(dim=1) + 0.7 * spread * torch.randn_like(table[~known])
    for token, row in _SPECIAL_ROWS.items():
        table[vocabulary.ids[token]] = embeddings[ids[row]]
    for tag in (*GENRE_TAGS.values(), *FULLNESS_TAGS):
        table[vocabulary.ids[tag]] = embeddings[ids["[CLS]"]] + 0.3 * spread * torch.randn(table.shape[1])
    return table


def _fit_output_map(model: GujiTranslatorModel, states: Tensor, transform: Any) -> None:
    """The linear map nearest to BERT's masked-word transform, by ridge regression. Unlike that, it folds away."""
    wanted, centred = transform(states), states - states.mean(dim=0)
    gram = centred.T @ centred + 1e-2 * len(states) * torch.eye(states.shape[1])
    weight = _OUTPUT_GAIN * torch.linalg.solve(gram, centred.T @ wanted).T
    model.decoder.output_map.weight.copy_(weight)
    model.decoder.output_map.bias.copy_(-weight @ states.mean(dim=0))
