"""The fast engine: CTranslate2, in int8."""

import ctypes
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from itertools import chain
from typing import Any, NamedTuple
from weakref import WeakSet

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load

from ..core.decode.engine import Hypothesis, by_length, longest_output
from ..core.errors import GujiError, explained
from ..core.stages.pause_hints import pause_hints
from ..core.text.vocabulary import END, NEVER_WRITTEN, TAG_COUNT, Vocabulary
from .cache import HEAD_FILE, converted_files
from .folder import ModelFolder
from .weights import Weights

_BATCH_HYPOTHESES, _BATCH_TOKENS = 64, 1_200
_BATCH_WINDOWS = 8
_MOST_WORKERS = 8
_LOADERS: WeakSet[Any] = WeakSet()


class Ct2Engine:
    def __init__(self, folder: ModelFolder, device: str = "cpu", precision: str = "int8") -> None:
        self._vocabulary = folder.vocabulary
        self._translator = _in_each_process(lambda: _load_translator(folder, device, precision))

    def decode(self, sources: Sequence[list[int]], beam: int) -> list[list[Hypothesis]]:
        size, tokens = max(1, _BATCH_HYPOTHESES // beam), _BATCH_TOKENS // beam
        return by_length(sources, size, lambda batch: self._start(batch, beam), tokens=tokens)

    def _start(self, sources: list[list[int]], beam: int) -> Iterator[list[Hypothesis]]:
        pending = self._search(sources, beam, longest_output(sources[0]))
        # In a batch, CTranslate2's beam search gives each sentence another one's attention for the first step.
        openings = self._search(sources, 1, 1) if beam > 1 and len(sources) > 1 else pending
        return map(self._hypotheses, pending, openings)

    def _search(self, sources: list[list[int]], beam: int, steps: int) -> list[Any]:
        tokens = self._vocabulary.tokens
        pending = self._translator().translate_batch(
            [[tokens[token] for token in source] for source in sources],
            asynchronous=True,
            beam_size=beam,
            num_hypotheses=beam,
            max_input_length=0,  # the default cuts silently
            max_decoding_length=steps,
            min_decoding_length=0,
            suppress_sequences=[[tokens[token]] for token in NEVER_WRITTEN],
            return_scores=True,
            return_attention=True,
            return_end_token=True,
        )
        return list(pending)

    def _hypotheses(self, pending: Any, opening: Any) -> list[Hypothesis]:
        found, hypotheses = pending.result(), []
        for tokens, score, rows in zip(found.hypotheses, found.scores, found.attention, strict=True):
            ids = [self._vocabulary.ids[token] for token in tokens if token != END]
            attention = np.array(rows, np.float32)
            if opening is not pending:
                attention[0] = opening.result().attention[0][0]
            hypotheses.append(Hypothesis(ids, score, len(ids) < len(tokens), attention[: len(ids)]))
        return hypotheses

    def attention(self, source: list[int], target: list[int]) -> NDArray[np.float32]:
        given, forced = ([[self._vocabulary.tokens[token] for token in ids]] for ids in (source, target))
        limits = {"max_input_length": 0, "max_decoding_length": len(target)}
        (found,) = self._translator().translate_batch(given, forced, beam_size=1, return_attention=True, **limits)
        return np.array(found.attention[0], np.float32)


class _Punctuator(NamedTuple):
    vocabulary: Vocabulary
    encoder: Any
    head: Weights
    ngrams: NDArray[np.float32] | None  # a pause head takes no hints


class Ct2PauseModel:
    """A light punctuator, or a translator's encoder and pause head.

    It is loaded when first needed, since punctuated text never needs it.
    """

    def __init__(self, folder: Callable[[], ModelFolder], precision: str = "int8") -> None:
        self._folder, self._precision = folder, precision

    @cached_property
    def _loaded(self) -> Callable[[], _Punctuator]:
        folder = self._folder()
        return _in_each_process(lambda: _load_punctuator(folder, self._precision))

    def __call__(self, windows: Sequence[str]) -> list[NDArray[np.float32]]:
        with ThreadPoolExecutor(self._loaded().encoder.num_encoders) as pool:
            return by_length(windows, _BATCH_WINDOWS, lambda batch: chain.from_iterable(pool.map(self._read, [batch])))

    def _read(self, windows: list[str]) -> NDArray[np.float32]:
        vocabulary, encoder, head, ngrams = self._loaded()
        states = encoder.forward_batch(
            [vocabulary.encode_source(window, "auto", 0) for window in windows],
            token_type_ids=None if ngrams is None else pause_hints(ngrams, windows),
        )
        # einsum, not @: BLAS would start threads of its own beside the workers.
        scores = np.einsum("btd,ld->btl", np.asarray(states.last_hidden_state), head["weight"]) + head["bias"]
        odds = np.exp(scores - scores.max(axis=-1, keepdims=True))[:, TAG_COUNT:-1]
        return odds / odds.sum(axis=-1, keepdims=True)


def _in_each_process[Model](load_model: Callable[[], Model]) -> Callable[[], Model]:
    """Load the model now, and again in a forked process: that inherits it without its threads."""
    loaded = cache(lambda _process: load_model())
    _LOADERS.add(loaded)
    loaded(os.getpid())
    return lambda: loaded(os.getpid())


def _keep_inherited() -> None:
    """Freeing an inherited model, even at exit, would wait for ever on threads that this process does not have."""
    for loader in _LOADERS:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(loader))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_keep_inherited)


def _load_translator(folder: ModelFolder, device: str, precision: str) -> Any:
    placement = _placement(device)
    # The model goes in from memory, so no path has to survive the system's encoding.
    return ctranslate2.Translator("translator", files=converted_files(folder, "translator", precision), **placement)


def _load_punctuator(folder: ModelFolder, precision: str) -> _Punctuator:
    files = converted_files(folder, "punctuator", precision)
    head = load(files.pop(HEAD_FILE))
    ngrams = None if folder.config.get("has_pause_head") else folder.weights("ngrams")["ngrams"].ravel()
    encoder = ctranslate2.Encoder("punctuator", files=files, **_placement("cpu"))
    return _Punctuator(folder.vocabulary, encoder, head, ngrams)


def _placement(device: str) -> dict[str, Any]:
    """Where a CTranslate2 model runs, and with how many threads."""
    # "auto" stays on the CPU: a GPU without CUDA's libraries is found here but fails only when it is used.
    on_gpu = device == "cuda"
    if on_gpu and not ctranslate2.get_cuda_device_count():
        raise GujiError("CTranslate2 finds no CUDA device. Use the device cpu.")
    if on_gpu:
        _load_cublas()
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = max(1, min(cores // int(os.environ.get("LOCAL_WORLD_SIZE", 1)), _MOST_WORKERS))
    return {
        "device": "cuda" if on_gpu else "cpu",
        # A launcher of several processes says which GPU is this one's, and how many share the cores.
        "device_index": int(os.environ.get("LOCAL_RANK", 0)) if on_gpu else 0,
        "inter_threads": 1 if on_gpu else workers,
        "intra_threads": 1,
    }


def _load_cublas() -> None:
    """CTranslate2 would look for it only in the middle of the first translation."""
    with explained("CTranslate2 needs cuBLAS 12 for the device cuda", "Install it, or use the device cpu."):
        ctypes.CDLL("cublas64_12.dll" if os.name == "nt" else "libcublas.so.12", winmode=0)
