"""Notes and pinyin for a translated sentence. The dictionary and pypinyin are loaded only when they are asked for."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ..core.options import Options
from ..core.pipeline.text_pipeline import TextPipeline
from ..core.results import Sentence

if TYPE_CHECKING:
    from .explanation import ExplainedWord


def annotate(pipeline: TextPipeline, sentence: Sentence, options: Options) -> Sentence:
    """Fill `notes` and `pinyin` as the options ask. The anthology's notes go if notes are not asked for."""
    if not (options.notes or options.pinyin):
        return replace(sentence, notes=()) if sentence.notes else sentence
    from .explanation import Explanation

    found = Explanation(pipeline, sentence, options.traditional)
    return replace(
        sentence, notes=found.notes() if options.notes else (), pinyin=found.pinyin if options.pinyin else ()
    )


def explain(pipeline: TextPipeline, sentence: Sentence, options: Options) -> "list[ExplainedWord]":
    """Every word of a sentence in order, with its sense there and its other senses. Text left as typed has none."""
    from .explanation import Explanation

    return Explanation(pipeline, sentence, options.traditional).words()
