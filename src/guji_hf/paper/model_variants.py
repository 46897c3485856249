"""The models that the tables compare, each as a change to the recipe. Tables that need the same model share it."""

from dataclasses import dataclass
from typing import Any

from ..core.pipeline.components import SHARED
from ..core.stages.routing import GENRES
from ..training.recipe import Recipe, changed
from .published import FUSIONS

EMBEDDINGS: dict[str, tuple[str, dict[str, Any]]] = {  # the translator's tables, and how the word vectors are learned
    "random": ("random", {}),
    "CBOW": ("skipgram", {"method": "cbow"}),
    "SkipGram": ("skipgram", {"method": "skipgram"}),
    "Entropy-SkipGram": ("skipgram", {}),
    "Entropy-SkipGram-x10": ("skipgram", {"relation_gain": 10}),
    "BERT": ("bert", {}),
    "Entropy-SkipBERT": ("both", {}),
}
SEEDS = 3
WHOLE_CLASSIFIER = "BERT-GCN-LSTM"


@dataclass(frozen=True)
class TranslatorVariant:
    genre: str  # or SHARED
    embedding: str = "Entropy-SkipBERT"
    fusion: str = "concatenation"
    repeat: int = 0  # added to the seed

    @property
    def name(self) -> str:
        return f"{self.genre}_{self.embedding}_{self.fusion}_{self.repeat}"

    @property
    def vectors(self) -> str:
        """The same for all variants that can share their word vectors."""
        return self.embedding if EMBEDDINGS[self.embedding][1] else "Entropy-SkipGram"

    def recipe(self, base: Recipe) -> Recipe:
        tables, vectors = EMBEDDINGS[self.embedding]
        # The sample is already drawn and augmented.
        mix = {"pairs_per_genre": 0, "synonym_tries": 0, "genre_tag_share": float(self.genre != SHARED)}
        # A translator of both genres gets the steps of the two that it is compared with.
        schedule = {"steps": base.translator.schedule.steps * (len(GENRES) if self.genre == SHARED else 1)}
        model = {"fusion": self.fusion}
        translator = {"separate": True, "tables": tables, "model": model, "mix": mix, "schedule": schedule}
        return changed(base, {"seed": base.seed + self.repeat, "embeddings": vectors, "translator": translator})


@dataclass(frozen=True)
class ClassifierVariant:
    name: str

    def recipe(self, base: Recipe) -> Recipe:
        return changed(base, {"classifier": {"gcn": "GCN" in self.name, "lstm": "LSTM" in self.name}})


Variant = TranslatorVariant | ClassifierVariant


def planned(recipe: Recipe) -> list[Variant]:
    """The recipe's variants. Those that settle the most claims come first."""
    variants: list[Variant] = [
        *(TranslatorVariant(genre, embedding) for embedding in ("Entropy-SkipBERT", "random") for genre in GENRES),
        ClassifierVariant(WHOLE_CLASSIFIER),
        TranslatorVariant(SHARED, "random"),
        ClassifierVariant("BERT"),
        ClassifierVariant("BERT-GCN"),
        *(TranslatorVariant("historical", embedding) for embedding in ("SkipGram", "BERT")),
    ]
    if recipe.reproduce.arms == "all":
        variants += [TranslatorVariant(genre, embedding) for genre in GENRES for embedding in EMBEDDINGS]
        variants += [TranslatorVariant(genre, fusion=fusion) for genre in GENRES for fusion in FUSIONS]
        variants += [TranslatorVariant("historical", repeat=repeat) for repeat in range(SEEDS)]
    return list(dict.fromkeys(variants))
