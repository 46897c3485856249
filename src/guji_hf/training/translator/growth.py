"""Fit a trained translator to a recipe's sizes.

A narrow one can grow deeper or wider without changing what it computes. Either kind can lose layers.
"""

import re
from typing import Any

import torch

from ...core.errors import GujiError
from ...core.hf.configuration_translator import GujiTranslatorConfig
from ...core.hf.modeling_translator import GujiTranslatorModel
from ..recipe import Architecture, BertArchitecture

_LAYER = re.compile(r"(encoder|decoder)\.layers\.(\d+)")


@torch.no_grad()
def grown(model: GujiTranslatorModel, architecture: Architecture | BertArchitecture) -> GujiTranslatorModel:
    """A new layer is a copy of the next trained one, and writes nothing at first. So does a new neuron."""
    old, wanted = model.config, architecture.model_dump(exclude_defaults=True)
    if old.backbone == wanted.get("backbone") == "bert":
        return _with_fewer_layers(model, architecture.model_dump())
    for key, value in ({"backbone": "narrow"} | wanted).items():
        is_free = key == "dropout" or (key.endswith("_layers") and getattr(old, key) > 1)
        if not is_free and (value < getattr(old, key) if key == "feed_forward_size" else value != getattr(old, key)):
            raise GujiError(f"The model to start from has {key} {getattr(old, key)}, which cannot become {value}.")
    new = GujiTranslatorModel(GujiTranslatorConfig.from_dict(old.to_dict() | wanted))
    trained = model.state_dict()
    for name, weight in new.state_dict().items():
        origin, fresh = name, False
        if layer := _LAYER.match(name):
            before, now = (getattr(config, f"{layer[1]}_layers") for config in (old, new.config))
            # The first layer has no rotary positions and the last one aligns, so both keep their places.
            places = [round(number * (now - 1) / max(1, before - 1)) for number in range(before)]
            number = next(number for number, place in enumerate(places) if place >= int(layer[2]))
            number = before - 1 if int(layer[2]) == now - 1 else number
            origin, fresh = f"{layer[1]}.layers.{number}{name[layer.end() :]}", places[number] != int(layer[2])
        if name.endswith("output.weight"):
            weight.zero_()
        elif name.endswith("widen.weight"):
            weight.normal_(std=trained[origin].std().item())
        if not (fresh and name.endswith("output.weight")):
            weight[tuple(map(slice, trained[origin].shape))] = trained[origin]
    return new


def _with_fewer_layers(model: GujiTranslatorModel, wanted: dict[str, Any]) -> GujiTranslatorModel:
    had, kept = model.decoder.shared_layers, wanted["shared_layers"]
    if not set(kept) <= set(had):
        raise GujiError(f"The model to start from has shared_layers {had}, which cannot become {kept}.")
    settings = model.config.to_dict() | wanted | {"decoder_layers": len(kept)}
    new = GujiTranslatorModel(GujiTranslatorConfig.from_dict(settings))
    new.load_state_dict(model.state_dict(), strict=False)
    for cross, layer in zip(new.decoder.cross_attentions, kept, strict=True):
        cross.load_state_dict(model.decoder.cross_attentions[had.index(layer)].state_dict())
    return new
