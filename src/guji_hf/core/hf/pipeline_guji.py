"""`pipeline("translation")`, which transformers no longer has itself."""

from typing import Any

from transformers import Pipeline

# Other translation pipelines take these. This one has one pair of languages, and never cuts a text short.
_NOT_NEEDED = {"max_length", "max_new_tokens", "truncation", "src_lang", "tgt_lang", "clean_up_tokenization_spaces"}


class GujiTranslationPipeline(Pipeline):
    """It takes the options of `GujiModel.translate`, and `num_beams` for `beam`."""

    _load_tokenizer = _load_processor = _load_image_processor = _load_feature_extractor = False

    def __call__(self, texts: Any, **options: Any) -> Any:
        # All the texts go in as one input: the model batches them by length itself.
        return super().__call__({"texts": texts}, **options)

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], ...]:
        kept = {name: value for name, value in options.items() if name not in _NOT_NEEDED}
        return {}, {"beam" if name == "num_beams" else name: value for name, value in kept.items()}, {}

    def preprocess(self, inputs: dict[str, Any]) -> dict[str, Any]:
        return inputs

    def _forward(self, inputs: dict[str, Any], **options: Any) -> dict[str, Any]:
        return {"translations": self.model.translate(inputs["texts"], **options)}

    def postprocess(self, outputs: dict[str, Any]) -> list[dict[str, str]]:
        return [{"translation_text": text} for text in outputs["translations"]]
