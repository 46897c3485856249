"""The whole system as one model: a genre for each sentence, then that genre's translator."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch import nn
from transformers import PreTrainedModel

from ..errors import GujiError
from ..options import Options
from ..pipeline.components import SHARED, Components, DecodingSettings
from ..pipeline.text_pipeline import TextPipeline
from ..results import Classification, Translation
from ..stages.name_memory import NameWeights
from ..stages.punctuation import PauseModel
from ..stages.routing import GENRES, Router
from ..storage import check_version
from .configuration_guji import GujiConfig
from .configuration_translator import GujiTranslatorConfig
from .modeling_classifier import GujiClassifierModel
from .modeling_punctuator import Punctuator, head_chances
from .modeling_translator import GujiTranslatorModel
from .resources import ModelWithResources
from .torch_engine import TorchEngine

if TYPE_CHECKING:  # `save_pretrained` copies the modules that this one names
    from .pipeline_guji import GujiTranslationPipeline  # noqa: F401
    from .tokenization_guji import GujiTokenizer  # noqa: F401


class Tables(nn.Module):
    """The weights of a linear model."""

    def __init__(self, shapes: Mapping[str, Sequence[int]]) -> None:
        super().__init__()
        for name, shape in shapes.items():
            self.register_buffer(name, torch.zeros(*shape))

    def flat(self) -> dict[str, Any]:
        return {name: table.float().cpu().numpy().ravel() for name, table in self.named_buffers()}


class GujiModel(ModelWithResources):
    """Each method takes unrelated texts of any length, and handles each as the `guji` command does."""

    config: Any
    config_class = GujiConfig

    def __init__(self, config: Any) -> None:
        super().__init__(config)
        check_version(config.format_version, "repository", "The model")
        shapes = config.table_shapes
        self.classifier = GujiClassifierModel(config.classifier)
        self.translators: Any = nn.ModuleDict(
            {key: GujiTranslatorModel(GujiTranslatorConfig(**own)) for key, own in config.translators.items()}
        )
        self.punctuator: Punctuator | None = None
        if config.punctuator:
            self.punctuator = Punctuator(GujiTranslatorConfig(**config.punctuator), shapes["punctuator"]["ngrams"])
        self.router, self.names = Tables(shapes["router"]), Tables(shapes["names"])
        self.language = Tables(shapes.get("language", {}))  # an earlier export has none
        self.post_init()

    def translate(self, texts: str | Iterable[str], **options: Any) -> list[str]:
        """Return a translation of each text. The options are those of `translate_in_detail`."""
        return [result.text for result in self.translate_in_detail(texts, **options)]

    def translate_in_detail(
        self, texts: str | Iterable[str], *, context: bool = True, full_classifier: bool = False, **options: Any
    ) -> list[Translation]:
        """With each sentence's offsets, confidence, flags, genre, origin and work.

        `options` are the fields of `Options`, but `notes` and `pinyin` need the package.
        The light router chooses the genre unless `full_classifier`, which needs spaCy and torch-geometric.
        """
        pipeline = self._pipeline(Options(**options), full_classifier)
        return list(pipeline.translate(_listed(texts), "text" if context else "sentence"))

    def classify(self, texts: str | Iterable[str], *, full_classifier: bool = True) -> list[Classification | None]:
        """Return the genre of each text, or None for one with no Chinese."""
        return list(self._pipeline(Options(memory=False), full_classifier).genres.classify(_listed(texts), "text"))

    def punctuate(self, texts: str | Iterable[str]) -> list[str]:
        splitter = self._pipeline(Options(memory=False), full_classifier=False).splitter
        return list(map(splitter.punctuate, _listed(texts)))

    def _pipeline(self, options: Options, full_classifier: bool) -> TextPipeline:
        components = Components(
            self.vocabulary,
            {
                key: (TorchEngine(own), DecodingSettings.from_manifest(self.config.habits[key]))
                for key, own in self.translators.items()
            },
            self._pause_model(),
            NameWeights(**{name: table.data for name, table in self.names.flat().items()}),
            self.classifier.log_odds if full_classifier else Router(**self.router.flat()),
            Router(self.language.flat().get("weights", np.zeros(1, np.float32))),
            self.anthology,
        )
        return components.pipeline(options)

    def _pause_model(self) -> PauseModel:
        if self.punctuator is None:
            return partial(head_chances, next(iter(self.translators.values())), self.vocabulary)
        return partial(self.punctuator.chances, self.vocabulary)


def _listed(texts: str | Iterable[str]) -> list[str]:
    listed = [texts] if isinstance(texts, str) else list(texts)
    if strays := [text for text in listed if not isinstance(text, str)]:
        raise GujiError(f"{strays[0]!r:.40} is not a string. Give a list of texts.")
    return listed


def _alone(loaded: Any, choose: Any, auto_class: str) -> Any:
    """One stage of a loaded `GujiModel`, which `save_pretrained` then writes with its own code."""
    whole, *report = loaded if isinstance(loaded, tuple) else [loaded]
    stage = choose(whole)
    stage.name_or_path = whole.name_or_path
    type(stage).register_for_auto_class(auto_class)
    type(stage.config).register_for_auto_class()
    return (stage, *report) if report else stage


class GujiForSeq2SeqLM(PreTrainedModel):
    """Loads as the translator alone. Where each genre has its own, `genre` says which."""

    config_class = GujiConfig

    @classmethod
    def from_pretrained(cls, *arguments: Any, genre: str | None = None, **options: Any) -> Any:
        def choose(whole: GujiModel) -> Any:
            key = SHARED if SHARED in whole.translators else genre
            if key not in whole.translators:
                raise GujiError(f"This model has a translator for each genre. Give genre= one of {GENRES}.")
            return whole.translators[key]

        return _alone(GujiModel.from_pretrained(*arguments, **options), choose, "AutoModelForSeq2SeqLM")


class GujiForSequenceClassification(PreTrainedModel):
    """Loads as the classifier alone."""

    config_class = GujiConfig

    @classmethod
    def from_pretrained(cls, *arguments: Any, **options: Any) -> Any:
        loaded = GujiModel.from_pretrained(*arguments, **options)
        return _alone(loaded, lambda whole: whole.classifier, "AutoModelForSequenceClassification")
