"""Bytes to text."""

import chardet

from ..core.errors import GujiError

_ENCODINGS = ["utf-8", "utf-8-sig", "gb18030", "cp950", "utf-16", "utf-16-le", "utf-16-be"]


def decode(content: bytes, name: str, encoding: str | None = None) -> str:
    """`name` says in a message where the bytes came from."""
    encoding = (
        encoding
        or chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS, no_match_encoding="utf-8")[
            "encoding"
        ]
    )
    if not encoding:
        raise GujiError(f"{name} is not plain text. Save it as a text file in UTF-8.")
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except LookupError as error:
        raise GujiError(f"There is no encoding {encoding}. Try utf-8, gb18030, big5 or utf-16.") from error
    except UnicodeError as error:
        raise GujiError(
            f"{name} is not valid {encoding} ({error}). Save it as UTF-8, or give its --encoding."
        ) from error
