"""The paper's architecture: 4 + 4 layers, 512 wide, with random weights and realistic output lengths."""

import os
from collections.abc import Callable, Sequence
from tempfile import TemporaryDirectory

import ctranslate2
import torch
from ctranslate2.converters.transformers import MarianMTLoader
from transformers import MarianConfig, MarianMTModel

TOKENS = ["<pad>", "</s>", "<unk>", "<s>", *map(str, range(8188))]
_BATCH_SENTENCES = 32
_TOKENS_PER_CHARACTER = 1.1  # as the references have, in the bundled vocabulary
Peer = Callable[[Sequence[str]], object]


def marian() -> MarianMTModel:
    torch.manual_seed(0)
    sizes = {"layers": 4, "attention_heads": 8, "ffn_dim": 2048}
    both = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()}
    ids = {"pad_token_id": 0, "eos_token_id": 1, "decoder_start_token_id": 3, "forced_eos_token_id": None}
    return MarianMTModel(
        MarianConfig(vocab_size=len(TOKENS), d_model=512, activation_function="relu", **both, **ids)
    ).eval()


def in_ctranslate2(beam: int) -> Peer:
    model = marian()
    spec = MarianMTLoader().get_model_spec(model)
    vocabulary = TOKENS[: len(spec.decoder.embeddings.weight)]
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.validate()
    spec.optimize("int8")
    with TemporaryDirectory() as folder:
        spec.save(folder)
        engine = ctranslate2.Translator(folder, inter_threads=os.cpu_count() or 1, intra_threads=1)

    def translate(lines: Sequence[str]) -> object:
        pending = [
            engine.translate_batch(
                [[TOKENS[token] for token in _encode(line)] for line in batch],
                asynchronous=True,
                beam_size=beam,
                min_decoding_length=length,
                max_decoding_length=length,
            )
            for batch, length in _batches(lines)
        ]
        return [one.result() for batch in pending for one in batch]

    return translate


def in_transformers(beam: int) -> Peer:
    model = marian()

    def translate(lines: Sequence[str]) -> object:
        for batch, length in _batches(lines):
            ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(_encode(line)) for line in batch], batch_first=True)
            model.generate(ids, attention_mask=ids != 0, num_beams=beam, min_new_tokens=length, max_new_tokens=length)
        return None

    return translate


def _encode(line: str) -> list[int]:
    return [4 + ord(character) % 8000 for character in line] + [1]


def _batches(lines: Sequence[str]) -> list[tuple[list[str], int]]:
    ordered = sorted(lines, key=len)
    groups = (ordered[start : start + _BATCH_SENTENCES] for start in range(0, len(ordered), _BATCH_SENTENCES))
    return [(group, 1 + round(_TOKENS_PER_CHARACTER * sum(map(len, group)) / len(group))) for group in groups]
