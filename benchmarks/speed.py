"""Time every interface beside the paper's architecture: python benchmarks/speed.py LINES.txt REFERENCES.txt

LINES.txt has one Classical Chinese sentence a line, in UTF-8, and REFERENCES.txt their translations.
The slower contestants get an even sample. BLEU against speed is drawn in docs/speed.png.
"""

import os
import platform
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median

from timing import GUJI, cost, seconds

SENTENCE = "学而时习之，不亦说乎？"
BEAMS = (1, 2, 5)
PLOT = Path(__file__).parents[1] / "docs" / "speed.png"


def commands(file: Path, scratch: Path) -> dict[int, float]:
    """Return the lines a second at each beam, whose translations are left in `scratch`."""
    floor = median(cost(sys.executable, "-c", "import ctranslate2, tokenizers").seconds for _ in range(5))
    print(f"import ctranslate2, tokenizers\t{floor:.2f} s")
    launches = [cost(GUJI, "translate", "--no-memory", SENTENCE) for _ in range(6)]
    for name, (taken, memory) in (("first launch ever", launches[0]), ("launch", sorted(launches[1:])[2])):
        print(f"{name}\t{taken:.2f} s\t{taken / floor:.1f}x\t{memory:.0f} MB")

    text, bare = file.read_text(encoding="utf-8"), scratch / "bare.txt"
    bare.write_text(text.translate(dict.fromkeys(map(ord, "，。、；：？！ "))), encoding="utf-8")
    cost(GUJI, "punctuate", "学而时习之")  # fills the cache
    by_beam = {beam: f"translate --lines --beam {beam}" for beam in BEAMS}
    rates = {}
    for name, arguments in {
        **{name: ["--no-memory", "-i", file, "-o", scratch / f"{beam}.txt"] for beam, name in by_beam.items()},
        "translate": ["--no-memory", "-i", file, "-o", scratch / "book.html"],
        "classify --lines": ["-i", file],
        "punctuate --lines": ["-i", bare],
    }.items():
        taken, memory = cost(GUJI, *name.split(), *map(str, arguments))
        rates[name] = len(text.splitlines()) / taken
        print(f"guji {name}\t{rates[name]:.0f} lines/s\t{memory:.0f} MB", flush=True)
    return {beam: rates[name] for beam, name in by_beam.items()}


def warm(name: str, work: Callable[[Sequence[str]], object], lines: Sequence[str]) -> float:
    alone = median(seconds(partial(work, [line])) for line in lines[:: 1 + len(lines) // 25])
    rate = len(lines) / seconds(partial(work, lines))
    print(f"{name}\t{rate:.1f} lines/s\t{1000 * alone:.1f} ms for one", flush=True)
    return rate


def libraries(lines: Sequence[str]) -> dict[str, float]:
    """Return the peers' lines a second."""
    import peer

    from guji_hf import Translator
    from guji_hf.core.stages.routing import evidence
    from guji_hf.hub.export import two_stage_model

    translator, tenth = Translator(memory=False), lines[::10]
    warm("Translator.translate_each", lambda texts: list(translator.translate_each(texts)), lines)
    warm("the router within that", partial(evidence, translator.components.genre_model), lines)
    warm("the full classifier", partial(evidence, translator.full_classifier), tenth)
    warm("AutoModel", partial(two_stage_model(translator.stored).translate, memory=False), lines[::3])
    return {
        name: warm(name, work, sample)
        for name, work, sample in (
            ("peer in CTranslate2, beam 5", peer.in_ctranslate2(5), lines[::3]),
            ("peer in CTranslate2, greedy", peer.in_ctranslate2(1), lines[::3]),
            ("peer in transformers, beam 5", peer.in_transformers(5), lines[::30]),
        )
    }


def main(sources: Path, references: Path, scratch: Path) -> None:
    rates = commands(sources, scratch)
    peers = libraries(lines_of(sources))

    from plot import draw

    from guji_hf.evaluation.bleu import character_bleu

    def bleu(file: Path) -> float:
        return character_bleu(lines_of(file), lines_of(references))

    ours = {beam: (rate, bleu(scratch / f"{beam}.txt")) for beam, rate in rates.items()}
    for beam, (_, score) in ours.items():
        print(f"beam {beam}\tBLEU {score:.1f}")
    draw(ours, peers, bleu(sources), PLOT)


def lines_of(file: Path) -> list[str]:
    return file.read_text(encoding="utf-8").splitlines()


if __name__ == "__main__":
    print(f"{platform.platform()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as os.environ["GUJI_CACHE"]:
        main(Path(sys.argv[1]), Path(sys.argv[2]), Path(os.environ["GUJI_CACHE"]))
