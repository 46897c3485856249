"""Time every interface beside the paper's architecture: python benchmarks/speed.py LINES.txt REFERENCES.txt

LINES.txt has one Classical Chinese sentence a line, in UTF-8, and REFERENCES.txt their translations.
Each contestant gets an even sample, the slower a smaller one. BLEU against speed is drawn in docs/speed.png.
"""

import os
import platform
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from timing import GUJI, MODELS, cost, evenly, seconds

SENTENCE = "学而时习之，不亦说乎？"
PLOT = Path(__file__).parents[1] / "docs" / "speed.png"
PEER = "peer in CTranslate2, beam 5"  # the one that speeds are given in multiples of


class Trial(NamedTuple):
    lines: int  # for the command
    warm_lines: int  # for the libraries
    beams: Sequence[int]


TRIALS = {"fast": Trial(3_000, 750, (1, 2, 5)), "best": Trial(500, 125, (1,))}


class Run(NamedTuple):
    rate: float  # lines a second
    output: list[str]


def launches(model: str, floor: float) -> None:
    costs = [cost(GUJI, "translate", "--model", model, "--no-memory", SENTENCE) for _ in range(4)]
    for name, (taken, memory) in (("first launch ever", costs[0]), ("launch", sorted(costs[1:])[1])):
        print(f"{model}\t{name}\t{taken:.2f} s\t{taken / floor:.1f}x\t{memory:.0f} MB", flush=True)


def command(model: str, words: str, lines: Sequence[str], scratch: Path) -> Run:
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        given, output = Path(folder, "given.txt"), Path(folder, "output.txt")
        given.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
        taken, memory = cost(GUJI, *words.split(), "--model", model, "-i", given, "-o", output)
        print(f"{model}\tguji {words}\t{len(lines) / taken:.1f} lines/s\t{memory:.0f} MB", flush=True)
        return Run(len(lines) / taken, lines_of(output))


def commands(model: str, lines: Sequence[str], scratch: Path) -> dict[int, Run]:
    """Return the translation at each beam."""
    cost(GUJI, "punctuate", "--model", model, "学而时习之")  # fills the cache
    translate = "translate --no-memory --lines --beam"
    runs = {beam: command(model, f"{translate} {beam}", lines, scratch) for beam in TRIALS[model].beams}
    command(model, "classify --lines", lines, scratch)
    no_pauses = dict.fromkeys(map(ord, "，。、；：？！ "))
    command(model, "punctuate --lines", [line.translate(no_pauses) for line in lines], scratch)
    return runs


def warm(name: str, work: Callable[[Sequence[str]], object], lines: Sequence[str]) -> float:
    alone = median(seconds(partial(work, [line])) for line in evenly(lines, 7))
    taken = seconds(partial(work, lines))
    rates = f"{len(lines) / taken:.1f} lines/s\t{sum(map(len, lines)) / taken:.0f} characters/s"
    print(f"{name}\t{rates}\t{1000 * alone:.1f} ms for one", flush=True)
    return len(lines) / taken


def libraries(model: str, lines: Sequence[str]) -> None:
    from guji_hf import Translator
    from guji_hf.core.stages.routing import evidence
    from guji_hf.hub.export import two_stage_model

    translator = Translator(model, memory=False)
    warm(f"{model}\tTranslator.translate_each", lambda texts: list(translator.translate_each(texts)), lines)
    warm(f"{model}\tAutoModel", partial(two_stage_model(translator.stored).translate, memory=False), lines)
    if model == MODELS[-1]:
        warm("the router", partial(evidence, translator.components.genre_model), lines)
        warm("the full classifier", partial(evidence, translator.full_classifier), lines)


def peers(lines: Sequence[str]) -> dict[str, float]:
    """Return their lines a second."""
    import peer

    return {
        name: warm(name, work, evenly(lines, count))
        for name, work, count in (
            (PEER, peer.in_ctranslate2(5), 640),
            ("peer in CTranslate2, greedy", peer.in_ctranslate2(1), 640),
            ("peer in transformers, beam 5", peer.in_transformers(5), 64),
        )
    }


def main(lines: Sequence[str], references: Sequence[str], scratch: Path) -> None:
    floor = median(cost(sys.executable, "-c", "import ctranslate2, tokenizers").seconds for _ in range(5))
    print(f"import ctranslate2, tokenizers\t{floor:.2f} s")
    runs = {}
    for model in MODELS:
        launches(model, floor)
        runs[model] = commands(model, evenly(lines, TRIALS[model].lines), scratch)
    for model in MODELS:
        libraries(model, evenly(lines, TRIALS[model].warm_lines))
    rates = peers(lines)

    from plot import draw

    from guji_hf.evaluation.bleu import character_bleu

    ours: dict[str, dict[int, tuple[float, float]]] = {model: {} for model in MODELS}
    for model in MODELS:
        for beam, (rate, output) in runs[model].items():
            score = character_bleu(output, evenly(references, TRIALS[model].lines))
            ours[model][beam] = rate, score
            print(f"{model}\tbeam {beam}\t{rate / rates[PEER]:.2f}x the peer\tBLEU {score:.1f} on {len(output)} lines")
    draw(ours, rates, character_bleu(lines, references), PLOT)


def lines_of(file: Path) -> list[str]:
    return file.read_text(encoding="utf-8").splitlines()


if __name__ == "__main__":
    print(f"{platform.platform()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as os.environ["GUJI_CACHE"]:
        main(lines_of(Path(sys.argv[1])), lines_of(Path(sys.argv[2])), Path(os.environ["GUJI_CACHE"]))
