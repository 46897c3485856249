"""Train the genre classifier from the corpus."""

from pathlib import Path

from accelerate.utils import set_seed

from ...core.hf.modeling_classifier import GujiClassifierModel
from ...core.hf.resources import PARSER_FOLDER
from ...core.stages.edges import load_parser
from ...core.storage import atomic_folder, check_replaceable, stored_kind
from ...core.text.vocabulary import Vocabulary
from ...corpus.prepare import corpus_fingerprint, load_corpus
from ...engines.classifier import LARGE, Encoder, load_classifier
from ...engines.folder import BUNDLED, ModelFolder
from ...engines.model import own_or_bundled
from ...engines.pytorch import write_model
from ..loop import start_accelerator
from ..recipe import ClassifierRecipe, Recipe
from .examples import by_genre, with_parses
from .fitting import fit_classifier
from .from_bert import new_classifier
from .linear_model import fit_genre_ngrams
from .untrained import classifier_on_encoder


def train_classifier(
    recipe: Recipe, corpus: Path, run: Path, named_parser: str | None = None, start: Path | None = None
) -> None:
    """`start` is a classifier to go on from or, if the recipe has a `rank`, a large translator to stand on."""
    settings, output = recipe.classifier, run / "classifier"
    check_replaceable(output, "classifier")
    splits, parser = load_corpus(corpus), named_parser or own_or_bundled(run, "parser")
    earlier = _starting_folder(settings, run, start)
    if earlier and earlier.manifest["format"] == "classifier" and not settings.rank:
        # The rates that suit narrow layers would wreck a whole encoder.
        settings = settings.model_copy(update={"rank": earlier.manifest.get("recipe", {}).get("rank", 0)})
    vocabulary = earlier.vocabulary if earlier else run_vocabulary(run)
    set_seed(recipe.seed)
    model, facts = _first_model(settings, earlier, vocabulary, Path(parser))
    model.use(vocabulary, Path(parser))
    accelerator = start_accelerator(recipe.precision, run)
    everything, held_out = (
        by_genre(splits[split], vocabulary, settings.longest_text, recipe.seed) for split in ("train", "validation")
    )
    if model.ngrams is not None:
        model.ngrams.copy_(fit_genre_ngrams(everything, {}, len(model.ngrams), recipe.router, recipe.seed))
    with accelerator.main_process_first():
        examples = with_parses(
            everything, settings.sentences_per_genre, parser, run / "parses", settings.longest_example
        )
        held_out = with_parses(held_out, settings.validation_per_genre, parser, run / "parses")
    identity = {
        "corpus": corpus_fingerprint(corpus),
        "start": earlier and earlier.fingerprint(),
        "seed": recipe.seed,
        **settings.model_dump(exclude={"schedule", "validation_per_genre"}),
    }
    scores = fit_classifier(
        model, examples, [one for own in held_out for one in own], settings, identity, accelerator, run
    )
    if accelerator.is_main_process:
        # The encoder is stored too, since a later release may bundle another.
        with atomic_folder(output, "classifier", validation=scores, recipe=settings.model_dump(), **facts) as draft:
            write_model(draft, model, model.config, vocabulary)
            if named_parser:
                load_parser(named_parser).to_disk(draft / PARSER_FOLDER)


def run_vocabulary(run: Path) -> Vocabulary:
    return Vocabulary.load(run / "embeddings" if (run / "embeddings").is_dir() else BUNDLED / "translator")


def _starting_folder(settings: ClassifierRecipe, run: Path, start: Path | None) -> ModelFolder | None:
    if start and not (settings.rank and stored_kind(start) == "translator"):
        return ModelFolder.open(start, "classifier")
    return ModelFolder.open(start or own_or_bundled(run, LARGE)) if settings.rank else None


def _first_model(
    settings: ClassifierRecipe, earlier: ModelFolder | None, vocabulary: Vocabulary, parser: Path
) -> tuple[GujiClassifierModel, dict[str, str]]:
    """Also return what its manifest is to say of the encoder that it stands on."""
    if earlier is None:
        return new_classifier(settings, vocabulary), {}
    if earlier.manifest["format"] == "classifier":
        return load_classifier(earlier, parser), {}
    encoder = Encoder(earlier)
    return classifier_on_encoder(settings, encoder), {"encoder": encoder.digest()}
