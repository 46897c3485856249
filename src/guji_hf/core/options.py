"""The choices that every interface offers."""

from typing import Any, Literal, get_args

from .errors import GujiError

EngineName = Literal["ct2", "torch"]
Device = Literal["auto", "cpu", "cuda"]
GenreChoice = Literal["auto", "historical", "non-historical", "none"]
Script = Literal["simplified", "traditional"]
WIDEST_BEAM = 16


def check_choice(value: str, choices: Any) -> None:
    if value not in get_args(choices):
        raise GujiError(f"{value!r} is not one of {', '.join(get_args(choices))}.")
