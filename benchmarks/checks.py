"""How often each check fires on the validation split: python benchmarks/checks.py CORPUS [SAMPLE] [MODEL]

It counts on the model's first, greedy attempts and on the references, and prints SAMPLE firings of each rule to read.
"""

import random
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from guji_hf import Flag, Translator
from guji_hf.core.decode.checks import RULES, Checker, Decoded
from guji_hf.core.decode.engine import Hypothesis
from guji_hf.core.stages.name_memory import NameMemory
from guji_hf.corpus.prepare import load_corpus
from guji_hf.evaluation.bleu import comparable


class Checked(NamedTuple):
    source: str
    output: str
    broken: dict[str, list[str]]


class Recorder(Checker):
    """Notes what a checker finds and reports no fault, so that nothing is tried again."""

    def __init__(self, checker: Checker) -> None:
        self.checker, self.seen = checker, list[Checked]()

    def faults(self, masked: str, written: str, hypothesis: Hypothesis, unmask: Mapping[int, str]) -> frozenset[Flag]:
        texts = masked.translate(unmask), written.translate(unmask)
        self.seen.append(Checked(*texts, self.checker.broken(*texts, Decoded(masked, written, hypothesis))))
        return frozenset()


def first_attempts(translator: Translator, checker: Checker, sources: list[str]) -> list[Checked]:
    network, recorder = translator.pipeline.network, Recorder(checker)
    decodings = {route: replace(own, checker=recorder, beam=1) for route, own in network.decodings.items()}
    pipeline = replace(translator.pipeline, stages=[], network=replace(network, decodings=decodings))
    list(pipeline.translate(sources, "document"))
    return sorted(recorder.seen, key=lambda one: (one.source, one.output))


def references(translator: Translator, checker: Checker, sources: list[str], targets: list[str]) -> list[Checked]:
    """Each source gets the surnames that the model would be given."""
    memory, normalise = NameMemory(translator.components.name_weights), translator.components.vocabulary.normalise
    prompts = (memory.complete(normalise(source)) for source in comparable(sources))
    pairs = zip(prompts, map(normalise, comparable(targets)), strict=True)
    return [Checked(*pair, checker.broken(*pair)) for pair in pairs]


def main(corpus: str, sample: str = "5", model: str | None = None) -> None:
    pairs, translator = load_corpus(Path(corpus))["validation"][:], Translator(model)
    checker = next(iter(translator.pipeline.network.decodings.values())).checker
    attempts = first_attempts(translator, checker, pairs["source"])
    human = references(translator, checker, pairs["source"], pairs["target"])
    print(f"rule\tof {len(attempts)} first attempts\tof {len(human)} references")
    for name in (*RULES, "any"):
        counts = [
            sum(name in one.broken if name in RULES else bool(one.broken) for one in own) for own in (attempts, human)
        ]
        print(f"{name}\t{counts[0]} ({counts[0] / len(attempts):.2%})\t{counts[1]} ({counts[1] / len(human):.2%})")
    for name in RULES:
        fired = [one for one in attempts if name in one.broken]
        for source, output, broken in random.Random(0).sample(fired, min(int(sample), len(fired))):
            print(name, source, output, " ".join(broken[name]).strip(), sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
