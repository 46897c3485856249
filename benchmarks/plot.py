"""Draw BLEU against speed."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter


def draw(ours: Mapping[int, tuple[float, float]], peers: Mapping[str, float], copying: float, file: Path) -> None:
    """`ours` has lines a second and BLEU for each beam. The peers have random weights, and so only a speed."""
    figure = Figure(figsize=(7, 3.8), layout="constrained")
    axes = figure.subplots()
    axes.plot(*zip(*ours.values(), strict=True), "o-", color="firebrick", label="guji translate --lines")
    for beam, point in ours.items():
        axes.annotate(f"beam {beam}", point, xytext=(0, 7), textcoords="offset points", ha="center", fontsize=8)
    axes.axhline(copying, color="black", linestyle=":", label="copying the source")
    for name, speed in peers.items():
        axes.axvline(speed, color="grey", linewidth=0.8)
        axes.text(speed, copying + 0.3, name, rotation=90, ha="right", va="bottom", fontsize=8, color="dimgrey")
    axes.set(xscale="log", xlabel="Lines a second", ylabel="BLEU")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.margins(0.12)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    figure.savefig(file, dpi=110)
