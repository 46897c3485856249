"""The templates of the HTML and XML formats. Every value is escaped, so a user's text stays text."""

import re
from collections.abc import Iterator
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from .. import __version__
from .book import note_mark
from .passage import ORIGINS, REASONS

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_BUFFERED_PIECES = 500

TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
TEMPLATES.globals.update(ORIGINS=ORIGINS, REASONS=REASONS, VERSION=__version__, note_mark=note_mark)


def filled(template: str, **values: Any) -> Iterator[str]:
    stream = TEMPLATES.get_template(template).stream(**values)
    stream.enable_buffering(_BUFFERED_PIECES)
    return (_NOT_IN_XML.sub(" ", piece) for piece in stream)
