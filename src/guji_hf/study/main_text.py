"""A sentence as the dictionary reads it: in standard forms, with pauses, and without its apparatus."""

from typing import NamedTuple

from ..core.pipeline.text_pipeline import TextPipeline
from ..core.stages.punctuation import punctuate
from ..core.text.apparatus import masked
from ..core.text.characters import HAN_CHARACTER
from ..core.text.reading import NOTE, WORD
from ..core.text.vocabulary import Vocabulary


class MainText(NamedTuple):
    text: str
    offsets: list[int]  # of each character in the text as typed; only those of Chinese characters are of use


def vocabulary_of(pipeline: TextPipeline) -> Vocabulary:
    return next(iter(pipeline.network.decodings.values())).vocabulary


def main_text(pipeline: TextPipeline, typed: str, add_pauses: bool = False) -> MainText:
    """A glossary's terms and the characters that the network does not know are part of it."""
    reading, standard = pipeline.splitter.reader.read(typed), vocabulary_of(pipeline).normalise(masked(typed))
    ends = dict(zip(reading.offsets, [*reading.offsets[1:], len(typed)], strict=False))
    if add_pauses:
        [reading] = punctuate([reading], pipeline.splitter.pause_model)
    found: list[tuple[str, int]] = []
    for character, start in zip(reading.text, reading.offsets, strict=True):
        if character == WORD:
            own = [(standard[at], at) for at in range(start, ends[start]) if HAN_CHARACTER.match(standard[at])]
            found += own or [("□", start)]
        elif character != NOTE:
            found.append((character, start))
    return MainText("".join(character for character, _ in found), [offset for _, offset in found])
