"""Which characters count as the same. The tables are the anthology's own, so no model's vocabulary bears on a key."""

from functools import cache
from pathlib import Path

VARIANTS_FILE, LOANS_FILE = "variants.txt", "loans.txt"


class Folding:
    """Each table has a group of characters on each line."""

    def __init__(self, variants: str, loans: str) -> None:
        self._standard = {ord(other): group[0] for group in variants.split() for other in group[1:]}
        self.loans: dict[str, str] = {}  # what another edition may print for a folded character, in the same sense
        for group in self(loans).split():
            for character in group:
                self.loans[character] = self.loans.get(character, "") + group.replace(character, "")

    def __call__(self, text: str) -> str:
        """With one form for all the scripts and variants of a character. The length does not change."""
        return text.translate(self._standard)


@cache
def open_folding(folder: Path) -> Folding:
    return Folding(*((folder / name).read_text(encoding="utf-8") for name in (VARIANTS_FILE, LOANS_FILE)))
