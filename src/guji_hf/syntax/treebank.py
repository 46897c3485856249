"""Read the Kyoto treebank and rebuild its clauses to look like a reader's text.

The treebank is traditional, unpunctuated and cut into clauses. Our input is simplified, punctuated,
a sentence at a time, and read as characters.
"""

import gzip
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import conllu
from opencc import OpenCC
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..core.errors import GujiError, explained
from ..core.stages.edges import INSIDE_WORD

_RENAMED = {"obj": "dobj", "root": "ROOT"}
_MOST_CLAUSES = 5
_CURE = "Give a folder with the .conllu files of UD_Classical_Chinese-Kyoto."


@dataclass(frozen=True)
class Word:
    form: str
    tag: str
    head: int  # index in the same tree; the root is its own head
    relation: str


Tree = list[Word]
Chapter = list[Tree]


def read_chapters(folder: Path, *splits: str) -> list[Chapter]:
    """Read the files of the named splits, plain or gzipped, in simplified script."""
    paths = [path for split in splits for path in sorted(folder.glob(f"*-{split}*.conllu*"))]
    if not paths:
        raise GujiError(f"{folder} has no {' or '.join(splits)} file of a treebank. {_CURE}")
    simplify = OpenCC("t2s").convert
    chapters: dict[str, Chapter] = {}
    for path in paths:
        with explained(f"Cannot read {path}", _CURE):
            content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            name = path.name
            for clause in conllu.parse(content.decode("utf-8-sig")):
                name = clause.metadata.get("newdoc id") or name
                tree = [
                    Word(
                        simplify(token["form"]),
                        token["xpos"] or token["upos"],
                        (token["head"] or token["id"]) - 1,
                        _RENAMED.get(token["deprel"], token["deprel"]),
                    )
                    for token in clause
                ]
                chapters.setdefault(f"{path.name}/{name}", []).append(tree)
    return list(chapters.values())


def as_characters(tree: Tree) -> Tree:
    """Give every character a node. A word's first character takes the word's place in the tree."""
    starts = [0]
    for word in tree:
        starts.append(starts[-1] + len(word.form))
    return [
        Word(character, word.tag, start, INSIDE_WORD)
        if position
        else replace(word, form=character, head=starts[word.head])
        for word, start in zip(tree, starts, strict=False)
        for position, character in enumerate(word.form)
    ]


def as_sentence(clauses: Sequence[Tree], rng: random.Random) -> Tree:
    """Join clauses into one punctuated tree, in which each hangs on the one before."""
    sentence: Tree = []
    previous_root = None
    for number, clause in enumerate(clauses, 1):
        offset = len(sentence)
        root = offset + next(index for index, word in enumerate(clause) if word.head == index)
        sentence += [replace(word, head=word.head + offset) for word in clause]
        if previous_root is not None:
            sentence[root] = replace(sentence[root], head=previous_root, relation="parataxis")
        if clause[-1].form in "曰云":
            marks = "："
        elif number < len(clauses):
            marks = "，，，，，，，；"
        else:
            marks = "？？！" if clause[-1].form in "乎哉邪耶与欤" else "。"
        sentence.append(Word(rng.choice(marks), "punct", root, "punct"))
        previous_root = root
    return sentence


def training_trees(chapters: Sequence[Chapter], rng: random.Random, bare_share: float) -> Iterator[Tree]:
    """Yield every clause once: in a punctuated sentence of characters or, for `bare_share`, as annotated."""
    for chapter in chapters:
        start = 0
        while start < len(chapter):
            clauses = chapter[start : start + rng.randint(1, _MOST_CLAUSES)]
            start += len(clauses)
            if rng.random() < bare_share:
                yield from clauses
            else:
                yield as_characters(as_sentence(clauses, rng))


def to_doc(tree: Tree, vocab: Vocab) -> Doc:
    return Doc(
        vocab,
        words=[word.form for word in tree],
        spaces=[False] * len(tree),
        tags=[word.tag for word in tree],
        heads=[word.head for word in tree],
        deps=[word.relation for word in tree],
    )
