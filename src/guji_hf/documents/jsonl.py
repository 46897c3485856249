"""Results as JSON Lines."""

import json
from collections.abc import Iterable, Iterator

from ..core.results import Translation
from .passage import Passage

# Valid inside JSON, but many programs would take them for the end of a line.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def as_jsonl(passages: Iterable[Passage], by_line: bool) -> Iterator[str]:
    """One record for each sentence, or else for each line, with offsets into the sources joined."""
    start = 0
    for passage in passages:
        paragraph, gaps = passage.paragraph, list(passage.paragraph.gaps[::-1])
        for number, pairs in enumerate(
            [[pair] for pair in passage.pairs] if passage.pairs and not by_line else [passage.pairs]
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
            yield json.dumps(fields, ensure_ascii=False).translate(_LINE_BREAKS) + "\n"
            start += len(source)
