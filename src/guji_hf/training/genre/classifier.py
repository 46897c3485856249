"""Train the genre classifier on any BERT: the whole of it, or a few narrow layers over its embeddings."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from accelerate.utils import send_to_device, set_seed
from torch import Tensor, nn
from torch.nn import functional
from transformers import BertConfig

from ...core.decode.positions import sinusoids
from ...core.hf.configuration_classifier import GujiClassifierConfig
from ...core.hf.modeling_classifier import GujiClassifierModel
from ...core.hf.resources import PARSER_FOLDER
from ...core.stages.edges import load_parser
from ...core.storage import atomic_folder, check_replaceable
from ...core.text.vocabulary import END_ID, PAD_ID, START_ID, TAG_COUNT, Vocabulary
from ...corpus.prepare import corpus_fingerprint, load_corpus
from ...engines.folder import BUNDLED, ModelFolder
from ...engines.model import own_or_bundled
from ...engines.pytorch import load_classifier, write_model
from ...evaluation.genres import genre_scores
from ..loop import Task, start_accelerator, train
from ..ngrams import ROW
from ..recipe import ClassifierRecipe, Recipe
from ..translator.initial_weights import bert_table, complete_table, load_bert
from .examples import Balanced, GenreBatch, Labelled, by_genre, genre_batch, with_parses
from .linear_model import fit_genre_ngrams

_SCORING_SENTENCES = 128
_NARROW_HEAD_SIZE = 48


class GenreLoss(nn.Module):
    """Naming the book as well tells the network far more about each sentence than its genre alone does."""

    def __init__(self, model: GujiClassifierModel, books: int, book_weight: float) -> None:
        super().__init__()
        self.model, self.book_weight = model, book_weight
        self.book_head = nn.Linear(model.head.in_features, books)

    def forward(self, batch: GenreBatch) -> Tensor:
        summary = self.model.summarise(batch.source, None, batch.heads)
        genre_loss = functional.cross_entropy(self.model.head(summary).float(), batch.genres)
        return genre_loss + self.book_weight * functional.cross_entropy(self.book_head(summary).float(), batch.books)


def train_classifier(
    recipe: Recipe, corpus: Path, run: Path, named_parser: str | None = None, start: Path | None = None
) -> None:
    settings, output = recipe.classifier, run / "classifier"
    check_replaceable(output, "classifier")
    splits, parser = load_corpus(corpus), named_parser or own_or_bundled(run, "parser")
    earlier = ModelFolder.open(start, "classifier") if start else None
    vocabulary = earlier.vocabulary if earlier else run_vocabulary(run)
    set_seed(recipe.seed)
    model = load_classifier(earlier, Path(parser)) if earlier else new_classifier(settings, vocabulary)
    model.use(vocabulary, Path(parser))
    accelerator = start_accelerator(recipe.precision, run)
    everything, held_out = (
        by_genre(splits[split], vocabulary, settings.longest_text, recipe.seed) for split in ("train", "validation")
    )
    if model.ngrams is not None:
        model.ngrams.copy_(fit_genre_ngrams(everything, {}, len(model.ngrams), recipe.router, recipe.seed))
    with accelerator.main_process_first():
        examples = with_parses(everything, settings.sentences_per_genre, parser, run / "parses")
        held_out = with_parses(held_out, settings.validation_per_genre, parser, run / "parses")
    books = 1 + max(one.book for sentences in examples for one in sentences)
    hidden = [weight for name, weight in model.named_parameters() if name.startswith(("bert.encoder", "gcn", "lstm"))]
    task = Task(
        "classifier",
        GenreLoss(model, books, settings.book_weight),
        partial(Balanced, examples, vocabulary, settings.batch_sentences),
        partial(_validate, model, vocabulary, [one for sentences in held_out for one in sentences]),
        settings={
            "corpus": corpus_fingerprint(corpus),
            "start": earlier and earlier.fingerprint(),
            "seed": recipe.seed,
            **settings.model_dump(exclude={"schedule", "validation_per_genre"}),
        },
        # A pretrained BERT is only nudged, which is AdamW's work.
        matrices=[weight for weight in hidden if weight.ndim == 2 and settings.layers],
    )
    scores = train(task, settings.schedule, accelerator, run)
    if accelerator.is_main_process:
        with atomic_folder(output, "classifier", validation=scores, recipe=settings.model_dump()) as draft:
            write_model(draft, model, model.config, vocabulary)
            if named_parser:
                load_parser(named_parser).to_disk(draft / PARSER_FOLDER)


def run_vocabulary(run: Path) -> Vocabulary:
    return Vocabulary.load(run / "embeddings" if (run / "embeddings").is_dir() else BUNDLED / "translator")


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
    config = GujiClassifierConfig(
        bert=bert,
        bert_name=settings.bert,
        use_gcn=settings.gcn,
        use_lstm=settings.lstm,
        ngrams_shape=[settings.ngram_rows, ROW] if settings.ngram_rows else None,
        longest_text=min(settings.longest_text, bert.max_position_embeddings - TAG_COUNT - 2),
    )
    model = GujiClassifierModel(config)
    for layer in (model.gcn, model.lstm):
        if layer is not None:
            layer.reset_parameters()  # transformers' small initial weights would smother the signal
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


@torch.no_grad()
def historical_chances(model: GujiClassifierModel, vocabulary: Vocabulary, sentences: Sequence[Labelled]) -> Tensor:
    """For each parsed sentence, the probability that it is historical."""
    order = torch.tensor([len(one.text) for one in sentences]).argsort()
    chances = torch.empty(len(sentences))
    for numbers in order.split(_SCORING_SENTENCES):
        batch = send_to_device(genre_batch([sentences[number] for number in numbers], vocabulary), model.device)
        chances[numbers] = model(batch.source, heads=batch.heads).logits.float().softmax(dim=-1)[:, 0].cpu()
    return chances


def _validate(model: GujiClassifierModel, vocabulary: Vocabulary, sentences: Sequence[Labelled]) -> dict[str, float]:
    found = (historical_chances(model, vocabulary, sentences) < 0.5).tolist()
    return {"balanced_accuracy": round(genre_scores(found, [one.genre for one in sentences])["balanced_accuracy"], 2)}
