"""A dictionary entry, as text."""

from ..core.errors import GujiError
from ..core.text.characters import han_only
from ..core.text.script import to_traditional
from ..core.text.vocabulary import Vocabulary
from ..engines.folder import BUNDLED
from .dictionary import dictionary

_LONGEST_QUERY = 20


def entry_text(typed: str, traditional: bool = False) -> str:
    """The word as typed, then a line for each sense: its number, reading, gloss and examples."""
    word = Vocabulary.load(BUNDLED / "translator").normalise(han_only(typed))
    if not 0 < len(word) <= _LONGEST_QUERY:
        raise GujiError("Give one Chinese character or word, such as: guji lookup 说")
    if word not in dictionary():
        raise GujiError(_missing(han_only(typed), word))
    senses = "".join(
        f"{number:>2}. {sense.pinyin}  {sense.gloss}" + (f"  例：{'、'.join(sense.cues)}" if sense.cues else "") + "\n"
        for number, sense in enumerate(dictionary()[word], 1)
    )
    return f"{han_only(typed)}\n{to_traditional(senses, '', '') if traditional else senses}"


def _missing(typed: str, word: str) -> str:
    from .syllables import usual_reading

    if parts := dict.fromkeys(own for own, standard in zip(typed, word, strict=True) if standard in dictionary()):
        return f"The dictionary has no entry for {typed}. Look up its characters: {' '.join(parts)}"
    reading = " ".join(filter(None, map(usual_reading, word)))
    return f"The dictionary has no entry for {typed}." + (f" Its usual reading is {reading}." if reading else "")
