"""Write the checks' tables from a prepared corpus: python scripts/check_tables.py CORPUS"""

import sys
from pathlib import Path

from guji_hf.core.decode import check_tables
from guji_hf.corpus.check_tables import as_module
from guji_hf.corpus.prepare import load_corpus

if __name__ == "__main__":
    pairs = load_corpus(Path(sys.argv[1]))["train"]
    Path(check_tables.__file__).write_bytes(as_module(pairs["source"][:], pairs["target"][:]).encode())
