"""Tables 1, 2 and 7 to 14, Figures 5 and 6, and the spread between seeds."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from ..core.pipeline.components import SHARED
from ..core.stages.routing import GENRES
from ..syntax.relations import PUBLISHED_WEIGHTS, RELATIONS
from ..translator import Translator
from . import published
from .bootstrap import bleu
from .experiment import Experiment
from .model_variants import EMBEDDINGS, SEEDS, WHOLE_CLASSIFIER, ClassifierVariant, TranslatorVariant
from .rows import Result, Tables

_WIDEST_BEAM = max(published.BEAMS)


def translation_tables(experiment: Experiment) -> Tables:
    tables = {"12": _ablations(experiment)}
    for side, genre in enumerate(GENRES):
        variant = TranslatorVariant(genre)
        tables[str(1 + side)] = _relation_weights(experiment, genre)
        tables[str(7 + side)] = [
            _alone(experiment, fusion, paper[side], replace(variant, fusion=fusion), _WIDEST_BEAM)
            for fusion, paper in published.FUSIONS.items()
        ]
        tables[str(9 + side)] = [
            _alone(experiment, f"beam {beam}", paper[side], variant, beam) for beam, paper in published.BEAMS.items()
        ]
        tables[str(13 + side)] = _examples(experiment, genre, published.EXAMPLES[side])
        tables[f"figure {5 + side}"] = [_with_curve(experiment, TranslatorVariant(genre, name)) for name in EMBEDDINGS]
    tables["seeds"] = [
        _alone(
            experiment, f"seed {experiment.recipe.seed + repeat}", None, TranslatorVariant("historical", repeat=repeat)
        )
        for repeat in range(SEEDS)
    ]
    return tables


def _relation_weights(experiment: Experiment, genre: str) -> list[Result]:
    ours = experiment.relation_weights().get(genre, {})
    settings = {"genre": genre, "parser": "bundled", "relation_weights": experiment.recipe.embeddings.relation_weights}
    return [
        Result(relation, paper, settings, round(ours.get(relation, 0), 4))
        for relation, paper in zip(RELATIONS, PUBLISHED_WEIGHTS[genre], strict=True)
    ]


def _ablations(experiment: Experiment) -> list[Result]:
    paper = published.ABLATIONS
    mixed = [_alone(experiment, "T-mix", paper["T-mix"], TranslatorVariant(SHARED, "random"))]
    apart = []
    for letters, embedding in (("T", "random"), ("T+E", "Entropy-SkipBERT")):
        variants = [TranslatorVariant(genre, embedding) for genre in GENRES]
        mixed.append(_routed(experiment, f"{letters}+G-mix", variants))
        apart += [
            _alone(experiment, name := f"{letters}-{variant.genre}", paper[name], variant) for variant in variants
        ]
    return mixed + apart


def _routed(experiment: Experiment, name: str, variants: Sequence[TranslatorVariant]) -> Result:
    """Each test sentence goes to the translator that the classifier picks for it."""
    classifier, outputs = ClassifierVariant(WHOLE_CLASSIFIER), None
    if experiment.has(classifier) and all(map(experiment.has, variants)):
        sources = experiment.sources(SHARED)
        routes = experiment.classify(classifier, sources)
        found = [
            iter(
                experiment.translate(
                    variant, _beam(variant), [text for text, to in zip(sources, routes, strict=True) if to == route]
                )
            )
            for route, variant in enumerate(variants)
        ]
        outputs = [next(found[route]) for route in routes]
    settings = {
        "classifier": classifier.name,
        "translators": [_settings(experiment, variant, _beam(variant)) for variant in variants],
    }
    return _scored(experiment, Result(name, published.ABLATIONS[name], settings), SHARED, outputs)


def _alone(
    experiment: Experiment, name: str, paper: float | None, variant: TranslatorVariant, beam: int | None = None
) -> Result:
    beam = beam or _beam(variant)
    outputs = (
        experiment.translate(variant, beam, experiment.sources(variant.genre)) if experiment.has(variant) else None
    )
    return _scored(experiment, Result(name, paper, _settings(experiment, variant, beam)), variant.genre, outputs)


def _with_curve(experiment: Experiment, variant: TranslatorVariant) -> Result:
    """The paper draws these curves and gives no figures for them."""
    row = _alone(experiment, variant.embedding, None, variant)
    return replace(row, details=row.details | {"curve": experiment.curve(variant)}) if experiment.has(variant) else row


def _scored(experiment: Experiment, row: Result, genre: str, outputs: Sequence[str] | None) -> Result:
    if outputs is None:
        return row
    sources, references = experiment.sources(genre), tuple(row.target for row in experiment.tests[genre])
    ours, copy = (bleu(tuple(texts), references, experiment.recipe.reproduce.resamples) for texts in (outputs, sources))
    return replace(row, ours=ours, details={"copy": round(copy.value, 2)})


def _examples(experiment: Experiment, genre: str, example: published.Example) -> list[Result]:
    texts = {"source": example.source, "reference": example.reference}
    rows = []
    for embedding, paper in example.outputs.items():
        variant = TranslatorVariant(genre, embedding)
        ours = experiment.translate(variant, _beam(variant), [example.source])[0] if experiment.has(variant) else None
        rows.append(Result(embedding, paper, _settings(experiment, variant, _beam(variant)), ours, texts))
    return [*rows, Result("bundled", None, {"model": "bundled"}, _bundled(example.source), texts)]


@cache
def _bundled(text: str) -> str:
    return Translator(memory=False).translate(text).text


def _beam(variant: TranslatorVariant) -> int:
    return published.CHOSEN_BEAMS.get(variant.genre, _WIDEST_BEAM)


def _settings(experiment: Experiment, variant: TranslatorVariant, beam: int) -> dict[str, Any]:
    """What sets the variant apart. The rest is in the recipe, which the results hold once."""
    recipe = variant.recipe(experiment.recipe)
    steps = recipe.translator.schedule.steps
    return {
        "genre": variant.genre,
        "embedding": variant.embedding,
        "fusion": variant.fusion,
        "seed": recipe.seed,
        "steps": steps,
        "beam": beam,
    }
