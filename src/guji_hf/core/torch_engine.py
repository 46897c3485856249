"""The reference engine: `generate` on the PyTorch model."""

from collections.abc import Sequence

import torch

from .engine import Hypothesis, by_length, longest_output
from .modeling_translator import GujiTranslatorModel
from .vocabulary import END_ID, NEVER_WRITTEN

_BATCH_SENTENCES = 64


class TorchEngine:
    def __init__(self, model: GujiTranslatorModel) -> None:
        self.model = model

    def decode(self, sources: Sequence[list[int]], beam: int) -> list[list[Hypothesis]]:
        return by_length(sources, _BATCH_SENTENCES, lambda batch: self._decode_batch(batch, beam))

    @torch.no_grad()
    def _decode_batch(self, sources: list[list[int]], beam: int) -> list[list[Hypothesis]]:
        """The sources are of one length."""
        source = torch.tensor(sources, device=self.model.device)
        written = self.model.generate(
            source,
            attention_mask=torch.ones_like(source),
            num_beams=beam,
            num_return_sequences=beam,
            max_length=1 + longest_output(sources[0]),
            suppress_tokens=NEVER_WRITTEN,
        )[:, 1:]
        forced = self.model(source.repeat_interleave(beam, dim=0), labels=written.contiguous())
        attentions = forced.cross_attentions[-1][:, 0].float().cpu().numpy()
        scores = forced.logits.log_softmax(dim=-1).gather(-1, written[..., None])[..., 0]
        hypotheses = []
        for ids, score, attention in zip(written.tolist(), scores, attentions, strict=True):
            length = ids.index(END_ID) if END_ID in ids else len(ids)
            hypotheses.append(
                Hypothesis(ids[:length], score[: length + 1].mean().item(), length < len(ids), attention[:length])
            )
        return [hypotheses[start : start + beam] for start in range(0, len(hypotheses), beam)]
