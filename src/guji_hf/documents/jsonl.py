"""Results as JSON Lines."""

import json
from collections.abc import Iterable, Iterator

from ..core.results import Sentence, Translation

# Valid inside JSON, but many programs would take them for the end of a line.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def records(lines: Iterable[Translation], by_line: bool) -> Iterator[str]:
    """One record for each sentence, or else for each line, with offsets into the whole input."""
    start = 0
    for line in lines:
        for result in [line] if by_line else line.sentences:
            yield _record(result, start)
            start += len(result.source)


def _record(result: Sentence | Translation, start: int) -> str:
    fields = {
        "source": result.source,
        "text": result.text,
        "start": start,
        "end": start + len(result.source),
        "confidence": result.confidence,
        "flags": result.flags,
    }
    return json.dumps(fields, ensure_ascii=False).translate(_LINE_BREAKS) + "\n"
