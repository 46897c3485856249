"""Table 5: the classifiers."""

from ..core.stages.routing import GENRES
from ..evaluation.genres import genre_scores
from . import published
from .bootstrap import accuracy
from .experiment import Experiment
from .model_variants import ClassifierVariant
from .rows import Result


def classifier_table(experiment: Experiment) -> list[Result]:
    """The figure is accuracy. Recall and F1 are those of the historical class."""
    size = experiment.recipe.reproduce.test_sentences_per_genre
    tests = [experiment.sources(genre)[:size] for genre in GENRES]
    texts, true = [text for own in tests for text in own], [genre for genre, own in enumerate(tests) for _ in own]

    def row(name: str, settings: dict[str, object], found: list[int] | None) -> Result:
        theirs = dict(published.CLASSIFIERS.get(name, {}))
        paper, details = theirs.pop("accuracy", None), {f"paper_{key}": value for key, value in theirs.items()}
        if found is None:
            return Result(name, paper, settings, None, details)
        scores = genre_scores(found, true)
        details |= {key: round(scores[key]["historical"], 2) for key in ("recall", "f1")}
        ours = accuracy(found, true, experiment.recipe.reproduce.resamples)
        return Result(name, paper, settings, ours, details | {"confusion": scores["confusion"]})

    networks = [
        row(
            variant.name,
            variant.recipe(experiment.recipe).classifier.model_dump(include={"bert", "layers", "gcn", "lstm"}),
            experiment.classify(variant, texts) if experiment.has(variant) else None,
        )
        for variant in map(ClassifierVariant, published.CLASSIFIERS)
    ]
    linear = experiment.recipe.router.model_dump(exclude={"taught_per_genre"})
    return [*networks, row("Linear n-grams", linear, experiment.classify_by_ngrams(texts))]
