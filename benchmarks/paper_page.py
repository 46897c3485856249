"""Write docs/paper.md and its plots from what `guji reproduce` measured.

python benchmarks/paper_page.py [RESULTS.json [FOLDER]]
"""

import json
import sys
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined
from matplotlib.figure import Figure

HERE = Path(__file__).parent
GENRES = ("historical", "non-historical")


def plot_curves(results: dict[str, Any], file: Path) -> bool:
    figure = Figure((9, 3.4), layout="constrained")
    for axes, key, genre in zip(figure.subplots(1, 2), ("figure 5", "figure 6"), GENRES, strict=True):
        axes.set(title=genre, xlabel="Steps", ylabel="Validation BLEU, greedy")
        for number, row in enumerate(results[key]):
            if "curve" in row:
                axes.plot(*zip(*row["curve"], strict=True), f"C{number}.-", label=row["arm"])
                axes.legend(fontsize="small")
    if drawn := any(axes.lines for axes in figure.axes):
        figure.savefig(file, dpi=100)
    return drawn


def ours(row: dict[str, Any], sign: str = "") -> str:
    if row["ours"] is None:
        return str(row["status"])
    if "interval" not in row:
        return plain(row["ours"])
    return "{:{sign}.1f} ({:{sign}.1f} to {:{sign}.1f})".format(row["ours"], *row["interval"], sign=sign)


def plain(value: object) -> str:
    return "" if value is None else str(value).replace("<", r"\<").replace("|", r"\|")


def main(source: Path = HERE / "results/paper.json", folder: Path = HERE.parent / "docs") -> None:
    results = json.loads(source.read_bytes())
    environment = Environment(undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    environment.filters |= {"ours": ours, "plain": plain}
    template = environment.from_string((HERE / "paper_page.md").read_text(encoding="utf-8"))
    page = template.render(
        tables=results, plotted=plot_curves(results, folder / "paper-curves.png"), **results["setup"]
    )
    (folder / "paper.md").write_text(page, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
