"""Put an entry's notes on the words that the text has."""

import re
from collections.abc import Iterator

from .candidates import Match
from .letters import Letters

# word, which occurrence of it (stated only if there are several), [pinyin], ：gloss
NOTE = re.compile(r"([^\[：\d]+)(\d*)(?:\[([^\]]+)\])?(?:：(.+))?")


def notes_in(match: Match, letters: Letters) -> Iterator[tuple[range, str, str]]:
    """Yield the letters, pinyin and gloss of each note whose word is in the match."""
    for note in filter(None, map(NOTE.fullmatch, match.entry.notes.split("｜"))):
        word, which, pinyin, gloss = note.groups("")
        places = list(re.compile(re.escape(letters.folding(word))).finditer(letters.text, match.start, match.end))
        if not (which and match.first) and len(places) >= (number := int(which or 1)):
            yield range(*places[number - 1].span()), pinyin, gloss
