"""Other translations of a sentence, from terser and fuller searches."""

from dataclasses import replace
from itertools import product

from ..core.pipeline.text_pipeline import TextPipeline
from ..core.stages.context import Context
from ..core.text.units import blocks_of
from ..core.text.vocabulary import FULLNESS_TAGS

_MOST_ALTERNATIVES = 4
_WIDER_BEAM = 4


def alternatives(pipeline: TextPipeline, source: str, before: str, text: str) -> list[str]:
    """Other translations that pass every check, the likeliest first. `before` may give a surname."""
    network, traditional = pipeline.network, pipeline.network.options.traditional
    units = pipeline.splitter.split(list(blocks_of([before, source])))
    prompts = Context().with_surnames(units, "document", network.name_weights)
    own = [(unit, prompt) for unit, prompt in zip(units, prompts, strict=True) if unit.text_number]
    found: dict[str, float] = {}
    for decoding, fullness in product(network.decodings.values(), range(len(FULLNESS_TAGS))):
        beam = _WIDER_BEAM if fullness == decoding.fullness else 1
        renderings = replace(decoding, fullness=fullness, beam=beam).render(prompt for _, prompt in own)
        if not any(rendering.flags for rendering in renderings.values()):
            other = "".join(unit.restore(renderings[prompt].text, traditional) for unit, prompt in own).strip()
            found[other] = max(found.get(other, 0), min(rendering.confidence for rendering in renderings.values()))
    found.pop(text.strip(), None)
    return sorted(found, key=found.__getitem__, reverse=True)[:_MOST_ALTERNATIVES]
