"""Time and memory against a book's length: python benchmarks/books.py BOOK.txt 500000 5000000"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import GUJI, cost

if __name__ == "__main__":
    cost(GUJI, "translate", "--no-memory", "学而时习之")  # fills the cache
    with TemporaryDirectory() as scratch, Path(sys.argv[1]).open(encoding="utf-8") as whole:
        for wanted in map(int, sys.argv[2:]):
            whole.seek(0)
            characters = Path(scratch, "book.txt").write_text(whole.read(wanted), encoding="utf-8")
            taken, memory = cost(
                GUJI, "translate", "--no-memory", "-i", Path(scratch, "book.txt"), "-o", Path(scratch, "book.html")
            )
            print(
                f"{characters:,} characters\t{taken:.0f} s\t{characters / taken:.0f} a second\t{memory:.0f} MB",
                flush=True,
            )
