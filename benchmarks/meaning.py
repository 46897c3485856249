"""Print the same 100 sentences with a model's translations, to be read: benchmarks/meaning.py CORPUS OUTSIDE [MODEL]

Half are from OUTSIDE, a file of pairs, and a quarter from each genre of the corpus's validation split.
"""

import random
import sys
from pathlib import Path

from guji_hf import Translator
from guji_hf.core.stages.routing import GENRES
from guji_hf.corpus.prepare import load_corpus
from guji_hf.documents.table import read_rows


def main(corpus: str, outside: str, model: str = "best") -> None:
    rng, validation = random.Random(0), load_corpus(Path(corpus))["validation"].to_list()
    pairs = rng.sample([(row.source, row.target) for row in read_rows(Path(outside))], 50)
    for genre in GENRES:
        pairs += rng.sample([(row["source"], row["target"]) for row in validation if row["genre"] == genre], 25)
    results = Translator(model, memory=False).translate_each([source for source, _ in pairs], context=False)
    for number, ((source, reference), result) in enumerate(zip(pairs, results, strict=True), 1):
        print(number, source, result.text, reference, sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
