"""The last stage: the network translates all that the others have left."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from ..options import Options
from ..stages.name_memory import NameWeights
from ..stages.stage import Answer, Request
from .decoding import Decoding, Rendering, length_read

_CHUNK_CHARACTERS = 4_000
_CHUNKS_AT_ONCE = 3  # the engine works on some while another is being checked


@dataclass(frozen=True)
class NetworkStage:
    decodings: Mapping[str, Decoding]  # for each genre, or for the one that the options name
    name_weights: NameWeights
    options: Options

    def answer(self, request: Request) -> Iterator[Answer]:
        # A name is remembered whichever stage translates its sentence.
        units = [piece.unit for piece in request.pieces]
        prompts = request.context.with_surnames(units, request.scope, self.name_weights)
        wanted = [
            (piece.unit, (piece.genre if self.options.genre == "auto" else self.options.genre, prompt))
            for piece, prompt in zip(request.pieces, prompts, strict=True)
            if piece.answer is None
        ]
        renderings = self._render([routed for _, routed in wanted], request)
        for unit, routed in wanted:
            found = renderings[routed]
            text = unit.restore(found.text, self.options.traditional)
            yield Answer(unit.text_number, unit.start, unit.end, text, "model", found.confidence, found.flags)

    def _render(self, wanted: Sequence[tuple[str, str]], request: Request) -> dict[tuple[str, str], Rendering]:
        """Take (genre, prompt) pairs; return the rendering of each."""
        jobs = [
            (route, chunk)
            for route in self.decodings
            for chunk in _chunks([prompt for own, prompt in wanted if own == route])
        ]

        def render(number: int) -> dict[str, Rendering]:
            route, chunk = jobs[number]
            work = partial(self.decodings[route].render, chunk)
            return request.journal.step(f"{request.key} {number}", dict[str, Rendering], work)

        renderings: dict[tuple[str, str], Rendering] = {}
        pool = ThreadPoolExecutor(_CHUNKS_AT_ONCE)
        try:
            for number, found in enumerate((pool.map if len(jobs) > 1 else map)(render, range(len(jobs)))):
                renderings |= {(jobs[number][0], prompt): rendering for prompt, rendering in found.items()}
                request.report((number + 1) / len(jobs))
        finally:
            pool.shutdown(cancel_futures=True)
        return renderings


def _chunks(prompts: Sequence[str]) -> list[list[str]]:
    """The distinct prompts, in chunks of like length. Those that can share a batch stay together, unless very many."""
    lengths = {prompt: length_read(prompt) for prompt in prompts}
    found: list[list[str]] = []
    room = 0
    for prompt in sorted(lengths, key=lengths.__getitem__, reverse=True):
        if not found or room <= (-_CHUNK_CHARACTERS if lengths[prompt] == lengths[found[-1][-1]] else 0):
            found.append([])
            room = _CHUNK_CHARACTERS
        found[-1].append(prompt)
        room -= len(prompt)
    return found
