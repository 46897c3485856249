"""Time the installed `guji` command and the Python API: python benchmarks/speed.py LINES.txt

LINES.txt has one Classical Chinese sentence a line, in UTF-8. Memory is measured on Linux and macOS only.
"""

import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

SENTENCE = "学而时习之，不亦说乎？"
GUJI = str(Path(sys.executable).with_name("guji"))


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def run(*command: str, stdin: str = "") -> None:
    subprocess.run(command, input=stdin.encode(), capture_output=True, check=True)


def peak_memory() -> str:
    """Of the largest command run so far."""
    if sys.platform == "win32":
        return "not measured"
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return f"{resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit / 1e6:.0f} MB"


def main(lines: Path) -> None:
    print(f"{platform.platform()}, {os.cpu_count()} cores")
    floor = seconds(partial(run, sys.executable, "-c", "import ctranslate2, tokenizers"), 7)
    print(f"import ctranslate2, tokenizers\t{floor:.2f} s")
    for name, repeats in (("first ever launch", 1), ("launch to first sentence", 7)):
        taken = seconds(partial(run, GUJI, "translate", SENTENCE), repeats)
        print(f"{name}\t{taken:.2f} s\t{taken / floor:.1f}x\t{peak_memory()}")

    text = lines.read_text(encoding="utf-8")
    bare = text.translate(dict.fromkeys(map(ord, "，。、；：？！ ")))
    for command, source in (("translate", text), ("punctuate", bare)):
        taken = seconds(partial(run, GUJI, command, "--lines", stdin=source))
        rates = f"{len(text.splitlines()) / taken:.0f} lines/s\t{len(source) / taken:.0f} characters/s"
        print(f"guji {command}\t{rates}\t{peak_memory()}")

    from guji_hf import Translator

    translator = Translator()
    each = [seconds(partial(translator.translate, line)) for line in text.splitlines()[:200]]
    print(f"one sentence in a warm process\t{1000 * median(each):.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["GUJI_CACHE"]:
        main(Path(sys.argv[1]))
