"""The reference engine: `generate` on the PyTorch model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from ..core.configuration_translator import GujiTranslatorConfig
from ..core.engine import Hypothesis, by_length, longest_output
from ..core.errors import GujiError, explained
from ..core.modeling_translator import GujiTranslatorModel
from ..core.storage import atomic_folder, write_json
from ..core.vocabulary import END_ID, NEVER_WRITTEN, Vocabulary
from .folder import CONFIG_FILE, CURE, ModelFolder
from .weights import load_weights, save_weights

_BATCH_SENTENCES = 64


def load_model(folder: ModelFolder) -> GujiTranslatorModel:
    """The stored translator as a float32 PyTorch model, ready for `generate` or `save_pretrained`."""
    with explained(f"Cannot read the model in {folder.path}", CURE):
        model = GujiTranslatorModel(GujiTranslatorConfig.from_dict(folder.config))
        model.load_state_dict({name: torch.from_numpy(weight) for name, weight in load_weights(folder.path).items()})
    return model.eval()


def store_model(
    output: Path,
    kind: str,
    model: torch.nn.Module,
    config: GujiTranslatorConfig,
    vocabulary: Vocabulary,
    facts: dict[str, Any],
) -> None:
    """Write the folder that `ModelFolder` opens. `facts` go into its manifest."""
    with atomic_folder(output, kind, **facts) as draft:
        write_json(draft / CONFIG_FILE, config.to_diff_dict())
        vocabulary.save(draft)
        save_weights({name: weight.cpu().numpy() for name, weight in model.state_dict().items()}, draft)


class TorchEngine:
    def __init__(self, model: GujiTranslatorModel) -> None:
        self.model = model

    @classmethod
    def load(cls, folder: ModelFolder, device: str) -> "TorchEngine":
        if device == "cuda" and not torch.cuda.is_available():
            raise GujiError("PyTorch finds no CUDA device. Use the device cpu.")
        model = load_model(folder)
        return cls(model.cuda() if device != "cpu" and torch.cuda.is_available() else model)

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
