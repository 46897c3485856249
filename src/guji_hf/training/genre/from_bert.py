"""A classifier that starts from any BERT: the whole of it, or a few narrow layers over its embeddings."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import BertConfig

from ...core.decode.positions import sinusoids
from ...core.hf.modeling_classifier import GujiClassifierModel
from ...core.text.vocabulary import END_ID, PAD_ID, START_ID, Vocabulary
from ..recipe import ClassifierRecipe
from ..translator.initial_weights import bert_table, complete_table, load_bert
from .untrained import classifier_around

_NARROW_HEAD_SIZE = 48


@torch.no_grad()
def new_classifier(settings: ClassifierRecipe, vocabulary: Vocabulary) -> GujiClassifierModel:
    """Either way it reads our vocabulary, so a character that the BERT lacks has a vector of its own."""
    ids, pretrained = load_bert(settings.bert)
    embeddings = pretrained.get_input_embeddings().weight.float()
    table = bert_table(vocabulary, ids, embeddings)
    bert = pretrained.config
    if settings.layers:
        bert = BertConfig(
            hidden_size=settings.width,
            num_hidden_layers=settings.layers,
            num_attention_heads=max(1, settings.width // _NARROW_HEAD_SIZE),
            intermediate_size=3 * settings.width,
            hidden_act="relu",
            hidden_dropout_prob=settings.dropout,
            attention_probs_dropout_prob=0.0,
        )
    bert.vocab_size, bert.pad_token_id = len(vocabulary), PAD_ID
    model = classifier_around(bert, settings.bert, settings)
    if settings.layers:
        _start_narrow(model.bert, complete_table(vocabulary, table))
        return model
    for ours, theirs in ((START_ID, "[CLS]"), (END_ID, "[SEP]")):
        table[ours] = embeddings[ids[theirs]] if theirs in ids else 0
    missing = embeddings.mean(dim=0) + embeddings.std(dim=0) * torch.randn_like(table)
    pretrained.set_input_embeddings(nn.Embedding.from_pretrained(table.where(table.any(dim=1, keepdim=True), missing)))
    model.bert.load_state_dict(pretrained.state_dict(), strict=False)  # less its pooler
    return model


def _start_narrow(bert: Any, table: Tensor) -> None:
    """The principal directions of the BERT's table, sinusoids for places, and heads that start by looking nearby."""
    words, places = bert.embeddings.word_embeddings.weight, bert.embeddings.position_embeddings.weight
    width = words.shape[1]
    reduced = torch.linalg.svd(table, full_matrices=False)[0][:, :width]
    words.copy_(functional.normalize(reduced @ nn.init.orthogonal_(torch.empty(reduced.shape[1], width))))
    places.copy_(0.5 * functional.normalize(torch.from_numpy(sinusoids(0, len(places), width, 100))))
    for layer in bert.encoder.layer:
        attention = layer.attention.self
        attention.key.weight.copy_(nn.init.orthogonal_(attention.query.weight, gain=0.65))
