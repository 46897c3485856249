"""Train the translator, and store it as the engines read it."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from accelerate.utils import set_seed
from torch import nn

from ..core.errors import GujiError
from ..core.modeling_translator import GujiTranslatorModel
from ..core.storage import check_replaceable
from ..core.vocabulary import Vocabulary
from ..corpus.prepare import corpus_fingerprint, load_corpus
from ..corpus.quotes import restore_quotes
from ..engines.pytorch import TorchEngine, store_model
from ..evaluation.metrics import character_bleu
from .batches import Epoch, TrainingPairs
from .embeddings import embeddings_fingerprint, load_embeddings
from .initial_weights import new_translator
from .loop import Task, start_accelerator, train
from .objective import Objective
from .recipe import Recipe

_COMMON_CHARACTERS = 1200
_KEPT_SHARE = 0.85


def train_translator(recipe: Recipe, corpus: Path, run: Path) -> None:
    settings, output = recipe.translator, run / "translator"
    check_replaceable(output, "translator")
    splits = load_corpus(corpus)
    if not len(splits["validation"]):
        raise GujiError(f"No chapter of {corpus} falls in the validation split. Prepare a larger corpus.")
    vocabulary, skipgram = load_embeddings(run / "embeddings")
    pairs = TrainingPairs(splits["train"], vocabulary, settings.mix, settings.batch_tokens, recipe.seed)
    set_seed(recipe.seed)
    model = new_translator(settings.model, vocabulary, skipgram, settings.bert, pairs.token_counts)

    held_out = splits["validation"].shuffle(seed=0, keep_in_memory=True)[: settings.validation_sentences]
    task = Task(
        "translator",
        Objective(model, vocabulary, pairs.token_counts, settings.sampled_tokens, settings.alignment_weight),
        partial(Epoch, pairs),
        partial(_validate, model, vocabulary, held_out, settings.fullness),
        settings={
            "corpus": corpus_fingerprint(corpus),
            "embeddings": embeddings_fingerprint(run / "embeddings"),
            "seed": recipe.seed,
            **settings.model_dump(include={"bert", "model", "mix", "batch_tokens"}),
        },
        matrices=[module.weight for module in model.modules() if isinstance(module, nn.Linear)],
    )
    accelerator = start_accelerator(recipe.precision, run)
    scores = train(task, settings.schedule, accelerator, run)
    if accelerator.is_main_process:
        facts = {
            "fullness": settings.fullness,
            "longest_source": settings.mix.longest_source,
            "always_copied": _always_copied(pairs.rows, vocabulary),
            "validation": scores,
            "recipe": settings.model_dump(),
        }
        store_model(output, "translator", model, model.config, vocabulary, facts)


def _validate(
    model: GujiTranslatorModel, vocabulary: Vocabulary, pairs: dict[str, list[Any]], fullness: int
) -> dict[str, float]:
    """BLEU of the bare model, decoding greedily, without the text handling around it."""
    texts = [vocabulary.normalise(restore_quotes(source, source)[0]) for source in pairs["source"]]
    best = TorchEngine(model).decode([vocabulary.encode_source(text, "auto", fullness) for text in texts], beam=1)
    return {"bleu": round(character_bleu([vocabulary.decode(found[0].ids) for found in best], pairs["target"]), 2)}


def _always_copied(rows: Sequence[tuple[str, str, str]], vocabulary: Vocabulary) -> str:
    """The less common characters that targets nearly always keep. They are mostly those of names."""
    seen, kept = Counter[str](), Counter[str]()
    for source, target, _ in rows:
        characters = set(vocabulary.normalise(source))
        seen.update(characters)
        kept.update(characters.intersection(vocabulary.normalise(target)))
    rarer = (character for character, _ in seen.most_common()[_COMMON_CHARACTERS:] if character in vocabulary.ids)
    return "".join(sorted(character for character in rarer if kept[character] > _KEPT_SHARE * (seen[character] + 1)))
