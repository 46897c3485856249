"""What the paper reports. Pairs are historical, then non-historical."""

from typing import Any, NamedTuple

CLASSIFIERS: dict[str, dict[str, Any]] = {  # Table 5, in percent
    "BERT": {"accuracy": 84.5, "recall": 94.0, "f1": 89.0},
    "BERT-GCN": {"accuracy": 87.6, "recall": 86.8, "f1": 87.2},
    "BERT-GCN-LSTM": {"accuracy": 89.5, "recall": 91.4, "f1": 89.6, "confusion": [[727, 100], [68, 705]]},
}
FUSIONS = {  # Tables 7 and 8, at beam 5
    "concatenation": (29.5, 21.0),
    "weighted-sum": (29.3, 20.8),
    "self-attention": (29.4, 20.9),
    "gate": (29.2, 20.9),
    "nonlinear": (29.3, 20.7),
    "convolution": (29.1, 20.8),
}
BEAMS = {1: (29.1, 20.9), 2: (29.4, 21.0), 3: (29.3, 21.1), 4: (29.3, 21.2), 5: (29.5, 21.0)}  # Tables 9 and 10
CHOSEN_BEAMS = {"historical": 5, "non-historical": 4}
ABLATIONS = {  # Table 12
    "T-mix": 20.1,
    "T+G-mix": 22.2,
    "T+E+G-mix": 22.8,
    "T-historical": 28.8,
    "T+E-historical": 29.5,
    "T-non-historical": 20.8,
    "T+E-non-historical": 21.2,
}


class Example(NamedTuple):
    source: str
    reference: str
    outputs: dict[str, str]  # by embedding


EXAMPLES = (  # Tables 13 and 14
    Example(
        "会参掌虽繁，教授不阙。",
        "虽然权会掌管的事情很多，但从不中断教书。",
        {
            "random": "恰巧参掌管虽然，教授不缺。",
            "CBOW": "恰逢参与掌管制度，教授没有缺。",
            "Entropy-SkipBERT": "适逢参与掌管繁琐的事务，教授不缺。",
        },
    ),
    Example(
        "圣君独有之，故能述仁义于天下。",
        "只有圣明的君主明白这个道理，所以他在天下能继承仁义。",
        {
            "random": "圣明的君主只是有这<unk>，所以能在于天下自称道仁义。",
            "CBOW": "圣明君只有这种事，所以能够在天下的道义中。",
            "Entropy-SkipBERT": "圣贤的君主独自有此事，所以能够述周天下的仁义道。",
        },
    ),
)
