"""One self-contained page, with source and translation side by side."""

from collections.abc import Iterable, Iterator
from typing import Any

from .passage import Passage
from .templating import TEMPLATES, filled


def as_html(passages: Iterable[Passage], title: str, language: str) -> Iterator[str]:
    return filled("page.html", passages=passages, title=title, language=language)


def as_fragment(passage: Passage, number: int, language: str) -> str:
    """The rows of one passage, as the page has them."""
    macros: Any = TEMPLATES.get_template("passage.html").module
    return str(macros.passage(passage, number, language))
