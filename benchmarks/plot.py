"""Draw BLEU against speed."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

Curve = Mapping[int, tuple[float, float]]  # lines a second and BLEU, for each beam


def draw(ours: Mapping[str, Curve], peers: Mapping[str, float], copying: float, file: Path) -> None:
    """`ours` has a curve for each model. The peers have random weights, and so only a speed."""
    figure = Figure(figsize=(7, 3.8), layout="constrained")
    axes = figure.subplots()
    for model, curve in ours.items():
        axes.plot(*zip(*curve.values(), strict=True), "o-", label=f"--model {model}")
        for beam, point in curve.items():
            axes.annotate(f"beam {beam}", point, xytext=(0, 7), textcoords="offset points", ha="center", fontsize=8)
    axes.axhline(copying, color="black", linestyle=":", label="copying the source")
    for name, speed in peers.items():
        axes.axvline(speed, color="grey", linewidth=0.8)
        axes.text(speed, copying + 0.3, name, rotation=90, ha="right", va="bottom", fontsize=8, color="dimgrey")
    axes.set(xscale="log", xlabel="Lines a second", ylabel="BLEU")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.margins(0.12)
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    figure.savefig(file, dpi=110)
