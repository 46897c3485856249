"""Mark the titles and bylines that a file shows only by their look and their place."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, pairwise, tee

from ...core.text.characters import HAN_CHARACTER, PAUSES, STOPS, han_only
from ...core.text.units import Title
from ..book import BookItem, Kind, Paragraph
from ..headings import is_numbered, level_of, names_a_work, with_headings

_SENTENCE = re.compile(f"[{STOPS}\n]|[{PAUSES}]$")
_LONGEST_NAME, _SHORTEST_VERSE = 6, 4
_NOTHING = Paragraph("")


class Prominent(Paragraph):
    """A short paragraph that is all bold, or centred."""


def with_titles(items: Iterable[BookItem], keep_kinds: bool = False) -> Iterator[BookItem]:
    """What is not a paragraph comes last. With `keep_kinds`, a title is only kept from being translated."""
    others: list[BookItem] = []

    def paragraphs() -> Iterator[Paragraph]:
        for item in items:
            if isinstance(item, Paragraph):
                yield item
            else:
                others.append(item)

    typed, judged = tee(paragraphs())
    marked = (_chosen(old, new, keep_kinds) for old, new in zip(typed, with_headings(judged), strict=True))
    previous = _NOTHING
    for (this, after), (_, later) in pairwise(pairwise(chain(marked, [_NOTHING] * 2))):
        if this.kind in ("prose", "heading") and _stands_out(this) and not _is_verse(this, previous, after, later):
            is_byline = previous.kind == "heading" and not _stands_out(after) and _could_be_author(this, previous)
            kind: Kind = "byline" if is_byline else "heading"
            this = replace(this, text=Title(this.text), kind=kind, level=level_of(this.text))
        yield (previous := this)
    yield from others


def _chosen(typed: Paragraph, judged: Paragraph, keep_kind: bool) -> Paragraph:
    if typed.marker or judged.kind == typed.kind:
        return typed
    if keep_kind:
        return replace(typed, text=Title(typed.text) if judged.kind == "byline" else judged.text)
    return judged


def _stands_out(one: Paragraph) -> bool:
    return (
        isinstance(one, Prominent) and bool(HAN_CHARACTER.search(one.text)) and not _SENTENCE.search(one.text.strip())
    )


def _is_verse(this: Paragraph, previous: Paragraph, after: Paragraph, later: Paragraph) -> bool:
    """Verse is centred too. It has two lines of one length, or many lines under one title."""
    length = len(this.text.strip())
    if length >= _SHORTEST_VERSE and any(
        one.kind == "prose" and isinstance(one, Prominent) and len(one.text.strip().rstrip(PAUSES)) == length
        for one in (previous, after)
    ):
        return True
    return _stands_out(previous) and (previous.kind == "prose" or (_stands_out(after) and _stands_out(later)))


def _could_be_author(this: Paragraph, title: Paragraph) -> bool:
    is_title = is_numbered(this.text) or names_a_work(this.text)
    return len(han_only(this.text)) <= _LONGEST_NAME and not is_title and not is_numbered(title.text)
