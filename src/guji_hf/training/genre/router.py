"""Train the router: character n-grams that learn from the corpus's labels and from the classifier's verdicts."""

from pathlib import Path

from ...core.stages.routing import Router
from ...core.storage import atomic_folder, check_replaceable
from ...corpus.prepare import load_corpus
from ...engines.classifier import load_classifier
from ...engines.folder import ModelFolder
from ...engines.model import own_or_bundled, parser_of
from ...engines.pytorch import torch_device
from ...engines.weights import save_weights
from ...evaluation.genres import genre_scores
from ..recipe import Recipe
from .batches import Labelled
from .examples import by_genre, with_parses
from .fitting import historical_chances
from .linear_model import fit_genre_ngrams


def train_router(recipe: Recipe, corpus: Path, run: Path, verdicts: dict[str, float] | None = None) -> None:
    """`verdicts`, each sentence's chance of being historical, spare the classifier its work if it has given them."""
    settings, output = recipe.router, run / "router"
    check_replaceable(output, "router")
    splits, folder = load_corpus(corpus), ModelFolder.open(own_or_bundled(run, "classifier"), "classifier")
    genres = by_genre(splits["train"], folder.vocabulary, folder.config["longest_text"], recipe.seed)
    if verdicts is None:
        verdicts = _verdicts(folder, genres, settings.taught_per_genre, run)
    weights = fit_genre_ngrams(genres, verdicts, settings.ngram_rows, settings, recipe.seed).numpy()

    held_out = [one for own in by_genre(splits["validation"], folder.vocabulary, None, 0) for one in own]
    found = [odds < 0 for odds in Router(weights.ravel())([one.text for one in held_out])]
    scores = {"balanced_accuracy": round(genre_scores(found, [one.genre for one in held_out])["balanced_accuracy"], 2)}
    with atomic_folder(output, "router", validation=scores, recipe=settings.model_dump()) as draft:
        save_weights({"weights": weights}, draft)


def _verdicts(folder: ModelFolder, genres: list[list[Labelled]], most: int, run: Path) -> dict[str, float]:
    """On the last sentences of each genre: the classifier has seen the fewest of those."""
    teacher = load_classifier(folder, parser_of(folder.path)).to(torch_device("auto"))
    parsed = with_parses([own[::-1] for own in genres], most, teacher.parser, run / "parses")
    taught = [one for own in parsed for one in own]
    return dict(zip((one.text for one in taught), historical_chances(teacher, taught).tolist(), strict=True))
