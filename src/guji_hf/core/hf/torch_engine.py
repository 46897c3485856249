"""The reference engine, on the PyTorch model."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional
from transformers import DynamicCache, EncoderDecoderCache
from transformers.modeling_outputs import BaseModelOutput

from ..decode.engine import Hypothesis, by_length, longest_output
from ..text.vocabulary import END_ID, NEVER_WRITTEN, PAD_ID, START_ID
from .modeling_translator import GujiTranslatorModel

_BATCH_HYPOTHESES = 32
_GPU_BATCH_HYPOTHESES = 256


class TorchEngine:
    def __init__(self, model: GujiTranslatorModel) -> None:
        self.model = model

    def decode(self, sources: Sequence[list[int]], beam: int) -> list[list[Hypothesis]]:
        size = _BATCH_HYPOTHESES if self.model.device.type == "cpu" else _GPU_BATCH_HYPOTHESES
        return by_length(sources, max(1, size // beam), lambda batch: self._decode_batch(batch, beam), padded=True)

    @torch.no_grad()
    def attention(self, source: list[int], target: list[int]) -> NDArray[np.float32]:
        given, written = (torch.tensor([ids], device=self.model.device) for ids in (source, [START_ID, *target[:-1]]))
        forced = self.model(encoder_outputs=[self.model.encoder(given, given != PAD_ID)[0]], decoder_input_ids=written)
        return forced.cross_attentions[-1][0, 0].float().cpu().numpy()

    @torch.no_grad()
    def greedy(self, sources: Sequence[list[int]]) -> list[list[int]]:
        """The bare ids for one batch, whose first source is the longest. None of them if there was no end."""
        written = (ids[1 : ids.index(END_ID)] for ids in self._greedy(*self._read(sources)).tolist())
        return [ids if len(ids) < longest_output(own) else [] for ids, own in zip(written, sources, strict=True)]

    def _read(self, sources: Sequence[list[int]]) -> tuple[Tensor, Tensor, Tensor]:
        """The encoder's states, their mask, and the longest output of each source. The first is the longest."""
        device = self.model.device
        source = torch.tensor([ids + [PAD_ID] * (len(sources[0]) - len(ids)) for ids in sources], device=device)
        mask, limits = source != PAD_ID, torch.tensor(list(map(longest_output, sources)), device=device)
        return self.model.encoder(source, mask)[0], mask, limits

    @torch.no_grad()
    def _decode_batch(self, sources: list[list[int]], beam: int) -> list[list[Hypothesis]]:
        memory, mask, limits = self._read(sources)
        written = self._greedy(memory, mask, limits) if beam == 1 else self._beams(memory, mask, limits, beam)

        forced = self.model(encoder_outputs=[memory.repeat_interleave(beam, dim=0)], decoder_input_ids=written[:, :-1])
        attentions, written = forced.cross_attentions[-1][:, 0].float().cpu().numpy(), written[:, 1:]
        losses = functional.cross_entropy(forced.logits.flatten(0, 1), written.flatten(), reduction="none")
        hypotheses = []
        for number, (ids, loss) in enumerate(zip(written.tolist(), losses.view_as(written), strict=True)):
            length, own = ids.index(END_ID), sources[number // beam]
            attention = attentions[number, :length, : len(own)]
            hypotheses.append(
                Hypothesis(ids[:length], -loss[: length + 1].mean().item(), length < longest_output(own), attention)
            )
        return [hypotheses[start : start + beam] for start in range(0, len(hypotheses), beam)]

    def _greedy(self, memory: Tensor, mask: Tensor, limits: Tensor) -> Tensor:
        """Unlike `generate`, this lets each sentence leave the batch when it ends."""
        cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
        written, going = limits.new_full((len(limits), 1), START_ID), torch.arange(len(limits), device=limits.device)
        while len(going):
            step = self.model(None, mask, written[going, -1:], [memory], cache)
            chosen = _allowed(limits[going], written, step.logits[:, 0]).argmax(dim=-1)
            written = functional.pad(written, (0, 1), value=PAD_ID)
            written[going, -1] = chosen
            if len(kept := (chosen != END_ID).nonzero()[:, 0]) < len(going):
                going, mask, memory = going[kept], mask[kept], memory[kept]
                cache.batch_select_indices(kept)
        return written

    def _beams(self, memory: Tensor, mask: Tensor, limits: Tensor, beam: int) -> Tensor:
        return self.model.generate(
            encoder_outputs=BaseModelOutput(last_hidden_state=memory),
            attention_mask=mask,
            num_beams=beam,
            num_return_sequences=beam,
            early_stopping=True,  # as CTranslate2 does
            max_length=2 + int(limits.max()),
            logits_processor=[partial(_allowed, limits.repeat_interleave(beam))],
        )


def _allowed(limits: Tensor, so_far: Tensor, scores: Tensor) -> Tensor:
    """Each source has its own limit, whatever shares its batch."""
    scores[:, NEVER_WRITTEN] = -torch.inf
    scores[limits < so_far.shape[1], END_ID + 1 :] = -torch.inf
    return scores
