"""`pipeline("translation")`, which transformers no longer has itself."""

from typing import Any

from transformers import Pipeline


class GujiTranslationPipeline(Pipeline):
    """It takes the options of `GujiModel.translate`."""

    _load_tokenizer = _load_processor = _load_image_processor = _load_feature_extractor = False

    def __call__(self, texts: Any, **options: Any) -> Any:
        # All the texts go in as one input: the model batches them by length itself.
        return super().__call__({"texts": texts}, **options)

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], ...]:
        return {}, options, {}

    def preprocess(self, inputs: dict[str, Any]) -> dict[str, Any]:
        return inputs

    def _forward(self, inputs: dict[str, Any], **options: Any) -> dict[str, Any]:
        return {"translations": self.model.translate(inputs["texts"], **options)}

    def postprocess(self, outputs: dict[str, Any]) -> list[dict[str, str]]:
        return [{"translation_text": text} for text in outputs["translations"]]
