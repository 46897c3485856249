"""The two-stage model's configuration."""

from typing import Any

from transformers import PreTrainedConfig

from ..storage import FORMAT_VERSIONS
from .configuration_classifier import GujiClassifierConfig


class GujiConfig(PreTrainedConfig):
    model_type = "guji"
    sub_configs = {"classifier": GujiClassifierConfig}  # noqa: RUF012

    format_version: int = FORMAT_VERSIONS["repository"]
    classifier: dict | PreTrainedConfig | None = None
    translators: dict | None = None  # the configuration of each, by genre or as "shared"
    habits: dict | None = None  # the `DecodingSettings` of each translator
    punctuator: dict | None = None  # None if the first translator punctuates, with its pause head
    table_shapes: dict | None = None  # of the hashed weights of the punctuator and the linear models

    def __post_init__(self, **settings: Any) -> None:
        if not isinstance(self.classifier, PreTrainedConfig):
            self.classifier = GujiClassifierConfig(**self.classifier or {})
        super().__post_init__(**settings)
