"""Train the translator, or one for each genre, and store it as the engines read it."""

import logging
import random
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import torch
from accelerate.utils import set_seed
from datasets import Dataset
from torch import Tensor

from ...core.errors import GujiError
from ...core.hf.modeling_translator import GujiTranslatorModel
from ...core.pipeline.components import SHARED, DecodingSettings
from ...core.stages.edges import load_parser
from ...core.stages.routing import GENRES
from ...core.storage import atomic_folder, check_replaceable
from ...core.text.characters import PAUSES, STOPS
from ...core.text.vocabulary import Vocabulary
from ...corpus.augment import couplets
from ...corpus.prepare import corpus_fingerprint, load_corpus
from ...corpus.quotes import restore_quotes
from ...corpus.sources import VERSE_BOOK
from ...corpus.synonyms import learn_synonyms, with_synonyms
from ...engines.folder import BUNDLED, ModelFolder
from ...engines.model import open_model, own_or_bundled
from ...engines.pytorch import load_model, store_model
from ..embeddings.train import embeddings_fingerprint, load_embeddings
from ..loop import start_accelerator
from ..recipe import BertArchitecture, Mix, Recipe, TranslatorRecipe
from .batches import Row, TrainingPairs
from .fitting import fit_translator, validate
from .from_bert import translator_from_bert
from .growth import grown
from .initial_weights import new_translator

log = logging.getLogger(__name__)
_COMMON_CHARACTERS = 1200
_KEPT_SHARE = 0.85
_SMALL_BOOK_PAIRS = 8000
_SYNONYM_EVIDENCE_PAIRS = 150_000
_FITTING_SENTENCES = 200


def train_translator(
    recipe: Recipe,
    corpus: Path,
    run: Path,
    start: Path | None = None,
    *,
    embeddings: Path | None = None,
    only: str = "",
) -> None:
    """Go on from the translator in `start`, or begin with `embeddings`, by default the run's.

    `only` names a genre, or SHARED, whose translator is wanted alone.
    """
    settings, output, embeddings = recipe.translator, run / "translator", embeddings or run / "embeddings"
    keys: Sequence[str] = [only] if only else GENRES if settings.separate else [SHARED]
    kind = "translators" if len(keys) > 1 else "translator"
    check_replaceable(output, kind)
    splits = load_corpus(corpus)
    if not len(splits["validation"]):
        raise GujiError(f"No chapter of {corpus} falls in the validation split. Prepare a larger corpus.")
    if settings.mix.distilled_pairs and not start:
        raise GujiError("The recipe distils a trained translator. Name one with --start.")
    earlier = open_model(start).translators if start else {}
    if earlier and not settings.separate and SHARED not in earlier:
        raise GujiError(f"{start} has a translator for each genre. Start from one of the folders in it.")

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
        rows = mixed_rows(rows_of(splits["train"], key), settings.mix, vocabulary, skipgram, run, seed)
        held_out, taught = held_out_rows(splits["validation"], key, settings.validation_sentences), None
        if "verse" in splits and key != "historical":
            held_out += held_out_rows(splits["verse"], SHARED, settings.validation_sentences // 2)
        if start and folder and settings.mix.distilled_pairs:
            from .distillation import distilled_rows  # only this needs CTranslate2

            sample = random.Random(seed).sample(rows, min(len(rows), settings.mix.distilled_pairs))
            rows = distilled_rows(sample, start, key, accelerator, run)
            before = validate(model, vocabulary, held_out, settings).get("log_probability", 0)
            taught = before * DecodingSettings.from_manifest(folder.manifest).sharpness
        fullness = None if settings.mix.fullness_tags else settings.fullness
        pairs = TrainingPairs(rows, vocabulary, settings.mix, settings.batch_tokens, seed, fullness)
        set_seed(recipe.seed)
        if folder:
            size, model = model.num_parameters(), grown(model, settings.model)
            start_share = settings.start_share * (model.num_parameters() == size)
        else:
            start_share, model = 0.0, _first_model(settings, skipgram, pairs)

        identity = {"corpus": corpus_fingerprint(corpus), **origin, "seed": recipe.seed}
        name = "translator" if key == SHARED else f"translator-{key}"
        scores = fit_translator(name, model, pairs, held_out, settings, identity, accelerator, run, start_share)
        facts = {
            "fullness": settings.fullness,
            "longest_source": settings.mix.longest_source,
            "always_copied": _always_copied(pairs.rows, vocabulary),
            "sharpness": round(taught / scores["log_probability"], 2) if taught and scores else 1.0,
            "validation": scores,
            "recipe": settings.model_dump() | {"bert": model.config.bert_name},
            "earlier_stages": [*folder.manifest.get("earlier_stages", []), folder.manifest.get("recipe")]
            if folder
            else [],
        }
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


def rows_of(pairs: Dataset, key: str) -> list[Row]:
    """The pairs of one genre, or of all for a SHARED translator. Only that tells verse from prose."""
    columns = pairs.select_columns(["source", "target", "genre", "book"])[:]
    return [
        Row(source, target, "verse" if (book, key) == (VERSE_BOOK, SHARED) else genre, book)
        for source, target, genre, book in zip(*columns.values(), strict=True)
        if key in (SHARED, genre)
    ]


def held_out_rows(pairs: Dataset, key: str, most: int) -> list[Row]:
    rows = rows_of(pairs.shuffle(seed=0, keep_in_memory=True), key)[:most]
    return [_with_stop(row._replace(source=restore_quotes(row.source, row.source)[0])) for row in rows]


def mixed_rows(
    rows: Sequence[Row], mix: Mix, vocabulary: Vocabulary, skipgram: Tensor, run: Path, seed: int
) -> list[Row]:
    """The pairs as often as the mix asks for them, and its couplets and synonym pairs."""
    rng = random.Random(seed)
    rows = [
        row
        for row in rows
        if len(row.source) <= mix.longest_source and (mix.titles or "《" not in row.source + row.target)
    ]
    if mix.pairs_per_genre:
        sides = ([row for row in rows if (row.genre == "historical") == side] for side in (True, False))
        rows = [row for side in sides for row in rng.sample(side, min(len(side), mix.pairs_per_genre))]
    others = mix.non_historical_repeats
    repeats = {
        "historical": 1,
        "non-historical": others,
        "verse": others if mix.verse_repeats is None else mix.verse_repeats,
    }
    sizes = Counter(row.book for row in rows if row.genre == "non-historical")
    extra = {book: mix.small_book_repeats for book, size in sizes.items() if size < _SMALL_BOOK_PAIRS}
    mixed = [_with_stop(row) for row in rows for _ in range(repeats[row.genre] * extra.get(row.book, 1))]
    lines = [(row.source, row.target) for row in rows if row.genre == "verse"]
    mixed += [Row(*pair, "verse") for _ in range(mix.couplet_repeats) for pair in couplets(lines, rng)]
    if mix.synonym_tries and any(row.genre == "non-historical" for row in rows):
        plain = [(vocabulary.normalise(row.source), vocabulary.normalise(row.target)) for row in rows]
        table = learn_synonyms(plain[:: 1 + len(rows) // _SYNONYM_EVIDENCE_PAIRS], vocabulary, skipgram)
        scarce = [pair for pair, row in zip(plain, rows, strict=True) if row.genre == "non-historical"]
        added = with_synonyms(scarce, table, load_parser(own_or_bundled(run, "parser")), mix.synonym_tries, rng)
        log.info("translator: %d characters have synonyms, which give %d more pairs", len(table), len(added))
        mixed += [Row(source, target, "non-historical") for source, target in added]
    if not mixed:
        raise GujiError("The recipe leaves no pairs to train on. Prepare a larger corpus, or widen the mix.")
    return mixed


def _with_stop(row: Row) -> Row:
    """A lone line of verse has no stop in the corpus, and always gets one in use."""
    if row.genre == "verse" and row.source[-1] not in PAUSES and row.target[-1] in STOPS:
        return row._replace(source=row.source + row.target[-1])
    return row


def _always_copied(rows: Sequence[Row], vocabulary: Vocabulary) -> str:
    """The less common characters that targets nearly always keep. They are mostly those of names."""
    seen, kept = Counter[str](), Counter[str]()
    for source, target, *_ in rows:
        characters = set(vocabulary.normalise(source))
        seen.update(characters)
        kept.update(characters.intersection(vocabulary.normalise(target)))
    rarer = (character for character, _ in seen.most_common()[_COMMON_CHARACTERS:] if character in vocabulary.ids)
    return "".join(sorted(character for character in rarer if kept[character] > _KEPT_SHARE * (seen[character] + 1)))
