"""Time every interface beside the paper's architecture: python benchmarks/speed.py LINES.txt

LINES.txt has one Classical Chinese sentence a line, in UTF-8. The slower contestants get an even sample.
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


def commands(file: Path, scratch: Path) -> None:
    floor = median(cost(sys.executable, "-c", "import ctranslate2, tokenizers").seconds for _ in range(5))
    print(f"import ctranslate2, tokenizers\t{floor:.2f} s")
    launches = [cost(GUJI, "translate", SENTENCE) for _ in range(6)]
    for name, (taken, memory) in (("first launch ever", launches[0]), ("launch", sorted(launches[1:])[2])):
        print(f"{name}\t{taken:.2f} s\t{taken / floor:.1f}x\t{memory:.0f} MB")

    text, bare = file.read_text(encoding="utf-8"), scratch / "bare.txt"
    bare.write_text(text.translate(dict.fromkeys(map(ord, "，。、；：？！ "))), encoding="utf-8")
    cost(GUJI, "punctuate", "学而时习之")  # fills the cache
    for name, arguments in {
        "translate --lines": ["-i", file],
        "translate": ["-i", file, "-o", scratch / "book.html"],
        "classify --lines": ["-i", file],
        "punctuate --lines": ["-i", bare],
    }.items():
        taken, memory = cost(GUJI, *name.split(), *map(str, arguments))
        print(f"guji {name}\t{len(text.splitlines()) / taken:.0f} lines/s\t{memory:.0f} MB", flush=True)


def warm(name: str, work: Callable[[Sequence[str]], object], lines: Sequence[str]) -> None:
    alone = median(seconds(partial(work, [line])) for line in lines[:: 1 + len(lines) // 25])
    print(
        f"{name}\t{len(lines) / seconds(partial(work, lines)):.1f} lines/s\t{1000 * alone:.1f} ms for one", flush=True
    )


def libraries(lines: Sequence[str]) -> None:
    import peer

    from guji_hf import Translator
    from guji_hf.core.routing import evidence
    from guji_hf.hub.export import two_stage_model

    translator, tenth = Translator(), lines[::10]
    warm("Translator.translate_each", lambda texts: list(translator.translate_each(texts)), lines)
    warm("the router within that", partial(evidence, translator.path.genre_model), lines)
    warm("the full classifier", partial(evidence, translator.full_classifier), tenth)
    warm("AutoModel", two_stage_model(translator.stored).translate, lines[::3])
    warm("peer in CTranslate2, beam 5", peer.in_ctranslate2(5), lines[::3])
    warm("peer in CTranslate2, greedy", peer.in_ctranslate2(1), lines[::3])
    warm("peer in transformers, beam 5", peer.in_transformers(5), lines[::30])


if __name__ == "__main__":
    print(f"{platform.platform()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as os.environ["GUJI_CACHE"]:
        commands(Path(sys.argv[1]), Path(os.environ["GUJI_CACHE"]))
        libraries(Path(sys.argv[1]).read_text(encoding="utf-8").splitlines())
