"""Build CTranslate2 models from stored weights."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import (
    EmbeddingsMerge,
    TransformerDecoderSpec,
    TransformerEncoderModelSpec,
    TransformerEncoderSpec,
    TransformerSpec,
)
from ctranslate2.specs.attention_spec import MultiHeadAttentionSpec
from numpy.typing import NDArray

from ..core.errors import needs_extra
from ..core.positions import MAX_POSITIONS, sinusoids
from .weights import Weights

Config = Mapping[str, Any]


def convert_translator(weights: Weights, config: Config, tokens: Sequence[str], folder: Path, precision: str) -> None:
    encoder = _stack(TransformerEncoderSpec, "encoder", weights, config)
    decoder = _stack(TransformerDecoderSpec, "decoder", weights, config, alignment_layer=-1, alignment_heads=1)
    table = _folded(weights, config)
    for user in (encoder.embeddings[0], decoder.embeddings, decoder.projection):
        user.weight = table.copy()  # quantising overwrites it
    decoder.projection.bias = weights["output_bias"]

    spec = TransformerSpec(encoder, decoder)
    spec.register_source_vocabulary(list(tokens))
    spec.register_target_vocabulary(list(tokens))
    _save(spec, config, folder, precision)


def _folded(weights: Weights, config: Config) -> NDArray[np.float32]:
    """The embedding depends on the token alone, so it folds into one table."""
    prefix = "encoder.embedding."
    own = {name.removeprefix(prefix): weight for name, weight in weights.items() if name.startswith(prefix)}
    if "fusion.weight" not in own:
        return (
            np.concatenate([own["skipgram"], own["bert"]], axis=1) @ own["projection.weight"].T + own["learned.weight"]
        )
    with needs_extra("hf"):
        from .pytorch import embedding_table
    return embedding_table(own, config)


def convert_punctuator(weights: Weights, config: Config, tokens: Sequence[str], folder: Path, precision: str) -> None:
    added = {"num_source_embeddings": 2, "embeddings_merge": EmbeddingsMerge.ADD}  # the hints go in as token types
    encoder = _stack(TransformerEncoderSpec, "encoder", weights, config, **added)
    encoder.embeddings[0].weight, encoder.embeddings[1].weight = weights["embedding.weight"], weights["hints.weight"]
    spec = TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary(list(tokens))
    _save(spec, config, folder, precision)


def _stack(kind: Any, side: str, weights: Weights, config: Config, **options: int) -> Any:
    def set_block(spec: Any, name: str, linears: Sequence[Any] = (), *groups: str) -> None:
        spec.layer_norm.gamma, spec.layer_norm.beta = weights[f"{name}.norm.weight"], weights[f"{name}.norm.bias"]
        for linear, group in zip(linears, groups, strict=True):
            linear.weight = np.concatenate([weights[f"{name}.{part}.weight"] for part in group.split()])

    base, whole_head = config["position_base"], 0
    stack = kind(config[f"{side}_layers"], config["num_attention_heads"], **options)
    # CTranslate2 adds the sinusoids as long as the first layer has no positions of its own.
    stack.position_encodings.encodings = sinusoids(0, MAX_POSITIONS, config["hidden_size"], base)
    for layer in stack.layer[1:]:
        layer.self_attention = MultiHeadAttentionSpec(self_attention=True, rotary_dim=whole_head, rotary_base=base)
    set_block(stack, side)
    for number, layer in enumerate(stack.layer):
        name, own, ffn = f"{side}.layers.{number}", layer.self_attention, layer.ffn
        set_block(own, f"{name}.self_attention", own.linear, "query key value", "output")
        set_block(ffn, f"{name}.feed_forward", [ffn.linear_0, ffn.linear_1], "widen", "output")
        if side == "decoder":
            set_block(
                layer.attention, f"{name}.cross_attention", layer.attention.linear, "query", "key value", "output"
            )
    return stack


def _save(spec: Any, config: Config, folder: Path, precision: str) -> None:
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.validate()
    spec.optimize(precision)
    spec.save(str(folder))
