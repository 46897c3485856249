"""Put a Markdown file's footnote marks and inline HTML back into its translation."""

import re
from collections import deque
from dataclasses import replace
from functools import cache
from html import escape
from typing import Any

from ...core.errors import optional_module
from ...core.results import Sentence
from ...core.text.placing import Lifted, places
from ..book import Paragraph
from ..passage import Passage

_STAND_IN = re.compile(r"(  \n| )?\ufdd0([0-9]{1,9})\ufdd1")  # between two code points that Unicode keeps for such use
_MARK = re.compile("(^> )?〔注([0-9]{1,9})〕")
_ESCAPED = re.compile(r"\\(.)")


def with_stand_ins(passage: Passage) -> Passage:
    """Each tag gets a stand-in at the place in the translation that answers to its own."""
    paragraph, sentences = passage.paragraph, list(passage.sentences)
    if not paragraph.tags:
        return passage
    waiting = deque((place, tag, f"\ufdd0{number}\ufdd1") for number, (place, tag) in enumerate(paragraph.tags))
    if not paragraph.text.strip():
        return Passage(replace(paragraph, text="".join(stand_in for *_, stand_in in waiting), kind="prose"), [])
    for number, sentence in enumerate(sentences):
        own, is_last = [], number == len(sentences) - 1
        while waiting and (is_last or waiting[0][0] + _opens(waiting[0][1]) <= sentence.end):
            own.append(waiting.popleft())
        sentences[number] = _placed(sentence, own)
    return Passage(paragraph, sentences)


def restored(written: str, paragraph: Paragraph) -> str:
    """Take a paragraph as it was written and escaped, and return it with its own markup."""
    labels = {str(number): label for number, label in paragraph.labels}

    def mark(found: re.Match[str]) -> str:
        if found[2] not in labels:
            return found[0]
        is_definition = found[1] and found[2] == str(paragraph.level) and paragraph.kind == "note"
        return f"[^{labels[found[2]]}]: " if is_definition else f"{found[1] or ''}[^{labels[found[2]]}]"

    def tag(found: re.Match[str]) -> str:
        typed = paragraph.tags[int(found[2])][1] if int(found[2]) < len(paragraph.tags) else ""
        return ("" if typed.lower().startswith("<br") else found[1] or "") + typed

    if labels:
        written = _MARK.sub(mark, written)
    if paragraph.tags:  # a backslash escapes nothing in a block of HTML
        written = _ESCAPED.sub(lambda found: escape(found[1]) if found[1] in "<>&" else found[0], written)
        written = _STAND_IN.sub(tag, written)
    return written


def _opens(tag: str) -> bool:
    """Whether it belongs to the text after it."""
    return tag.startswith("<") and not tag.lower().startswith(("</", "<!", "<rt", "<rp"))


def _simplified(text: str) -> str:
    """So that a word is found on the other side, whatever the script."""
    converted: str = _converter().convert(text) if text.isprintable() else text
    return converted if len(converted) == len(text) else text


@cache
def _converter() -> Any:
    return optional_module("opencc").OpenCC("t2s")


def _placed(sentence: Sentence, tags: list[tuple[int, str, str]]) -> Sentence:
    source, text = _simplified(sentence.source.rstrip()), _simplified(sentence.text.rstrip())
    lifted = [Lifted(min(max(0, at - sentence.start), len(source)), tag, None, _opens(tag)) for at, tag, _ in tags]
    pieces, done = [], 0
    for one, place, (*_, stand_in) in zip(lifted, places(lifted, source, text), tags, strict=True):
        place = max(done, 0 if not one.place else len(text) if one.place == len(source) else place)
        pieces += [sentence.text[done:place], stand_in]
        done = place
    return replace(sentence, text="".join(pieces) + sentence.text[done:])
