"""Build CTranslate2 models from stored weights."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import (
    Activation,
    EmbeddingsMerge,
    TransformerDecoderSpec,
    TransformerEncoderModelSpec,
    TransformerEncoderSpec,
    TransformerSpec,
)
from ctranslate2.specs.attention_spec import MultiHeadAttentionSpec
from numpy.typing import NDArray
from safetensors.numpy import save

from ..core.decode.positions import MAX_POSITIONS, sinusoids
from ..core.errors import needs_extra
from .cache import HEAD_FILE
from .weights import Weights

Config = Mapping[str, Any]


def convert_translator(weights: Weights, config: Config, tokens: Sequence[str], folder: Path, precision: str) -> None:
    stack = _stack(config)
    encoder = stack(TransformerEncoderSpec, "encoder", weights, config)
    decoder = stack(TransformerDecoderSpec, "decoder", weights, config, alignment_layer=-1, alignment_heads=1)
    table = _folded(weights, config)
    for user in (encoder.embeddings[0], decoder.embeddings, decoder.projection):
        user.weight = table.copy()  # quantising overwrites it
    decoder.projection.bias = weights["output_bias"]
    if stack is _bert_stack:
        decoder.projection.weight = _product(table, weights["decoder.output_map.weight"])
        decoder.projection.bias = weights["output_bias"] + _product(table, weights["decoder.output_map.bias"])

    spec = TransformerSpec(encoder, decoder)
    spec.register_source_vocabulary(list(tokens))
    spec.register_target_vocabulary(list(tokens))
    _save(spec, config, folder, precision)


def _product(left: NDArray[np.float32], right: NDArray[np.float32]) -> NDArray[np.float32]:
    """In float32 the rounding would follow the number of threads, and some translations in int8 with it."""
    return (left.astype(np.float64) @ right).astype(np.float32)


def _folded(weights: Weights, config: Config) -> NDArray[np.float32]:
    """The embedding depends on the token alone, so it folds into one table."""
    prefix = "encoder.embedding."
    own = {name.removeprefix(prefix): weight for name, weight in weights.items() if name.startswith(prefix)}
    if "fusion.weight" not in own:
        joined = np.concatenate([own["skipgram"], own["bert"]], axis=1)
        return _product(joined, own["projection.weight"].T) + own.get("learned.weight", 0)
    with needs_extra("hf"):
        from .pytorch import embedding_table
    return embedding_table(own, config)


def convert_punctuator(weights: Weights, config: Config, tokens: Sequence[str], folder: Path, precision: str) -> None:
    """The encoder of a light punctuator or of a translator with a pause head, and in HEAD_FILE what reads it."""
    if config.get("has_pause_head"):
        encoder, head = _stack(config)(TransformerEncoderSpec, "encoder", weights, config), "pause_head"
        encoder.embeddings[0].weight = _folded(weights, config)
    else:
        added = {"num_source_embeddings": 2, "embeddings_merge": EmbeddingsMerge.ADD}  # the hints go in as token types
        encoder, head = _narrow_stack(TransformerEncoderSpec, "encoder", weights, config, **added), "head"
        for table, name in zip(encoder.embeddings, ("embedding", "hints"), strict=True):
            table.weight = weights[f"{name}.weight"]
    (folder / HEAD_FILE).write_bytes(save({name: weights[f"{head}.{name}"] for name in ("weight", "bias")}))
    spec = TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary(list(tokens))
    _save(spec, config, folder, precision)


def _stack(config: Config) -> Callable[..., Any]:
    return _bert_stack if config.get("backbone") == "bert" else _narrow_stack


def _narrow_stack(kind: Any, side: str, weights: Weights, config: Config, **options: int) -> Any:
    base, whole_head = config["position_base"], 0
    stack = kind(config[f"{side}_layers"], config["num_attention_heads"], **options)
    # CTranslate2 adds the sinusoids as long as the first layer has no positions of its own.
    stack.position_encodings.encodings = sinusoids(0, MAX_POSITIONS, config["hidden_size"], base)
    for layer in stack.layer[1:]:
        layer.self_attention = MultiHeadAttentionSpec(self_attention=True, rotary_dim=whole_head, rotary_base=base)
    _set_norm(stack.layer_norm, weights, side)
    for number, layer in enumerate(stack.layer):
        name = f"{side}.layers.{number}"
        _set_layer(layer, weights, name)
        if side == "decoder":
            _set_cross_attention(layer, weights, f"{name}.cross_attention")
            _set_norm(layer.attention.layer_norm, weights, f"{name}.cross_attention")
    return stack


def _bert_stack(kind: Any, side: str, weights: Weights, config: Config, **options: int) -> Any:
    layers = config["shared_layers"] if side == "decoder" else range(config["encoder_layers"])
    post_norm = {"pre_norm": False, "layernorm_embedding": True, "activation": Activation.GELU}
    stack = kind(len(layers), config["num_attention_heads"], **post_norm, **options)
    stack.scale_embeddings = False
    positions = weights[f"{side}.positions.table.weight"]
    stack.position_encodings.encodings = positions.take(range(MAX_POSITIONS), axis=0, mode="clip")
    _set_norm(stack.layernorm_embedding, weights, f"{side}.positions")
    for number, (layer, shared) in enumerate(zip(stack.layer, layers, strict=True)):
        name, cross = f"encoder.layers.{shared}", f"decoder.cross_attentions.{number}"
        _set_layer(layer, weights, name)
        if side == "decoder":  # the new LayerNorm comes before the cross-attention, and BERT's after it
            _set_cross_attention(layer, weights, cross)
            _set_norm(layer.self_attention.layer_norm, weights, cross)
            _set_norm(layer.attention.layer_norm, weights, f"{name}.self_attention")
    return stack


def _set_layer(layer: Any, weights: Weights, name: str) -> None:
    own, ffn = layer.self_attention, layer.ffn
    _set_linears(own.linear, weights, f"{name}.self_attention", "query key value", "output")
    _set_norm(own.layer_norm, weights, f"{name}.self_attention")
    _set_linears([ffn.linear_0, ffn.linear_1], weights, f"{name}.feed_forward", "widen", "output")
    _set_norm(ffn.layer_norm, weights, f"{name}.feed_forward")


def _set_cross_attention(layer: Any, weights: Weights, name: str) -> None:
    _set_linears(layer.attention.linear, weights, name, "query", "key value", "output")


def _set_linears(linears: Sequence[Any], weights: Weights, name: str, *groups: str) -> None:
    """Each of CTranslate2's layers is a group of ours, stacked."""
    for linear, group in zip(linears, groups, strict=True):
        for kind in ("weight", "bias") if f"{name}.output.bias" in weights else ("weight",):
            setattr(linear, kind, np.concatenate([weights[f"{name}.{part}.{kind}"] for part in group.split()]))


def _set_norm(norm: Any, weights: Weights, name: str) -> None:
    norm.gamma, norm.beta = weights[f"{name}.norm.weight"], weights[f"{name}.norm.bias"]


def _save(spec: Any, config: Config, folder: Path, precision: str) -> None:
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.validate()
    spec.optimize(precision)
    spec.save(str(folder))
