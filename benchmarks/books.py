"""Time and memory against a book's length: python benchmarks/books.py BOOK.txt 50000 300000

The fast translator gets the book's first so many characters, and the best one an even tenth of their lines.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import GUJI, MODELS, cost

STRIDES = {"fast": 1, "best": 10}


def measure(model: str, text: str) -> None:
    with TemporaryDirectory() as scratch:
        book = Path(scratch, "book.txt")
        book.write_text(text, encoding="utf-8")
        taken, memory = cost(
            GUJI, "translate", "--model", model, "--no-memory", "-i", book, "-o", book.with_suffix(".html")
        )
    speed = f"{taken:.0f} s\t{len(text) / taken:.0f} a second"
    print(f"{model}\t{len(text):,} characters\t{speed}\t{memory:.0f} MB", flush=True)


if __name__ == "__main__":
    for model in MODELS:
        cost(GUJI, "translate", "--model", model, "--no-memory", "学而时习之")  # fills the cache
        for wanted in map(int, sys.argv[2:]):
            with Path(sys.argv[1]).open(encoding="utf-8") as whole:
                measure(model, "".join(whole.read(wanted).splitlines(keepends=True)[:: STRIDES[model]]))
