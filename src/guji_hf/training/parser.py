"""Train the dependency parser. Its network is spaCy's, not PyTorch's, so spaCy takes the steps."""

import logging
import random
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.batchers import minibatch_by_words
from spacy.util import fix_random_seed
from thinc.api import Adam

from ..core.storage import atomic_folder, check_replaceable
from ..syntax.treebank import Tree, read_chapters, to_doc, training_trees
from .recipe import ParserRecipe

log = logging.getLogger(__name__)
_HOLD_OUT_EVERY = 20  # chapters; these choose the epoch to keep
_BATCH_WORDS = 400


def train_parser(recipe: ParserRecipe, treebank: Path, output: Path, seed: int) -> None:
    check_replaceable(output, "parser")
    chapters = read_chapters(treebank, "train", "dev")
    test = [clause for chapter in read_chapters(treebank, "test") for clause in chapter]
    held_out = [clause for chapter in chapters[1::_HOLD_OUT_EVERY] for clause in chapter]
    del chapters[1::_HOLD_OUT_EVERY]

    fix_random_seed(seed)
    rng = random.Random(seed)
    nlp = _blank_pipeline(recipe)
    nlp.initialize(lambda: _examples(nlp, training_trees(chapters, random.Random(seed), recipe.bare_share)))
    optimizer = Adam(L2=0.01, use_averages=True)
    best_uas, best_weights = -1.0, b""
    for epoch in range(recipe.epochs):
        optimizer.learn_rate = 2e-3 * (1 - epoch / recipe.epochs)
        examples = _examples(nlp, training_trees(chapters, rng, recipe.bare_share))
        rng.shuffle(examples)
        for batch in minibatch_by_words(examples, _BATCH_WORDS):
            nlp.update(batch, drop=recipe.dropout, sgd=optimizer)
        with nlp.use_params(optimizer.averages):
            uas = attachment_scores(nlp, held_out)["uas"]
            if uas > best_uas:
                best_uas, best_weights = uas, nlp.to_bytes()
        log.info("parser: epoch %d of %d, held-out UAS %.1f", epoch + 1, recipe.epochs, uas)

    nlp.from_bytes(best_weights)
    scores = attachment_scores(nlp, test)
    log.info("parser: test UAS %.1f, LAS %.1f", scores["uas"], scores["las"])
    with atomic_folder(output, "parser", recipe=recipe.model_dump(), test=scores) as draft:
        nlp.to_disk(draft)


def attachment_scores(nlp: Language, trees: list[Tree]) -> dict[str, float]:
    """Percent of gold words given the right head (UAS), and also the right relation (LAS)."""
    parsed = nlp.pipe(example.predicted for example in _examples(nlp, trees))
    marks = [
        (token.head.i == word.head, token.dep_ == word.relation)
        for doc, tree in zip(parsed, trees, strict=True)
        for token, word in zip(doc, tree, strict=True)
    ]
    return {
        "uas": round(100 * sum(head for head, _ in marks) / len(marks), 2),
        "las": round(100 * sum(map(all, marks)) / len(marks), 2),
    }


def _examples(nlp: Language, trees: Iterable[Tree]) -> list[Example]:
    gold = (to_doc(tree, nlp.vocab) for tree in trees)
    return [Example(Doc(nlp.vocab, [token.text for token in doc], [False] * len(doc)), doc) for doc in gold]


def _blank_pipeline(recipe: ParserRecipe) -> Language:
    """A parser and a tagger on one encoder: learning the treebank's fine tags helps the parser."""
    nlp = spacy.blank("zh")  # splits into characters
    nlp.meta.update(name="guji_parser", license="CC BY-SA 4.0", sources=[{"name": "UD_Classical_Chinese-Kyoto"}])
    encoder: dict[str, Any] = {
        "@architectures": "spacy.Tok2Vec.v2",
        "embed": {
            "@architectures": "spacy.MultiHashEmbed.v2",
            "width": recipe.width,
            "attrs": ["NORM", "PREFIX", "LENGTH"],
            "rows": [3000, 2000, 20],
            "include_static_vectors": False,
        },
        "encode": {
            "@architectures": "spacy.MaxoutWindowEncoder.v2",
            "width": recipe.width,
            "depth": recipe.depth,
            "window_size": 1,
            "maxout_pieces": 3,
        },
    }
    listener = {"@architectures": "spacy.Tok2VecListener.v1", "width": recipe.width}
    nlp.add_pipe("tok2vec", config={"model": encoder})
    nlp.add_pipe("tagger", config={"model": {"@architectures": "spacy.Tagger.v2", "tok2vec": listener}})
    parser = {
        "@architectures": "spacy.TransitionBasedParser.v2",
        "state_type": "parser",
        "extra_state_tokens": False,
        "hidden_width": recipe.width,
        "maxout_pieces": 2,
        "use_upper": True,
        "tok2vec": listener,
    }
    nlp.add_pipe("parser", config={"model": parser, "min_action_freq": 1})
    return nlp
