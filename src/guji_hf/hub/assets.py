"""The card templates and the Space, which stand at the top of a clone and inside an installed package."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
_ASSETS = PACKAGE if (PACKAGE / "hub_cards").is_dir() else PACKAGE.parents[1]
CARDS, SPACE = _ASSETS / "hub_cards", _ASSETS / "spaces"
