"""The translator before its first step: the two frozen tables, and weights that start close to copying."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from ...core.errors import explained
from ...core.hf.backbones.modeling_layers import Attention
from ...core.hf.configuration_translator import GujiTranslatorConfig
from ...core.hf.modeling_translator import GujiTranslatorModel
from ...core.text.vocabulary import SPECIAL_TOKENS, Vocabulary
from ..recipe import Architecture, TranslatorRecipe

_CORNER_QUOTES = {"“": "「", "”": "」"}


def load_bert(name: str, kind: Any = AutoModel) -> tuple[dict[str, int], Any]:
    """The vocabulary of any BERT, and the model."""
    with explained(f"Cannot load the BERT {name}", "Name another with --bert, such as google-bert/bert-base-chinese."):
        ids = AutoTokenizer.from_pretrained(name, trust_remote_code=False).get_vocab()
        return ids, kind.from_pretrained(name, trust_remote_code=False)


def read_bert(name: str) -> tuple[dict[str, int], Tensor]:
    """The vocabulary and input embeddings of any BERT."""
    ids, model = load_bert(name)
    return ids, model.get_input_embeddings().weight.detach().float()


def bert_table(vocabulary: Vocabulary, ids: dict[str, int], embeddings: Tensor) -> Tensor:
    """Look each character up, or else one of its other forms. Rows that BERT lacks are all zeros."""
    table = torch.zeros(len(vocabulary), embeddings.shape[1])
    forms = [*vocabulary.variants.items(), *((corner, curly) for curly, corner in _CORNER_QUOTES.items())]
    for form, token in [*forms, *((token, token) for token in vocabulary.tokens if len(token) == 1)]:
        if form in ids:
            table[vocabulary.ids[token]] = embeddings[ids[form]]
    return table


def complete_table(vocabulary: Vocabulary, table: Tensor) -> Tensor:
    """Centre and normalise the rows. A missing token gets a random row, and a piece its characters' mean."""
    present = table.any(dim=1, keepdim=True)
    centred = table - table.sum(dim=0) / present.sum().clamp_min(1)
    table = functional.normalize(torch.where(present, centred, torch.randn_like(table)))
    for number, token in enumerate(vocabulary.tokens):
        if len(token) > 1 and token not in SPECIAL_TOKENS:
            table[number] = table[vocabulary.encode_characters(token)].mean(dim=0)
    return table


@torch.no_grad()
def new_translator(
    settings: TranslatorRecipe, vocabulary: Vocabulary, skipgram: Tensor, token_counts: Tensor
) -> GujiTranslatorModel:
    """A table that the recipe leaves out has no columns. Random vectors take the skip-gram table's place."""
    assert isinstance(settings.model, Architecture)
    bert = absent = torch.empty(len(vocabulary), 0)
    if uses_bert := settings.tables in ("both", "bert"):
        bert = complete_table(vocabulary, bert_table(vocabulary, *read_bert(settings.bert)))
    if settings.tables == "random":
        skipgram = torch.zeros(len(vocabulary), settings.model.hidden_size)
    skipgram = absent if settings.tables == "bert" else complete_table(vocabulary, skipgram) * 0.5
    config = GujiTranslatorConfig(
        vocab_size=len(vocabulary),
        skipgram_size=skipgram.shape[1],
        bert_size=bert.shape[1],
        bert_name=settings.bert if uses_bert else "",
        **settings.model.model_dump(),
    )
    model = GujiTranslatorModel(config)
    for name, module in model.named_modules():
        if isinstance(module, nn.Linear):
            # Every branch starts quiet, so that a token's vector reaches the top of its stack.
            module.weight.normal_(std=module.in_features**-0.5 * (0.2 if name.endswith("output") else 0.5))
    for module in model.modules():
        if isinstance(module, Attention):
            # With equal queries and keys, a head starts by looking at nearby places and similar tokens.
            module.key.weight.copy_(nn.init.orthogonal_(module.query.weight, gain=0.65))

    embedding = model.encoder.embedding
    embedding.skipgram.copy_(skipgram)
    embedding.bert.copy_(bert)
    both = torch.cat([skipgram, bert], dim=1)
    # The principal directions, partly levelled and then mixed, so that no feature or head outweighs the rest.
    _, strengths, directions = (part[: config.hidden_size] for part in torch.linalg.svd(both, full_matrices=False))
    mixing = nn.init.orthogonal_(torch.empty(config.hidden_size, len(directions)))
    projection = mixing @ (directions / strengths[:, None].clamp_min(1e-3) ** 0.5)
    projection /= (both @ projection.T).norm(dim=1).mean()
    embedding.projection.weight.copy_(projection)
    projected = both @ projection.T
    embedding.learned.weight.copy_(functional.normalize(projected) - projected)

    # What the last layer attends to goes straight to the tied output layer: attending is then copying.
    copier = model.decoder.layers[-1].cross_attention
    nn.init.eye_(copier.value.weight)
    nn.init.eye_(copier.output.weight)
    # The last token read is still in the state, and should not start out as the likeliest next one.
    model.decoder.norm.weight.fill_(0.6)
    model.output_bias.copy_((token_counts + 1).log() - (token_counts + 1).sum().log())
    return model
