"""The genre classifier's configuration."""

from typing import Any

from transformers import AutoConfig, BertConfig, PreTrainedConfig

from ..stages.routing import GENRES


class GujiClassifierConfig(PreTrainedConfig):
    model_type = "guji-classifier"
    sub_configs = {"bert": AutoConfig}  # noqa: RUF012

    bert: dict | PreTrainedConfig | None = None  # of any BERT, over guji-hf's vocabulary
    bert_name: str = ""
    use_gcn: bool = True
    use_lstm: bool = True
    ngrams_shape: list | None = None  # of a linear model that has half the say; the paper has none
    longest_text: int = 509  # characters; the rest of a longer text is not read

    def __post_init__(self, **settings: Any) -> None:
        if isinstance(self.bert, dict):
            self.bert = AutoConfig.for_model(**self.bert)
        self.bert = self.bert or BertConfig()
        self.id2label = dict(enumerate(GENRES))
        self.label2id = {genre: number for number, genre in enumerate(GENRES)}
        super().__post_init__(**settings)
