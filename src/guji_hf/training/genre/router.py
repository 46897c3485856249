"""Train the router: character n-grams that learn from the corpus's labels and from the classifier's verdicts."""

from pathlib import Path

from ...core.stages.routing import Router
from ...core.storage import atomic_folder, check_replaceable
from ...corpus.prepare import load_corpus
from ...engines.folder import ModelFolder
from ...engines.model import own_or_bundled, parser_of
from ...engines.pytorch import load_classifier
from ...engines.weights import save_weights
from ...evaluation.genres import genre_scores
from ..recipe import Recipe
from .classifier import historical_chances
from .examples import by_genre, with_parses
from .linear_model import fit_genre_ngrams


def train_router(recipe: Recipe, corpus: Path, run: Path) -> None:
    settings, output = recipe.router, run / "router"
    check_replaceable(output, "router")
    splits, folder = load_corpus(corpus), ModelFolder.open(own_or_bundled(run, "classifier"), "classifier")
    teacher = load_classifier(folder, parser_of(folder.path))
    genres = by_genre(splits["train"], folder.vocabulary, teacher.config.longest_text, recipe.seed)
    # The last sentences of each genre: the classifier has seen the fewest of those.
    taught = with_parses([own[::-1] for own in genres], settings.taught_per_genre, teacher.parser, run / "parses")
    verdicts = {
        one.text: chance
        for own in taught
        for one, chance in zip(own, historical_chances(teacher, folder.vocabulary, own).tolist(), strict=True)
    }
    weights = fit_genre_ngrams(genres, verdicts, settings.ngram_rows, settings, recipe.seed).numpy()

    held_out = [one for own in by_genre(splits["validation"], folder.vocabulary, None, 0) for one in own]
    found = [odds < 0 for odds in Router(weights.ravel())([one.text for one in held_out])]
    scores = {"balanced_accuracy": round(genre_scores(found, [one.genre for one in held_out])["balanced_accuracy"], 2)}
    with atomic_folder(output, "router", validation=scores, recipe=settings.model_dump()) as draft:
        save_weights({"weights": weights}, draft)
