"""The translator's batch, and its training loss."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ...core.hf.modeling_translator import IGNORED_LABEL, GujiTranslatorModel
from ...core.text.characters import HAN_CHARACTER, PLACEHOLDERS
from ...core.text.vocabulary import PAD_ID, Vocabulary


class Batch(NamedTuple):
    source: Tensor  # [B, S]
    target: Tensor  # [B, T], with the end token and without the start token
    bare: Tensor | None = None  # [windows, tokens], for a model with a pause head
    marks: Tensor | None = None  # [windows, characters]


def pad(sequences: Sequence[list[int]], filler: int = PAD_ID) -> Tensor:
    longest = max(map(len, sequences))
    return torch.tensor([ids + [filler] * (longest - len(ids)) for ids in sequences])


class Objective(nn.Module):
    """Cross-entropy over a sample of the vocabulary, plus a pull on the attention head that gives alignments.

    On a CPU the full softmax costs more than the whole decoder. The sample holds every token of the batch
    and some rivals, each weighted by the inverse of its chance, so the normaliser is right on average.
    """

    chances: Tensor
    characters: Tensor

    def __init__(
        self,
        model: GujiTranslatorModel,
        vocabulary: Vocabulary,
        token_counts: Tensor,
        sampled_tokens: int,
        alignment_weight: float,
        label_smoothing: float = 0.0,
        drop_worst_share: float = 0.0,
    ) -> None:
        super().__init__()
        self.model, self.alignment_weight = model, alignment_weight
        self.samples = bool(sampled_tokens)
        self.label_smoothing, self.drop_worst_share = label_smoothing, drop_worst_share
        shares = (token_counts + 1) ** 0.5
        chances = (sampled_tokens * shares / shares.sum()).clamp_max(1) if sampled_tokens else torch.ones_like(shares)
        self.register_buffer("chances", chances, persistent=False)
        # [V, 2]: the first and last character of each token that can be a copy, else -1.
        ends = [
            vocabulary.encode_characters(token[0] + token[-1])
            if HAN_CHARACTER.match(token) or token in PLACEHOLDERS
            else [-1, -1]
            for token in vocabulary.tokens
        ]
        self.register_buffer("characters", torch.tensor(ends), persistent=False)

    def forward(self, batch: Batch) -> Tensor:
        loss = self._translation_loss(batch)
        if batch.bare is None or batch.marks is None:
            return loss
        scores = self.model.pause_scores(batch.bare)
        return loss + functional.cross_entropy(scores.flatten(0, 1).float(), batch.marks.flatten())

    def _translation_loss(self, batch: Batch) -> Tensor:
        model, real = self.model, batch.target != PAD_ID
        previous = model.prepare_decoder_input_ids_from_labels(batch.target)
        chances = self.chances.clone()
        place = chosen = torch.arange(len(chances), device=chances.device)
        if self.samples:  # a GPU would wait here for the size of the sample
            for ids in (batch.source, batch.target, previous):
                chances[ids] = 1
            drawn = torch.rand_like(chances) < chances
            place, chosen = drawn.cumsum(0) - 1, drawn.nonzero()[:, 0]  # of a token among the chosen, and its id
        table = model.encoder.embedding(chosen)

        source_mask = batch.source != PAD_ID
        memory = model.encoder.read(functional.embedding(place[batch.source], table), source_mask)
        states, attentions = model.write(functional.embedding(place[previous], table), memory, source_mask)
        logits = functional.linear(states.flatten(0, 1), table, (model.output_bias - chances.log())[chosen])
        labels = place[batch.target].masked_fill(~real, IGNORED_LABEL).flatten()
        losses = functional.cross_entropy(
            logits.float(), labels, reduction="none", label_smoothing=self.label_smoothing
        )
        losses = losses.view_as(real).sum(dim=1)  # [B]
        if self.drop_worst_share:  # the pairs that a trained model finds least likely are mostly misaligned
            means = losses.detach() / real.sum(dim=1)
            worst = (len(means) * self.drop_worst_share + torch.rand(())).long()
            losses = losses * (means.argsort(descending=True).argsort() >= worst)

        copies = (self.characters[batch.target][..., None] == batch.source[:, None, None]).any(dim=2)  # [B, T, S]
        on_copy = ((attentions[-1][:, 0] * copies).sum(dim=-1) + 1e-3).log() * copies.any(dim=-1)
        return (losses.sum() - self.alignment_weight * on_copy.sum()) / real.sum()
