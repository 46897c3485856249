"""A run folder: it trains the variants, and keeps what each one says about the test set."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from ..core.pipeline.components import SHARED
from ..core.stages.routing import GENRES, GenreModel, Router, evidence
from ..core.storage import atomic_file, read_manifest, write_json
from ..core.text.segments import sentences
from ..core.text.vocabulary import Vocabulary
from ..corpus.prepare import load_corpus
from ..corpus.quotes import restore_quotes
from ..engines.classifier import load_classifier
from ..engines.ct2 import Ct2Engine
from ..engines.folder import BUNDLED, CURE, ModelFolder
from ..engines.model import parser_of
from ..engines.pytorch import torch_device
from ..training.embeddings.train import train_embeddings
from ..training.genre.classifier import train_classifier
from ..training.genre.examples import by_genre
from ..training.genre.linear_model import fit_genre_ngrams
from ..training.recipe import Recipe, changed
from ..training.translator.rows import rows_of
from ..training.translator.train import train_translator
from .model_variants import ClassifierVariant, TranslatorVariant, Variant
from .sample import draw_sample


class Experiment:
    def __init__(self, recipe: Recipe, corpus: Path, run: Path) -> None:
        self.recipe, self._run, self._sample = recipe, run, run / "sample"
        draw_sample(recipe, corpus, self._sample)
        self.splits = load_corpus(self._sample)
        self.tests = {key: rows_of(self.splits["test"], key) for key in (*GENRES, SHARED)}

    def sources(self, genre: str) -> list[str]:
        """Of the test pairs of one genre, or of all for SHARED."""
        return [row.source for row in self.tests[genre]]

    def has(self, variant: Variant) -> bool:
        return self._model(variant).is_dir()

    def train(self, variant: Variant) -> None:
        recipe, run = variant.recipe(self.recipe), self._model(variant).parent
        if isinstance(variant, ClassifierVariant):
            train_classifier(recipe, self._sample, run)
        else:
            train_translator(recipe, self._sample, run, embeddings=self._embeddings(variant), only=variant.genre)

    def relation_weights(self) -> dict[str, dict[str, float]]:
        return dict(read_manifest(self._embeddings(TranslatorVariant(SHARED)), "embeddings", CURE)["relation_weights"])

    def translate(self, variant: TranslatorVariant, beam: int, texts: Sequence[str]) -> list[str]:
        """By the bare model. The product's checks and retries would blur the differences between variants."""

        def work(missing: list[str]) -> list[str]:
            folder = ModelFolder.open(self._model(variant))
            vocabulary, tags = (
                folder.vocabulary,
                ("auto" if variant.genre == SHARED else variant.genre, folder.manifest["fullness"]),
            )
            # A source longer than any in training is cut at its stops and clauses.
            longest = folder.manifest["longest_source"]
            reads = [vocabulary.normalise(restore_quotes(text, text)[0]) for text in missing]
            parts = [list(sentences(read, longest)) if len(read) > longest else [read] for read in reads]
            sources = [vocabulary.encode_source(part, *tags) for own in parts for part in own]
            outputs = (vocabulary.decode(found[0].ids) for found in Ct2Engine(folder).decode(sources, beam))
            return ["".join(islice(outputs, len(own))) for own in parts]

        return self._kept(self._model(variant).with_name(f"beam-{beam}.json"), texts, work)

    def classify(self, variant: ClassifierVariant, texts: Sequence[str]) -> list[int]:
        """Indices into GENRES."""

        def work(missing: list[str]) -> list[int]:
            folder = ModelFolder.open(self._model(variant), "classifier")
            model = load_classifier(folder, parser_of(folder.path)).to(torch_device("auto"))
            return _genres(model.log_odds, folder.vocabulary, missing)

        return self._kept(self._model(variant).with_name("genres.json"), texts, work)

    def classify_by_ngrams(self, texts: Sequence[str]) -> list[int]:
        return _genres(*self._linear_model, texts)

    def curve(self, variant: TranslatorVariant) -> list[tuple[int, float]]:
        """Validation BLEU against steps. Where a resumed run repeated a step, the later figure stands."""
        (logs,) = self._model(variant).with_name("logs").iterdir()
        events = EventAccumulator(str(logs)).Reload().Scalars("validation/bleu")
        return sorted({event.step: round(event.value, 2) for event in events}.items())

    @cached_property
    def _linear_model(self) -> tuple[GenreModel, Vocabulary]:
        """It learns from the sentences that the classifiers learn from."""
        vocabulary, settings, seed = Vocabulary.load(BUNDLED / "translator"), self.recipe.classifier, self.recipe.seed
        genres = by_genre(self.splits["train"], vocabulary, None, seed)
        chosen = [own[: settings.sentences_per_genre] for own in genres]
        weights = fit_genre_ngrams(chosen, {}, self.recipe.router.ngram_rows, self.recipe.router, seed)
        return Router(weights.numpy().ravel()), vocabulary

    def _model(self, variant: Variant) -> Path:
        return self._run / variant.name / ("classifier" if isinstance(variant, ClassifierVariant) else "translator")

    def _embeddings(self, variant: TranslatorVariant) -> Path:
        folder = self._run / f"vectors_{variant.vectors}" / "embeddings"
        if not folder.is_dir():
            recipe = changed(variant.recipe(self.recipe), {"seed": self.recipe.seed})
            train_embeddings(recipe, self._sample, str(BUNDLED / "parser"), folder.parent)
        return folder

    @staticmethod
    def _kept(file: Path, texts: Sequence[str], work: Callable[[list[str]], Sequence[Any]]) -> list[Any]:
        known = json.loads(file.read_bytes()) if file.exists() else {}
        if missing := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(missing, work(missing), strict=True))
            with atomic_file(file) as draft:
                write_json(draft, known)
        return [known[text] for text in texts]


def _genres(model: GenreModel, vocabulary: Vocabulary, texts: Sequence[str]) -> list[int]:
    return [int(odds < 0) for odds in evidence(model, list(map(vocabulary.normalise, texts)))]
