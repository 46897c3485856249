"""Table 5: the classifiers."""

from ..core.routing import GENRES
from ..evaluation.genres import genre_scores
from . import published
from .arms import ClassifierArm
from .bootstrap import accuracy
from .lab import Lab
from .rows import Result


def classifier_table(lab: Lab) -> list[Result]:
    """The figure is accuracy. Recall and F1 are those of the historical class."""
    size = lab.recipe.reproduce.test_sentences_per_genre
    tests = [lab.sources(genre)[:size] for genre in GENRES]
    texts, true = [text for own in tests for text in own], [genre for genre, own in enumerate(tests) for _ in own]

    def row(name: str, settings: dict[str, object], found: list[int] | None) -> Result:
        theirs = dict(published.CLASSIFIERS.get(name, {}))
        paper, details = theirs.pop("accuracy", None), {f"paper_{key}": value for key, value in theirs.items()}
        if found is None:
            return Result(name, paper, settings, None, details)
        scores = genre_scores(found, true)
        details |= {key: round(scores[key]["historical"], 2) for key in ("recall", "f1")}
        ours = accuracy(found, true, lab.recipe.reproduce.resamples)
        return Result(name, paper, settings, ours, details | {"confusion": scores["confusion"]})

    networks = [
        row(
            arm.name,
            arm.recipe(lab.recipe).classifier.model_dump(include={"bert", "layers", "gcn", "lstm"}),
            lab.classify(arm, texts) if lab.has(arm) else None,
        )
        for arm in map(ClassifierArm, published.CLASSIFIERS)
    ]
    linear = lab.recipe.router.model_dump(exclude={"taught_per_genre"})
    return [*networks, row("Linear n-grams", linear, lab.classify_by_ngrams(texts))]
