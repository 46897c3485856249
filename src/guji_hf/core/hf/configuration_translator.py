"""The translator's configuration."""

from transformers import PreTrainedConfig

from ..text.vocabulary import END_ID, PAD_ID, START_ID


class GujiTranslatorConfig(PreTrainedConfig):
    model_type = "guji-translator"
    # `generate` sizes its cache by the decoder's layers.
    attribute_map = {"num_hidden_layers": "decoder_layers"}  # noqa: RUF012

    backbone: str = "narrow"  # or "bert"
    vocab_size: int = 8192
    skipgram_size: int = 150
    bert_size: int = 768
    bert_name: str = ""
    fusion: str = "concatenation"  # or a key of FUSIONS
    hidden_size: int = 256
    feed_forward_size: int = 768
    num_attention_heads: int = 4
    encoder_layers: int = 4
    decoder_layers: int = 2
    shared_layers: list | None = None  # with a BERT backbone: the encoder's layer that each decoder layer runs
    learned_positions: int = 512  # with a BERT backbone
    has_pause_head: bool = False  # with a BERT backbone: the encoder also punctuates
    position_base: float | int = 1000  # with a narrow one
    dropout: float | int = 0.0
    layer_norm_eps: float = 1e-5
    is_encoder_decoder: bool = True
    use_cache: bool = True
    pad_token_id: int = PAD_ID
    eos_token_id: int = END_ID
    decoder_start_token_id: int = START_ID
