"""Tables 1, 2 and 7 to 14, Figures 5 and 6, and the spread between seeds."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from ..core.assembly import SHARED
from ..core.routing import GENRES
from ..syntax.relations import PUBLISHED_WEIGHTS, RELATIONS
from ..translator import Translator
from . import published
from .arms import EMBEDDINGS, SEEDS, WHOLE_CLASSIFIER, ClassifierArm, TranslatorArm
from .bootstrap import bleu
from .lab import Lab
from .rows import Result, Tables

_WIDEST_BEAM = max(published.BEAMS)


def translation_tables(lab: Lab) -> Tables:
    tables = {"12": _ablations(lab)}
    for side, genre in enumerate(GENRES):
        arm = TranslatorArm(genre)
        tables[str(1 + side)] = _relation_weights(lab, genre)
        tables[str(7 + side)] = [
            _alone(lab, fusion, paper[side], replace(arm, fusion=fusion), _WIDEST_BEAM)
            for fusion, paper in published.FUSIONS.items()
        ]
        tables[str(9 + side)] = [
            _alone(lab, f"beam {beam}", paper[side], arm, beam) for beam, paper in published.BEAMS.items()
        ]
        tables[str(13 + side)] = _examples(lab, genre, published.EXAMPLES[side])
        tables[f"figure {5 + side}"] = [_with_curve(lab, TranslatorArm(genre, name)) for name in EMBEDDINGS]
    tables["seeds"] = [
        _alone(lab, f"seed {lab.recipe.seed + repeat}", None, TranslatorArm("historical", repeat=repeat))
        for repeat in range(SEEDS)
    ]
    return tables


def _relation_weights(lab: Lab, genre: str) -> list[Result]:
    ours = lab.relation_weights().get(genre, {})
    settings = {"genre": genre, "parser": "bundled", "relation_weights": lab.recipe.embeddings.relation_weights}
    return [
        Result(relation, paper, settings, round(ours.get(relation, 0), 4))
        for relation, paper in zip(RELATIONS, PUBLISHED_WEIGHTS[genre], strict=True)
    ]


def _ablations(lab: Lab) -> list[Result]:
    paper = published.ABLATIONS
    mixed = [_alone(lab, "T-mix", paper["T-mix"], TranslatorArm(SHARED, "random"))]
    apart = []
    for letters, embedding in (("T", "random"), ("T+E", "Entropy-SkipBERT")):
        arms = [TranslatorArm(genre, embedding) for genre in GENRES]
        mixed.append(_routed(lab, f"{letters}+G-mix", arms))
        apart += [_alone(lab, name := f"{letters}-{arm.genre}", paper[name], arm) for arm in arms]
    return mixed + apart


def _routed(lab: Lab, name: str, arms: Sequence[TranslatorArm]) -> Result:
    """Each test sentence goes to the translator that the classifier picks for it."""
    classifier, outputs = ClassifierArm(WHOLE_CLASSIFIER), None
    if lab.has(classifier) and all(map(lab.has, arms)):
        sources = lab.sources(SHARED)
        routes = lab.classify(classifier, sources)
        found = [
            iter(
                lab.translate(arm, _beam(arm), [text for text, to in zip(sources, routes, strict=True) if to == route])
            )
            for route, arm in enumerate(arms)
        ]
        outputs = [next(found[route]) for route in routes]
    settings = {"classifier": classifier.name, "translators": [_settings(lab, arm, _beam(arm)) for arm in arms]}
    return _scored(lab, Result(name, published.ABLATIONS[name], settings), SHARED, outputs)


def _alone(lab: Lab, name: str, paper: float | None, arm: TranslatorArm, beam: int | None = None) -> Result:
    beam = beam or _beam(arm)
    outputs = lab.translate(arm, beam, lab.sources(arm.genre)) if lab.has(arm) else None
    return _scored(lab, Result(name, paper, _settings(lab, arm, beam)), arm.genre, outputs)


def _with_curve(lab: Lab, arm: TranslatorArm) -> Result:
    """The paper draws these curves and gives no figures for them."""
    row = _alone(lab, arm.embedding, None, arm)
    return replace(row, details=row.details | {"curve": lab.curve(arm)}) if lab.has(arm) else row


def _scored(lab: Lab, row: Result, genre: str, outputs: Sequence[str] | None) -> Result:
    if outputs is None:
        return row
    sources, references = lab.sources(genre), tuple(row.target for row in lab.tests[genre])
    ours, copy = (bleu(tuple(texts), references, lab.recipe.reproduce.resamples) for texts in (outputs, sources))
    return replace(row, ours=ours, details={"copy": round(copy.value, 2)})


def _examples(lab: Lab, genre: str, example: published.Example) -> list[Result]:
    texts = {"source": example.source, "reference": example.reference}
    rows = []
    for embedding, paper in example.outputs.items():
        arm = TranslatorArm(genre, embedding)
        ours = lab.translate(arm, _beam(arm), [example.source])[0] if lab.has(arm) else None
        rows.append(Result(embedding, paper, _settings(lab, arm, _beam(arm)), ours, texts))
    return [*rows, Result("bundled", None, {"model": "bundled"}, _bundled(example.source), texts)]


@cache
def _bundled(text: str) -> str:
    return Translator().translate(text).text


def _beam(arm: TranslatorArm) -> int:
    return published.CHOSEN_BEAMS.get(arm.genre, _WIDEST_BEAM)


def _settings(lab: Lab, arm: TranslatorArm, beam: int) -> dict[str, Any]:
    """What sets the arm apart. The rest is in the recipe, which the results hold once."""
    recipe = arm.recipe(lab.recipe)
    steps = recipe.translator.schedule.steps
    return {
        "genre": arm.genre,
        "embedding": arm.embedding,
        "fusion": arm.fusion,
        "seed": recipe.seed,
        "steps": steps,
        "beam": beam,
    }
