"""The translators that serve the page."""

from hashlib import sha256
from threading import Thread

from anyio import CapacityLimiter

from .. import __version__
from ..documents.table import parse_glossary
from ..translator import Translator
from . import limits
from .messages import GLOSSARY
from .questions import PageOptions


class Lanes:
    """Books have an engine and threads of their own, so that a sentence never waits behind one."""

    def __init__(self, model: str | None) -> None:
        self._lanes = [(Translator(model), CapacityLimiter(threads)) for threads in (8, 2)]

    @property
    def stamp(self) -> str:
        """A browser shows a translation that it has kept only while this stays the same."""
        return sha256((__version__ + self._lanes[0][0].fingerprint()).encode()).hexdigest()[:16]

    def choose(self, characters: int, options: PageOptions) -> tuple[Translator, CapacityLimiter]:
        translator, threads = self._lanes[characters > limits.LONGEST_PASSAGE]
        terms = parse_glossary(options.glossary, GLOSSARY) if options.glossary.strip() else {}
        choices = options.model_dump(include={"genre", "script", "notes", "pinyin"})
        return translator.with_options(glossary=terms, memory=options.chosen_memory(), **choices), threads

    def warm_up(self, bare_text: str) -> None:
        """Load all that is loaded on first use, so that the first visitor does not wait."""
        (short, _), (long, _) = self._lanes
        short.with_options(notes=True, pinyin=True, memory=False).translate(bare_text)
        long.translate(bare_text)
        Thread(target=short.parse, args=[bare_text], daemon=True).start()
