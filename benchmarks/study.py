"""Notes and pinyin without the memory, against the anthology's own.

    python benchmarks/study.py PIECES.txt NOTES.tsv [MODEL]

PIECES.txt has school pieces of the anthology. NOTES.tsv gets a seeded sample of noted words, to be labelled. The sample
is the same for every MODEL, which is a name or a folder as `--model` takes it.
"""

import random
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from pypinyin import Style, lazy_pinyin

from guji_hf import Translator
from guji_hf.core.pipeline.text_pipeline import TextPipeline
from guji_hf.core.results import Sentence

SAMPLE = 200


def blanks(other: str) -> Any:
    return [""] * len(other)


def as_served(_: TextPipeline, sentence: Sentence) -> Sentence:
    return sentence


if __name__ == "__main__":
    text = Path(sys.argv[1]).read_text(encoding="utf-8")
    translator = Translator(sys.argv[3] if sys.argv[3:] else None, memory=False, notes=True, pinyin=True)
    ours = translator.translate(text).sentences
    pinyin = [syllable for sentence in ours for syllable in sentence.pinyin]
    notes = [(one.start + note.start, one.start + note.end, note) for one in ours for note in one.notes]
    anthology = replace(translator.with_options(memory=True).pipeline, annotate=as_served)

    counts, rows = Counter[str](), []
    for _, served in anthology.sentences([text], "document"):
        plain = lazy_pinyin(served.source, Style.TONE, errors=blanks)
        for note in served.notes:
            for offset, syllable in enumerate(note.pinyin.split(), note.start):
                counts.update(readings=1, ours=int(pinyin[served.start + offset] == syllable))
                counts.update(pypinyin=int(plain[offset] == syllable))
            if note.gloss:
                start, end = served.start + note.start, served.start + note.end
                own = [f"{one.word}：{one.gloss}" for first, last, one in notes if first < end and start < last]
                counts.update(words=1, noted=int(bool(own)))
                rows.append("\t".join([served.source.strip(), note.word, note.gloss, "｜".join(own)]) + "\n")
    Path(sys.argv[2]).write_text("".join(random.Random(1).sample(rows, min(SAMPLE, len(rows)))), encoding="utf-8")
    for share, whole in (("ours", "readings"), ("pypinyin", "readings"), ("noted", "words")):
        print(f"{share}\t{counts[share] / counts[whole]:.1%} of {counts[whole]:,} {whole}")
    print(f"notes\t{len(notes):,}, of which {sum('也可能是' in note.gloss for *_, note in notes):,} unsure")
