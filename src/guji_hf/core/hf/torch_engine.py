"""The reference engine, on the PyTorch model."""

from collections.abc import Sequence
from itertools import batched
from threading import Lock

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from ..decode.engine import Hypothesis, by_length, longest_output
from ..text.vocabulary import END_ID, PAD_ID, START_ID
from .modeling_translator import GujiTranslatorModel
from .torch_steps import Steps

_BATCH_HYPOTHESES, _BATCH_TOKENS = 192, 6_000
_GPU_BATCH_HYPOTHESES = 256
_ENCODED_AT_ONCE = 16  # on a CPU, which would spend as long on padding as on text
_ONE_BATCH = Lock()  # a batch already has all of PyTorch's threads, and a second would only stall them


class TorchEngine:
    def __init__(self, model: GujiTranslatorModel) -> None:
        self.model = model

    def decode(self, sources: Sequence[list[int]], beam: int) -> list[list[Hypothesis]]:
        def search(batch: list[list[int]]) -> list[list[Hypothesis]]:
            with _ONE_BATCH, torch.no_grad():
                steps = self._read(batch)
                return _greedy(steps, batch) if beam == 1 else _beams(steps, batch, beam)

        if self.model.device.type != "cpu":
            return by_length(sources, max(1, _GPU_BATCH_HYPOTHESES // beam), search, padded=True)
        return by_length(sources, max(1, _BATCH_HYPOTHESES // beam), search, padded=True, tokens=_BATCH_TOKENS // beam)

    @torch.no_grad()
    def attention(self, source: list[int], target: list[int]) -> NDArray[np.float32]:
        given, written = (torch.tensor([ids], device=self.model.device) for ids in (source, [START_ID, *target[:-1]]))
        forced = self.model(encoder_outputs=[self.model.encoder(given, given != PAD_ID)[0]], decoder_input_ids=written)
        return forced.cross_attentions[-1][0, 0].float().cpu().numpy()

    @torch.no_grad()
    def greedy(self, sources: Sequence[list[int]]) -> list[list[int]]:
        """The bare ids for one batch, whose first source is the longest. None of them if there was no end."""
        (written,) = _likeliest(self._read(sources), scored=False)
        found = (ids[: ids.index(END_ID)] for ids in written.tolist())
        return [ids if len(ids) < longest_output(own) else [] for ids, own in zip(found, sources, strict=True)]

    def _read(self, sources: Sequence[list[int]]) -> Steps:
        """Run the encoder. The first source is the longest."""
        device, longest = self.model.device, len(sources[0])
        source = torch.tensor([ids + [PAD_ID] * (longest - len(ids)) for ids in sources], device=device)
        size = _ENCODED_AT_ONCE if device.type == "cpu" else len(sources)
        widths = (max(map(len, part)) for part in batched(sources, size))
        parts = (part[:, :width] for part, width in zip(source.split(size), widths, strict=True))
        states = (self.model.encoder(part, part != PAD_ID)[0] for part in parts)
        memory = torch.cat([functional.pad(own, (0, 0, 0, longest - own.shape[1])) for own in states])
        limits = torch.tensor(list(map(longest_output, sources)), device=device)
        return Steps(self.model, memory, source != PAD_ID, limits)


def _likeliest(steps: Steps, scored: bool) -> list[Tensor]:
    """Take the likeliest token at each step.

    Return the tokens, [B, T], and if `scored` also their log-probabilities, [B, T], and attention, [B, T, S].
    """
    count, tokens, columns = len(steps.sentences), torch.full_like(steps.sentences, START_ID), []
    while len(tokens):
        logits, attention = steps.read(tokens)
        scores = steps.allowed(logits.float().log_softmax(dim=-1) if scored else logits)
        best, tokens = scores.max(dim=-1)
        found = (tokens, best, attention) if scored else (tokens,)
        columns.append([own.new_zeros(count, *own.shape[1:]).index_copy_(0, steps.sentences, own) for own in found])
        tokens = tokens[steps.go_on(tokens != END_ID)]
    return [torch.stack(own, dim=1).cpu() for own in zip(*columns, strict=True)]


def _greedy(steps: Steps, sources: Sequence[list[int]]) -> list[list[Hypothesis]]:
    written, scores, attentions = _likeliest(steps, scored=True)
    found = zip(sources, written.tolist(), scores.sum(dim=1).tolist(), attentions, strict=True)
    return [[_hypothesis(own, ids[: ids.index(END_ID)], total, attention)] for own, ids, total, attention in found]


def _beams(steps: Steps, sources: Sequence[list[int]], beam: int) -> list[list[Hypothesis]]:
    """The search of `generate` with `early_stopping`, as in CTranslate2, but a sentence leaves when it is done."""
    ended: list[list[Hypothesis]] = [[] for _ in sources]
    written = steps.sentences.new_full((len(sources) * beam, 1), START_ID)  # [R, 1 + T]
    looks = written.new_zeros((len(written), 0, len(sources[0])), dtype=torch.float32)  # [R, T, S]
    totals = looks.new_full((len(sources), beam), -torch.inf)
    totals[:, 0] = 0  # the hypotheses start alike, so only one may branch
    while numbers := steps.sentences.tolist():
        logits, attention = steps.read(written[:, -1])
        looks = torch.cat([looks, attention[:, None].float()], dim=1)
        scores = steps.allowed(logits.float().log_softmax(dim=-1)).add_(totals.view(-1, 1))
        totals, choices = scores.view(len(numbers), -1).topk(2 * beam)  # at least half of these go on
        first_rows = torch.arange(0, len(written), beam, device=choices.device)[:, None]
        parents, tokens = first_rows + choices // scores.shape[1], choices % scores.shape[1]
        ends = tokens == END_ID
        for place, rank in ends[:, :beam].nonzero().tolist():
            number, row = numbers[place], int(parents[place, rank])
            ids, total = written[row, 1:].tolist(), float(totals[place, rank])
            ended[number].append(_hypothesis(sources[number], ids, total, looks[row]))
        best = ends.byte().argsort(dim=1, stable=True)[:, :beam]
        totals, parents, tokens = (own.gather(1, best) for own in (totals, parents, tokens))
        kept = steps.go_on(ends.new_tensor([len(ended[number]) < beam for number in numbers]), parents)
        rows, totals = parents[kept].flatten(), totals[kept]
        written, looks = torch.cat([written[rows], tokens[kept].view(-1, 1)], dim=1), looks[rows]
    return [sorted(own, key=lambda found: -found.log_probability)[:beam] for own in ended]


def _hypothesis(source: list[int], ids: list[int], total: float, attention: Tensor) -> Hypothesis:
    """`total` is the log-probability of the ids and the end token."""
    looks = attention[: len(ids), : len(source)].float().cpu().numpy().copy()  # or it would hold the whole batch's
    return Hypothesis(ids, total / (len(ids) + 1), len(ids) < longest_output(source), looks)
