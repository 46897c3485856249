"""The reference engine: `generate` on the PyTorch model."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional
from transformers.modeling_outputs import BaseModelOutput

from .engine import Hypothesis, by_length, longest_output
from .modeling_translator import GujiTranslatorModel
from .vocabulary import END_ID, NEVER_WRITTEN, PAD_ID

_BATCH_HYPOTHESES = 96


class TorchEngine:
    def __init__(self, model: GujiTranslatorModel) -> None:
        self.model = model

    def decode(self, sources: Sequence[list[int]], beam: int) -> list[list[Hypothesis]]:
        size = max(1, _BATCH_HYPOTHESES // beam)
        return by_length(sources, size, lambda batch: self._decode_batch(batch, beam), padded=True)

    @torch.no_grad()
    def _decode_batch(self, sources: list[list[int]], beam: int) -> list[list[Hypothesis]]:
        """The first source is the longest."""
        device = self.model.device
        source = torch.tensor([ids + [PAD_ID] * (len(sources[0]) - len(ids)) for ids in sources], device=device)
        limits = torch.tensor(list(map(longest_output, sources)), device=device).repeat_interleave(beam)

        def rules(so_far: Tensor, scores: Tensor) -> Tensor:
            """Each source has its own limit, whatever shares its batch."""
            scores[:, NEVER_WRITTEN] = -torch.inf
            scores[limits < so_far.shape[1], END_ID + 1 :] = -torch.inf
            return scores

        mask = source != PAD_ID
        memory = self.model.encoder(source, mask)[0]
        written = self.model.generate(
            encoder_outputs=BaseModelOutput(last_hidden_state=memory),
            attention_mask=mask,
            num_beams=beam,
            num_return_sequences=beam,
            max_length=2 + longest_output(sources[0]),
            logits_processor=[rules],
        )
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
