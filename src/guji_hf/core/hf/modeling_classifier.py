"""The genre classifier: BERT, a graph convolution over the dependency tree, an LSTM, and a mean.

A linear model of n-grams may stand beside them. It remembers the names and phrases that a small network cannot.

Shapes: B sentences, S tokens, D hidden size.
"""

import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel
from transformers.modeling_outputs import SequenceClassifierOutput

from ..decode.engine import by_length
from ..errors import GujiError, optional_module
from ..stages.edges import character_heads, load_parser
from ..stages.routing import GENRES, Router
from ..text.vocabulary import END_ID, PAD_ID, SPECIAL_TOKENS, START_ID, TAG_COUNT
from .backbones.modeling_embedding import within
from .configuration_classifier import GujiClassifierConfig
from .resources import ModelWithResources

_BATCH_SENTENCES = 64
_UNKNOWN_CHARACTER = "□"


class GraphConvolution(nn.Linear):
    """ReLU(Â H W). The weights are a plain layer's, so a model loads and translates without torch-geometric."""

    def over(self, states: Tensor, heads: Tensor) -> Tensor:
        """`heads`, [B, S], has the place of each token's head, or its own place if it has none."""
        geometric = _torch_geometric()
        nodes = torch.arange(heads.numel(), device=heads.device).view_as(heads)
        edges = torch.stack([nodes, nodes.gather(1, heads)]).flatten(1)
        edges = geometric.utils.to_undirected(edges, num_nodes=heads.numel())
        edges, weights = geometric.nn.conv.gcn_conv.gcn_norm(edges, num_nodes=heads.numel(), dtype=states.dtype)
        # Summed here, since torch-geometric's message-passing layers fail on Python 3.15.
        messages = weights[:, None] * states.flatten(0, 1).index_select(0, edges[0])
        return self(geometric.utils.scatter(messages, edges[1], dim_size=heads.numel())).view_as(states).relu()


@cache
def _torch_geometric() -> Any:
    """Importing it calls `torch.jit.script`, which warns up to torch 2.15 and is gone from 2.16."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "`torch.jit.script`")
            return optional_module("torch_geometric")
    except Exception as error:  # a half-done import fails in other ways when it is tried again
        if hasattr(torch.jit, "script"):
            raise
        raise GujiError(
            f"The classifier needs torch-geometric, which cannot be imported with torch {torch.__version__}. "
            'Run: pip install "torch<2.16" torch-geometric'
        ) from error


class GujiClassifierModel(ModelWithResources):
    config: GujiClassifierConfig
    ngrams: Tensor | None
    config_class = GujiClassifierConfig

    def __init__(self, config: GujiClassifierConfig) -> None:
        super().__init__(config)
        self.bert = AutoModel.from_config(config.bert, add_pooling_layer=False, trust_remote_code=False)
        size = self.bert.config.hidden_size
        self.gcn = GraphConvolution(size, size) if config.use_gcn else None
        self.lstm = nn.LSTM(size, size, batch_first=True) if config.use_lstm else None
        self.head = nn.Linear(size, len(GENRES))
        self.register_buffer("ngrams", torch.zeros(config.ngrams_shape) if config.ngrams_shape else None)
        self.post_init()

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        heads: Tensor | None = None,
        labels: Tensor | None = None,
        **_: Any,
    ) -> SequenceClassifierOutput:
        """Take sources as the translator does, padded on the right. Without `heads` they are parsed here."""
        logits: Any = self.head(self.summarise(input_ids, attention_mask, heads))
        if self.ngrams is not None:
            logits = self.with_ngrams(logits, self._texts(input_ids))
        loss: Any = None if labels is None else functional.cross_entropy(logits, labels)
        return SequenceClassifierOutput(loss=loss, logits=logits)

    def with_ngrams(self, logits: Tensor, texts: Sequence[str]) -> Tensor:
        """The network's logits for some texts, [B, genres], after the n-grams, if any, have had their say."""
        if self.ngrams is None:
            return logits
        odds = logits.new_tensor(Router(self.ngrams.float().cpu().numpy().ravel())(texts))
        return (logits + functional.pad(odds[:, None], (0, 1))) / 2

    def summarise(self, input_ids: Tensor, attention_mask: Tensor | None, heads: Tensor | None) -> Tensor:
        """[B, D]: the mean state of each sentence's tokens."""
        longest = TAG_COUNT + self.config.longest_text + 1
        ids = within(input_ids[:, :longest], self.bert.config.vocab_size)
        real = ids != PAD_ID if attention_mask is None else attention_mask[:, :longest].bool()
        ids[:, :TAG_COUNT] = START_ID  # a genre tag would give the answer away
        states = self.bert(input_ids=ids, attention_mask=real).last_hidden_state
        if self.gcn is not None:
            states = self.gcn.over(states, self.parse(ids) if heads is None else heads)
        if self.lstm is not None:
            # cuDNN's autocast may choose float16, in which unscaled gradients vanish.
            with torch.autocast("cuda", enabled=False):
                # It reads rightwards, so the padding changes nothing.
                states = self.lstm(states.to(self.lstm.weight_ih_l0.dtype))[0]
        return (states * real[..., None]).sum(dim=1) / real.sum(dim=1, keepdim=True)

    def parse(self, input_ids: Tensor) -> Tensor:
        """The `heads` of a batch, by the spaCy parser."""
        found = list(map(character_heads, load_parser(self.parser).pipe(self._texts(input_ids))))
        return token_heads(found, input_ids.shape[1]).to(input_ids.device)

    def _texts(self, input_ids: Tensor) -> list[str]:
        tokens = self.vocabulary.tokens
        return [
            "".join(
                tokens[token] if len(SPECIAL_TOKENS) <= token < len(tokens) else _UNKNOWN_CHARACTER
                for token in row[TAG_COUNT:]
                if token not in (PAD_ID, END_ID)
            )
            for row in input_ids.tolist()
        ]

    @torch.no_grad()
    def log_odds(self, sentences: Sequence[str]) -> list[float]:
        """For each sentence, the log-odds that it is historical."""

        def read(batch: list[str]) -> list[float]:
            ids = torch.tensor([self.vocabulary.encode_source(text, "auto", 0) for text in batch], device=self.device)
            logits = self(ids).logits
            return list((logits[:, 0] - logits[:, 1]).tolist())

        return by_length(sentences, _BATCH_SENTENCES, read)


def token_heads(heads: Sequence[Sequence[int]], tokens: int) -> Tensor:
    """[B, tokens], from the heads of each sentence's characters. Tags, the end and the padding stand alone."""
    rows = ([*range(TAG_COUNT), *(TAG_COUNT + head for head in found)] for found in heads)
    return torch.tensor([[*row, *range(len(row), tokens)] for row in rows])
