"""Train the translator, or one for each genre, and store it as the engines read it."""

import random
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import torch
from accelerate.utils import set_seed
from torch import Tensor

from ...core.errors import GujiError
from ...core.hf.modeling_translator import GujiTranslatorModel
from ...core.pipeline.components import SHARED, DecodingSettings
from ...core.stages.routing import GENRES
from ...core.storage import atomic_folder, check_replaceable
from ...core.text.vocabulary import Vocabulary
from ...corpus.prepare import corpus_fingerprint, load_corpus
from ...corpus.splits import ANTHOLOGY_SPLIT, UNTRANSLATED_SPLIT, VERSE_SPLIT
from ...engines.folder import BUNDLED, ModelFolder
from ...engines.model import open_model
from ...engines.pytorch import load_model, store_model
from ..embeddings.train import embeddings_fingerprint, load_embeddings
from ..loop import start_accelerator
from ..recipe import BertArchitecture, Recipe, TranslatorRecipe
from .batches import Row, TrainingPairs
from .fitting import OBJECTIVE_KEYS, encoded_by_genre, fit_translator, validate
from .from_bert import translator_from_bert
from .growth import grown
from .initial_weights import new_translator
from .parcel import write_parcel
from .rows import held_out_rows, mixed_rows, rows_of
from .teaching import taught_rows

_COMMON_CHARACTERS = 1200
_KEPT_SHARE = 0.85
_FITTING_SENTENCES = 200


def train_translator(
    recipe: Recipe,
    corpus: Path,
    run: Path,
    start: Path | None = None,
    *,
    embeddings: Path | None = None,
    only: str = "",
    parcel: bool = False,
) -> None:
    """Go on from the translator in `start`, or begin with `embeddings`, by default the run's.

    `only` names a genre, or SHARED, whose translator is wanted alone.
    With `parcel`, the training is not done but packed in the run's folder, for another host.
    """
    settings, output, embeddings = recipe.translator, run / "translator", embeddings or run / "embeddings"
    keys: Sequence[str] = [only] if only else GENRES if settings.separate else [SHARED]
    kind = "translators" if len(keys) > 1 else "translator"
    if parcel and len(keys) > 1:
        raise GujiError("A parcel holds one translator. Use a recipe with separate = false.")
    check_replaceable(*(run / "parcel", "parcel") if parcel else (output, kind))
    splits = load_corpus(corpus)
    if not len(splits["validation"]):
        raise GujiError(f"No chapter of {corpus} falls in the validation split. Prepare a larger corpus.")
    if settings.mix.distilled_pairs and not start:
        raise GujiError("The recipe distils a trained translator. Name one with --start.")
    earlier = open_model(start).translators if start else {}
    if earlier and not settings.separate and SHARED not in earlier:
        raise GujiError(f"{start} has a translator for each genre. Start from one of the folders in it.")

    teacher = next(iter(open_model(settings.teacher).translators.values())) if settings.teacher else None
    trained, accelerator = {}, start_accelerator(recipe.precision, run)
    for key in keys:
        folder = earlier.get(key) or earlier.get(SHARED)
        if folder:
            model, vocabulary = load_model(folder), folder.vocabulary
            skipgram, origin = model.encoder.embedding.skipgram, {"embeddings": folder.fingerprint()}
        else:
            vocabulary, skipgram, origin = _first_embeddings(embeddings, key, settings)
        # Each stage of a long training meets the pairs in an order of its own.
        seed = recipe.seed + (int(origin["embeddings"][-6:], 16) if folder else 0)
        rows = rows_of(splits["train"], key)
        if settings.mix.anthology_repeats and ANTHOLOGY_SPLIT in splits:
            rows += rows_of(splits[ANTHOLOGY_SPLIT], key)
        if teacher and UNTRANSLATED_SPLIT in splits:
            rows += rows_of(splits[UNTRANSLATED_SPLIT], key)
        rows = mixed_rows(rows, settings.mix, vocabulary, skipgram, run, seed)
        held_out, taught = held_out_rows(splits["validation"], key, settings.validation_sentences), None
        if VERSE_SPLIT in splits and key != "historical":
            held_out += held_out_rows(splits[VERSE_SPLIT], SHARED, settings.validation_sentences // 2)
        if start and folder and settings.mix.distilled_pairs:
            from .distillation import distilled_rows  # only this needs CTranslate2

            sample = random.Random(seed).sample(rows, min(len(rows), settings.mix.distilled_pairs))
            rows = distilled_rows(sample, start, key, accelerator, run)
            before = validate(model, vocabulary, held_out, settings).get("log_probability", 0)
            taught = before * DecodingSettings.from_manifest(folder.manifest).sharpness
        if teacher and not parcel:
            rows = taught_rows(rows, teacher, accelerator, run)
        fullness = None if settings.mix.fullness_tags else settings.fullness
        pairs = TrainingPairs(rows, vocabulary, settings.mix, settings.batch_tokens, seed, fullness)
        set_seed(recipe.seed)
        if folder:
            size, model = model.num_parameters(), grown(model, settings.model)
            start_share = settings.start_share * (model.num_parameters() == size)
        else:
            start_share, model = 0.0, _first_model(settings, skipgram, pairs)

        facts = {
            "fullness": settings.fullness,
            "longest_source": settings.mix.longest_source,
            "always_copied": _always_copied([row for row in pairs.rows if row.target], vocabulary),
            "recipe": settings.model_dump() | {"bert": model.config.bert_name},
            "earlier_stages": [*folder.manifest.get("earlier_stages", []), folder.manifest.get("recipe")]
            if folder
            else [],
        }
        if parcel:
            write_parcel(
                run / "parcel",
                model,
                pairs,
                encoded_by_genre(held_out, vocabulary, settings),
                teacher,
                precision=recipe.precision,
                schedule=settings.schedule.model_dump(),
                objective=settings.model_dump(include=OBJECTIVE_KEYS),
                facts=facts,
            )
            return
        identity = {"corpus": corpus_fingerprint(corpus), **origin, "seed": recipe.seed}
        name = "translator" if key == SHARED else f"translator-{key}"
        scores = fit_translator(name, model, pairs, held_out, settings, identity, accelerator, run, start_share)
        sharpness = round(taught / scores["log_probability"], 2) if taught and scores else 1.0
        facts |= {"sharpness": sharpness, "validation": scores}
        trained[key] = ("translator", model, model.config, vocabulary, facts)

    if accelerator.is_main_process and len(keys) > 1:
        with atomic_folder(output, kind) as draft:
            for key, stored in trained.items():
                store_model(draft / key, *stored)
    elif accelerator.is_main_process:
        store_model(output, *trained[keys[0]])


def _first_embeddings(folder: Path, key: str, settings: TranslatorRecipe) -> tuple[Vocabulary, Tensor, dict[str, str]]:
    """The vocabulary, the skip-gram table and their fingerprint. A BERT backbone can take the bundled ones."""
    if not isinstance(settings.model, BertArchitecture):
        return *load_embeddings(folder, key), {"embeddings": embeddings_fingerprint(folder)}
    if folder.exists():
        (vocabulary, table), origin = load_embeddings(folder, key), embeddings_fingerprint(folder)
    else:
        bundled = ModelFolder.open(BUNDLED / "translator")
        (stored,) = bundled.weights("encoder.embedding.skipgram").values()
        vocabulary, table, origin = bundled.vocabulary, torch.from_numpy(stored), sha256(stored).hexdigest()
    characters = vocabulary.of_characters()
    return characters, table[[vocabulary.ids[token] for token in characters.tokens]], {"embeddings": origin}


def _first_model(settings: TranslatorRecipe, skipgram: Tensor, pairs: TrainingPairs) -> GujiTranslatorModel:
    if not isinstance(settings.model, BertArchitecture):
        return new_translator(settings, pairs.vocabulary, skipgram, pairs.token_counts)
    sample = [row.target[:40] for row in pairs.rows[:: 1 + len(pairs.rows) // _FITTING_SENTENCES]]
    return translator_from_bert(settings.bert, settings.model, pairs.vocabulary, skipgram, pairs.token_counts, sample)


def _always_copied(rows: Sequence[Row], vocabulary: Vocabulary) -> str:
    """The less common characters that targets nearly always keep. They are mostly those of names."""
    seen, kept = Counter[str](), Counter[str]()
    for source, target, *_ in rows:
        characters = set(vocabulary.normalise(source))
        seen.update(characters)
        kept.update(characters.intersection(vocabulary.normalise(target)))
    rarer = (character for character, _ in seen.most_common()[_COMMON_CHARACTERS:] if character in vocabulary.ids)
    return "".join(sorted(character for character in rarer if kept[character] > _KEPT_SHARE * (seen[character] + 1)))
