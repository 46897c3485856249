"""How much modern and classical text is left as typed: language.py CORPUS [SPLIT]"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import batched, groupby
from pathlib import Path
from typing import Any

from guji_hf import Translator
from guji_hf.core.stages.stage import Answer, Request
from guji_hf.core.text.characters import PAUSES, han_only
from guji_hf.corpus.prepare import load_corpus

Page = list[tuple[str, bool]]  # each sentence with its line end, and whether it is modern


class Copying:
    """Stands in for the network, whose wording does not matter here."""

    def answer(self, request: Request) -> Iterator[Answer]:
        for unit in (piece.unit for piece in request.unanswered):
            yield Answer(unit.text_number, unit.start, unit.end, unit.typed, "model")


def paragraph(rows: Sequence[Any], is_modern: bool) -> Page:
    *first, last = (row["target" if is_modern else "source"] for row in rows)
    return [(text, is_modern) for text in (*first, last + "\n")]


def pages(chapter: Sequence[Any], sentences: int, in_turn: bool) -> list[Page]:
    sides = [[paragraph(rows, side) for rows in batched(chapter, sentences, strict=False)] for side in (False, True)]
    orders = [[own for pair in zip(*sides, strict=True) for own in pair]] if in_turn else sides
    return [[one for own in order for one in own] for order in orders]


def left_as_typed(pipeline: Any, page: Page, scope: str) -> Iterator[tuple[bool, bool]]:
    (result,) = pipeline.translate(["".join(text for text, _ in page)], scope)
    left = [one.origin == "as-typed" for one in result.sentences for _ in one.source]
    start = 0
    for text, is_modern in page:
        own = [left[place] for place, character in enumerate(text, start) if han_only(character)]
        start += len(text)
        if own and not set(text).isdisjoint(PAUSES):  # a bare row is a title, which stays in any language
            yield is_modern, all(own) if is_modern else any(own)


def main(corpus: str, split: str = "test") -> None:
    pipeline: Any = replace(Translator(memory=False).pipeline, network=Copying())  # type: ignore[arg-type]
    rows = load_corpus(Path(corpus))[split].to_list()
    chapters = [list(own) for _, own in groupby(rows, key=lambda row: (row["book"], row["chapter"]))]
    for name, sentences, in_turn, scope in [
        ("One language, in paragraphs", 5, False, "document"),
        ("Both, paragraph by paragraph", 5, True, "document"),
        ("Both, line by line", 1, True, "document"),
        ("Lone sentences", 1, False, "sentence"),
    ]:
        laid_out = (page for chapter in chapters for page in pages(chapter, sentences, in_turn))
        found = [one for page in laid_out for one in left_as_typed(pipeline, page, scope)]
        modern, classical = ([left for own, left in found if own == side] for side in (True, False))
        print(f"| {name} | {sum(modern) / len(modern):.2%} | {sum(classical) / len(classical):.2%} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
