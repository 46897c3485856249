"""Results as JSON Lines."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any

from ..core.results import Translation
from .layout.choices import Layout
from .passage import Passage

# Valid inside JSON, but many programs would take them for the end of a line.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def as_jsonl(passages: Iterable[Passage], layout: Layout) -> Iterator[str]:
    """One record for each sentence, or else for each line, with offsets into the sources joined."""
    start = 0
    for passage in passages:
        paragraph, gaps = passage.paragraph, list(passage.paragraph.gaps[::-1])
        for number, pairs in enumerate(
            [[pair] for pair in passage.pairs] if passage.pairs and not layout.by_line else [passage.pairs]
        ):
            result = Translation([pair.sentence for pair in pairs])
            typed = list(result.source or paragraph.text)
            while gaps and gaps[-1][0] <= pairs[-1].sentence.end:
                place, line_end = gaps.pop()
                typed[place - pairs[0].sentence.start - 1] += line_end
            if not (source := "".join(typed)):
                continue
            fields = {
                "source": source,
                "text": paragraph.marker * (number == 0) + ("".join(pair.text for pair in pairs) or source),
                "start": start,
                "end": start + len(source),
                "confidence": result.confidence,
                "flags": result.flags,
                "genre": max(result.sentences, key=lambda one: len(one.source)).genre if pairs else None,
                "kind": paragraph.kind,
                "origin": result.origin,
            }
            fields |= _found_in(passage, result) | _annotations(result, typed, layout)
            yield json.dumps(fields, ensure_ascii=False).translate(_LINE_BREAKS) + "\n"
            start += len(source)


def _found_in(passage: Passage, result: Translation) -> dict[str, str]:
    """`work` and `ref`, where they apply."""
    work = next((one.work for one in result.sentences if one.work), "") if result.origin == "anthology" else ""
    return {key: value for key, value in {"work": work, "ref": passage.ref(*result.sentences[:1])}.items() if value}


def _annotations(result: Translation, typed: Sequence[str], layout: Layout) -> dict[str, Any]:
    """`typed` has each character of the result's source, with any line end that was taken out after it."""
    if not layout.is_annotated:
        return {}
    source, places = "".join(typed), [0, *accumulate(map(len, typed))]
    notes, pinyin = [], [""] * len(source)
    for sentence in result.sentences:
        first = sentence.start - result.sentences[0].start
        for place, reading in enumerate(sentence.pinyin, first):
            pinyin[places[place]] = reading
        for note in sentence.notes:
            start, end = places[first + note.start], places[first + note.end - 1] + 1
            notes.append(vars(note) | {"start": start, "end": end, "word": source[start:end]})
    return ({"notes": notes} if layout.notes else {}) | ({"pinyin": pinyin} if layout.pinyin else {})
