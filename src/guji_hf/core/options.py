"""The choices that every interface offers."""

from typing import Literal

EngineName = Literal["ct2", "torch"]
Device = Literal["auto", "cpu", "cuda"]
GenreChoice = Literal["auto", "historical", "non-historical"]
Script = Literal["simplified", "traditional"]
WIDEST_BEAM = 16
