"""Score stage one: how often the genre is right, and what routing does for BLEU."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from datasets import Dataset

from ..core.errors import GujiError
from ..core.pipeline.components import SHARED
from ..core.pipeline.genres import GenreDetector
from ..core.stages.routing import GENRES
from ..translator import Translator, scope_of
from .bleu import character_bleu
from .genres import genre_scores


def classification(translator: Translator, test: Dataset) -> dict[str, Any]:
    """Running text is the whole set in its order, with nothing to mark where a book ends."""
    sources, true = test["source"][:], [GENRES.index(genre) for genre in _genres(test)]
    light = translator.pipeline.genres
    full = replace(light, model=translator.full_classifier)

    def scores(genres: GenreDetector, context: bool) -> dict[str, Any]:
        found = genres.classify(sources, scope_of(context))
        return genre_scores([GENRES.index(one.genre) if one else 0 for one in found], true)

    return {
        "classifier, lone sentences": scores(full, context=False),
        "router, lone sentences": scores(light, context=False),
        "router, running text": scores(light, context=True),
    }


def routing_bleu(translator: Translator, test: Dataset, predicted: Sequence[str], context: bool) -> dict[str, float]:
    """BLEU with no routing, with the router's choice (`predicted` has those translations) and with the true genre."""
    sources, references = test["source"][:], test["target"][:]

    def told(genre: str) -> list[str]:
        return [one.text for one in translator.with_options(genre=genre).translate_each(sources, context=context)]

    by_genre: dict[str, list[str]] = {genre: told(genre) for genre in GENRES}
    outputs = {"none": told("none")} if SHARED in translator.components.translators else {}
    outputs |= {"predicted": list(predicted), "true": [by_genre[own][n] for n, own in enumerate(_genres(test))]}
    return {name: character_bleu(found, references) for name, found in outputs.items()}


def _genres(test: Dataset) -> list[str]:
    if strays := set(test["genre"][:]) - set(GENRES):
        raise GujiError(f"A pair has the genre {min(strays)!r}. --routing needs {' or '.join(GENRES)} for each.")
    return list(test["genre"][:])
