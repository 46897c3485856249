"""Translate sentences, check each result, and try the failures again with more care."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from ..results import Flag
from ..text.characters import CLOSE_QUOTE, FIRST_NOTE, FIRST_WORD, HAN_CHARACTER, OPEN_QUOTE, PAUSES, PLACEHOLDERS, SPAN
from ..text.segments import clause_break, span_break
from ..text.vocabulary import Vocabulary
from .checks import UNUSABLE, Checker
from .engine import Engine

_CAREFUL_BEAM = 4
_FIRST_PIN = FIRST_WORD + 0x8000
_MARKS = re.compile(f"[{PAUSES}{OPEN_QUOTE}{CLOSE_QUOTE}{chr(FIRST_NOTE)}-{chr(FIRST_WORD - 1)}]*")
_NO_QUOTES = str.maketrans("", "", OPEN_QUOTE + CLOSE_QUOTE)


@dataclass(frozen=True)
class Rendering:
    text: str
    confidence: float
    flags: frozenset[Flag] = frozenset()

    @property
    def badness(self) -> tuple[bool, int]:
        return not UNUSABLE.isdisjoint(self.flags), len(self.flags)


@dataclass(frozen=True)
class _Frame:
    """A sentence, less the marks at its two ends: those are put back without the model."""

    before: str
    body: str
    after: str

    @classmethod
    def around(cls, text: str) -> "_Frame":
        start = _leading_marks(text)
        end = len(text) - _leading_marks(text[start:][::-1])
        before, body, after = text[:start], text[start:end], text[end:]
        if before.endswith(OPEN_QUOTE) and CLOSE_QUOTE in body.partition(OPEN_QUOTE)[0]:
            return cls(before[:-1], OPEN_QUOTE + body, after)
        return cls(before, body, after)

    @property
    def prompt(self) -> str:
        """The model has seen only whole sentences, so a clause is given a full stop."""
        return self.body + next((mark for mark in self.after if mark in "？！："), "。")

    def fill(self, output: str) -> str:
        # Editions that know only the full stop leave it to the translator to see a question.
        after = self.after.replace("。", "？", 1) if output.endswith("？") else self.after
        return self.before + output.strip(PAUSES) + after


@dataclass(frozen=True)
class Decoding:
    engine: Engine
    vocabulary: Vocabulary
    checker: Checker
    genre: str
    fullness: int
    beam: int
    sharpness: float = 1.0

    def render(self, texts: Iterable[str]) -> dict[str, Rendering]:
        """Translate each distinct text. Its protected spans and quotation marks always come out, each once."""
        frames = {text: _Frame.around(text) for text in texts}
        done = {text: Rendering(text, 1.0) for text, frame in frames.items() if not HAN_CHARACTER.search(frame.body)}
        best = self._search(dict.fromkeys(frame.prompt for text, frame in frames.items() if text not in done))
        for text, frame in frames.items():
            if text not in done:
                found = best[frame.prompt]
                done[text] = Rendering(frame.fill(found.text), found.confidence, found.flags)
        return done | self._in_halves({text: found for text, found in done.items() if found.flags})

    def _search(self, prompts: Collection[str]) -> dict[str, Rendering]:
        """Decode; then pin down what the failures lose; then search more widely, without pins and with them.

        Pins come first: they mend most failures, at a third of a wide search's cost.
        """
        best = self._attempt(dict.fromkeys(prompts, ()), self.beam)
        careful = max(_CAREFUL_BEAM, self.beam)
        tried: set[tuple[str, tuple[str, ...], int]] = {(prompt, (), self.beam) for prompt in prompts}
        for pinning, beam in ((True, self.beam), (False, careful), (True, careful)):
            failed = {
                prompt: tuple(self.checker.to_pin(prompt, found.text)) if pinning else ()
                for prompt, found in best.items()
                if found.flags
            }
            untried = {prompt: pins for prompt, pins in failed.items() if (prompt, pins, beam) not in tried}
            tried.update((prompt, pins, beam) for prompt, pins in untried.items())
            retried = self._attempt(untried, beam)
            best |= {prompt: found for prompt, found in retried.items() if found.badness < best[prompt].badness}
        return best

    def _attempt(self, pins: Mapping[str, Sequence[str]], beam: int) -> dict[str, Rendering]:
        """Return the soundest hypothesis for each prompt in `pins`."""
        results = dict.fromkeys(pins, Rendering("", 0.0, frozenset({Flag.PLACEHOLDER})))
        masked = {prompt: found for prompt in pins if (found := _mask(prompt, pins[prompt]))}
        sources = [self.vocabulary.encode_source(text, self.genre, self.fullness) for text, _ in masked.values()]
        for (prompt, (text, unmask)), hypotheses in zip(masked.items(), self.engine.decode(sources, beam), strict=True):
            candidates = []
            for hypothesis in hypotheses:
                output = self.vocabulary.decode(hypothesis.ids)
                if OPEN_QUOTE not in text and CLOSE_QUOTE not in text:
                    output = output.translate(_NO_QUOTES)
                flags = self.checker.faults(text, output, hypothesis, unmask)
                confidence = math.exp(self.sharpness * hypothesis.log_probability)
                candidates.append(Rendering(output.translate(unmask), confidence, flags))
                if not flags:
                    break
            results[prompt] = min(candidates, key=lambda candidate: candidate.badness)
        return results

    def _in_halves(self, failed: Mapping[str, Rendering]) -> dict[str, Rendering]:
        """Translate the failures half by half, and keep that where it is sounder."""
        cuts, mended = {}, {}
        for text, found in failed.items():
            unusable, _ = found.badness
            if place := clause_break(text):
                cuts[text] = text[:place], text[place:], frozenset[Flag]()
            elif unusable and (place := span_break(text)):
                cuts[text] = text[:place], text[place:], frozenset({Flag.FRAGMENTS})
            elif unusable:
                mended[text] = Rendering(text, 0.0, frozenset({Flag.UNTRANSLATED}))
        halves = self.render(half for *both, _ in cuts.values() for half in both) if cuts else {}
        for text, (left, right, flags) in cuts.items():
            first, second = halves[left], halves[right]
            confidence = (first.confidence * len(left) + second.confidence * len(right)) / len(text)
            joined = Rendering(first.text + second.text, confidence, flags | first.flags | second.flags)
            if joined.badness < failed[text].badness:
                mended[text] = joined
        return mended


def length_read(text: str) -> int:
    """How many characters the model is given for a text."""
    return len(_Frame.around(text).prompt)


def _leading_marks(text: str) -> int:
    marks = _MARKS.match(text)
    return marks.end() if marks else 0


def _mask(prompt: str, pins: Sequence[str]) -> tuple[str, dict[int, str]] | None:
    """Put the model's placeholders for the spans and pins. Return the way back too, or None if they are too many."""
    pinned: dict[int, str] = {}
    if pins:

        def hide(pin: re.Match[str]) -> str:
            pinned[code := _FIRST_PIN + len(pinned)] = pin[0]
            return chr(code)

        prompt = re.sub("|".join(pins), hide, prompt)
    spans = SPAN.findall(prompt)
    if len(spans) > len(PLACEHOLDERS):
        return None
    pairs = list(zip(spans, PLACEHOLDERS, strict=False))
    masked = prompt.translate({ord(span): placeholder for span, placeholder in pairs})
    return masked, {ord(placeholder): span.translate(pinned) for span, placeholder in pairs}
