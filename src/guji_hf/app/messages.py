"""The library's refusals in both of the page's languages."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from ..core.errors import GujiError

GLOSSARY = "The glossary"
_LONGEST = 1_000  # characters; a message may quote the user's text
_FIELDS = {"glossary": GLOSSARY, "source": "This sentence", "text": "This sentence", "name": "The file's name"}


@cache
def catalogue() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def worded(message: str) -> tuple[str, str]:
    """In Chinese and in English. A cure that names a flag of the command gives way to one for the page."""
    for opening, given in catalogue()["refusals"].items():
        if found := re.match(re.escape(opening).replace(r"\{\}", "(.+?)"), message[:_LONGEST], re.DOTALL):
            chinese, *english = [given] if isinstance(given, str) else given
            values = found.groups()
            return chinese.format(*map(_in_chinese, values)), english[0].format(*values) if english else message
    return catalogue()["unknown"].format(message), message


def invalid_field(error: Mapping[str, Any]) -> GujiError:
    """From one of pydantic's errors."""
    field = error["loc"][-1]
    if error["type"] == "string_too_long":
        name = _FIELDS.get(field, f"The {field}")
        return GujiError(f"{name} has over {error['ctx']['max_length']:,} characters. Shorten it.")
    return GujiError(f"The request is not valid ({field}: {error['msg']}). Reload the page.")


def skipped_things(counts: Mapping[str, int]) -> tuple[str, str]:
    chinese = "、".join(f"{_in_chinese(thing)} × {count}" for thing, count in counts.items())
    return chinese, ", ".join(f"{thing} × {count}" for thing, count in counts.items())


def _in_chinese(value: str) -> str:
    """A term, or a place such as `a.csv, line 3`. The user's own words stay as they are."""
    name, line = found.groups() if (found := re.fullmatch(r"(.*), line (\d+)", value)) else (value, "")
    return catalogue()["terms"].get(name, name) + (f" 第 {line} 行" if line else "")
